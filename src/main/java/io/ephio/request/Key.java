package io.ephio.request;

import com.google.common.base.Ascii;
import io.ephio.units.Durations;
import io.ephio.units.Measure;
import io.ephio.units.Rates;
import io.ephio.units.Sizes;
import java.util.Arrays;
import java.util.List;

/** What stands before an {@code =}, and the form of what follows it. */
enum Key {
    NAME,
    SIZE,
    BW,
    QOS,
    HINT,
    KEEP,
    GROUP,
    FROM,
    TO;

    sealed interface Form {}

    record Quantity(Measure measure) implements Form {}

    /** The pattern means the same as a Java expression and as a Lua pattern. */
    record Name(String pattern, String rule) implements Form {}

    record Choice(List<String> words) implements Form {}

    /** Checked by {@link PathPattern}, once the service that it belongs to is known. */
    record Location() implements Form {}

    String word() {
        return Ascii.toLowerCase(name());
    }

    Form form() {
        return switch (this) {
            case NAME, QOS -> new Name("[A-Za-z][A-Za-z0-9_-]*", "a letter, then letters, digits, '-' or '_'");
            case GROUP ->
                new Name("[A-Za-z0-9_][A-Za-z0-9_.@-]*", "a group's name: letters, digits, '_', '.', '@' or '-'");
            case SIZE -> new Quantity(Sizes.MEASURE);
            case BW -> new Quantity(Rates.MEASURE);
            case KEEP -> new Quantity(Durations.MEASURE);
            case HINT -> new Choice(Arrays.stream(Hint.values()).map(Hint::word).toList());
            case FROM, TO -> new Location();
        };
    }
}
