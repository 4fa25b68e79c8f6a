package io.ephio.units;

import com.google.common.base.Ascii;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers of bytes. {@code G} and {@code GiB} are 2^30, as in Slurm, and {@code GB} is 10^9; case does not matter. */
public final class Sizes {
    public static final Measure MEASURE = new Measure(
            "500GB",
            units(),
            Map.of(),
            List.of("GB", "TB", "MB", "PB", "KB", "GiB", "TiB", "MiB", "PiB", "KiB"),
            Map.of(),
            "1024PiB");

    private Sizes() {}

    /** A fraction of a byte rounds up. */
    public static long parse(String text) {
        return MEASURE.parse(text);
    }

    /** Such as {@code 3.5TB} or {@code 4TiB}: four digits at most, never rounded up. */
    public static String format(long bytes) {
        return Prefix.shorten(BigDecimal.valueOf(bytes)) + "B";
    }

    private static Map<String, BigDecimal> units() {
        Map<String, BigDecimal> units = new HashMap<>();
        for (Prefix prefix : Prefix.DECIMAL) {
            units.put(Ascii.toLowerCase(prefix.symbol()) + "b", prefix.factor());
        }
        for (Prefix prefix : Prefix.BINARY.subList(1, Prefix.BINARY.size())) {
            String symbol = Ascii.toLowerCase(prefix.symbol());
            units.put(symbol + "b", prefix.factor());
            units.put(symbol.substring(0, 1), prefix.factor());
        }
        return Map.copyOf(units);
    }
}
