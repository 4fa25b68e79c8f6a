package io.ephio.units;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Bytes a second. {@code GB/s} and {@code GBps} count bytes; {@code Gb/s}, {@code Gbps} and {@code Gbit/s} count bits.
 * Someone who writes {@code gb/s} or {@code GBPS} was not minding case, so those are refused.
 */
public final class Rates {
    private static final BigDecimal BITS_IN_A_BYTE = BigDecimal.valueOf(8);

    public static final Measure MEASURE = measure();

    private static final Measure CABLE = cable();

    private Rates() {}

    /** A fraction of a byte rounds up. */
    public static long parse(String text) {
        return MEASURE.parse(text);
    }

    /** A cable's speed: any rate, or {@code 100G} or {@code 100GbE}, which count bits. Messages suggest bits too. */
    public static long parseCable(String text) {
        return CABLE.parse(text);
    }

    /** Such as {@code 11.5GB/s}: four digits at most, never rounded up. */
    public static String format(long bytesPerSecond) {
        return Sizes.format(bytesPerSecond) + "/s";
    }

    /** As the speed of a cable is given, such as {@code 100Gb/s}. */
    public static String formatBits(long bytesPerSecond) {
        String amount = Prefix.shorten(BigDecimal.valueOf(bytesPerSecond).multiply(BITS_IN_A_BYTE));
        return amount + (bytesPerSecond < 125 ? "bit/s" : "b/s");
    }

    private static Measure measure() {
        Map<String, BigDecimal> units = new HashMap<>();
        Map<String, List<String>> unclear = new HashMap<>();
        for (Prefix prefix : Iterables.concat(Prefix.DECIMAL, Prefix.BINARY)) {
            String symbol = prefix.symbol();
            String lower = Ascii.toLowerCase(symbol);
            BigDecimal inBits = prefix.factor().divide(BITS_IN_A_BYTE);
            for (String perSecond : List.of("/s", "/S", "/sec", "ps")) {
                units.put(symbol + "B" + perSecond, prefix.factor());
                units.put(lower + "B" + perSecond, prefix.factor());
                units.put(lower + "bit" + perSecond, inBits);
                units.put(lower + "bits" + perSecond, inBits);
                if (!symbol.isEmpty()) {
                    units.put(symbol + "b" + perSecond, inBits);
                }
                unclear.put(lower + "b" + perSecond, List.of(symbol + "B/s", symbol + "bit/s"));
            }
            // Left to the nearest spelling, these two would be answered with a rate eight times as high.
            units.put(lower + "bit", inBits);
            unclear.put(symbol + "b", List.of(symbol + "B/s", symbol + "bit/s"));
        }
        List<String> spellings = List.of(
                "GB/s", "MB/s", "TB/s", "KB/s", "GiB/s", "MiB/s", "TiB/s", "KiB/s", "Gbit/s", "Mbit/s", "Tbit/s");
        return new Measure("2GB/s", Map.copyOf(units), Map.copyOf(unclear), spellings, Map.of(), "1PiB/s");
    }

    private static Measure cable() {
        Map<String, BigDecimal> units = new HashMap<>(MEASURE.units());
        for (String prefix : List.of("M", "G", "T")) {
            String lower = Ascii.toLowerCase(prefix);
            for (String unit : List.of(lower, lower + "e", lower + "be", prefix + "b")) {
                units.put(unit, MEASURE.units().get(lower + "bit"));
            }
        }
        List<String> spellings = List.of("Gb/s", "Mb/s", "Tb/s", "Gbit/s", "Mbit/s", "Tbit/s");
        Map<String, List<String>> unclear = new HashMap<>(MEASURE.unclear());
        unclear.put("gb", List.of("GB/s", "Gbit/s"));
        return new Measure("100Gb/s", Map.copyOf(units), Map.copyOf(unclear), spellings, Map.of(), MEASURE.most());
    }
}
