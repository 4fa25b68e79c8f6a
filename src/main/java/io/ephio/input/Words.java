package io.ephio.input;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.Optional;

/** Keys and fixed values of a file. Letter case and the choice of {@code -}, {@code _} or neither do not matter. */
public final class Words {
    private static final CharMatcher JOINERS = CharMatcher.anyOf("-_ ").precomputed();
    private static final int LONGEST_QUOTE = 60;

    private Words() {}

    /** The known word that was written, in its own spelling. */
    public static Optional<String> find(String written, List<String> known) {
        if (known.contains(written)) {
            return Optional.of(written);
        }
        String bare = JOINERS.removeFrom(written);
        return known.stream()
                .filter(word -> JOINERS.removeFrom(word).equalsIgnoreCase(bare))
                .findFirst();
    }

    /** Says that {@code written} is no {@code what}, and what to write instead. */
    public static String unknown(String what, String written, List<String> known) {
        String hint = Spelling.hint(written, known);
        return "unknown " + what + " " + quote(written)
                + (hint.isEmpty() ? "; expected one of " + String.join(", ", known) : hint);
    }

    /** Someone's text, fit for one line of a message. */
    public static String quote(String text) {
        return "'" + CharMatcher.javaIsoControl().replaceFrom(Ascii.truncate(text, LONGEST_QUOTE, "..."), ' ') + "'";
    }
}
