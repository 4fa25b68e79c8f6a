package io.ephio.units;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ephio.input.BadInput;
import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeasureTest {
    @ParameterizedTest
    @CsvSource({
        "1G, 1073741824", "1gib, 1073741824", "1GB, 1000000000", "1Gb, 1000000000", "3.5 TB, 3500000000000",
        "4.35TB, 4350000000000", ".5k, 512", "0.1KiB, 103", "1.0000000001B, 2", "2P, 2251799813685248",
        "9007199254740993B, 9007199254740993", "1024PiB, 1152921504606846976"
    })
    void sizesAreExactAndRoundUp(String text, long bytes) {
        assertThat(Sizes.parse(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({
        "2GB/s, 2000000000",
        "2GBps, 2000000000",
        "2GiB/s, 2147483648",
        "100Gb/s, 12500000000",
        "100Gbps, 12500000000",
        "100 gbit/s, 12500000000",
        "13.64Gb/s, 1705000000",
        "10Gbit, 1250000000",
        "10 Gbits/sec, 1250000000",
        "5kB/s, 5000",
        "9bit/s, 2"
    })
    void ratesTellBitsFromBytes(String text, long bytesPerSecond) {
        assertThat(Rates.parse(text)).isEqualTo(bytesPerSecond);
    }

    @ParameterizedTest
    @CsvSource({
        "90s, 90",
        "30min, 1800",
        "1.5h, 5400",
        "7D, 604800",
        "2 weeks, 1209600",
        "10:30, 630",
        "12:00:00, 43200",
        "2-01, 176400",
        "2-00:01, 172860",
        "2-00:00:01, 172801"
    })
    void durationsIncludeSlurmsForms(String text, long seconds) {
        assertThat(Durations.parse(text)).hasSeconds(seconds);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            500                    | did you mean '500GB'?
            0.0TB                  | is zero
            0                      | is zero
            -1TB                   | is negative
            1024.000000000000001PiB | the most is 1024PiB
            99999999999999999999TB | too large
            1,5TB                  | write '1.5TB' or '15TB'
            1TBB                   | did you mean '1TB'?
            1e3GB                  | unknown unit
            1.2.3GB                | not a number
            ""                     | not a number
            """)
    void badSizesNameTheirCause(String text, String cause) {
        assertThatThrownBy(() -> Sizes.parse(text)).isInstanceOf(BadInput.class).hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            2gb/s | write '2GB/s' for bytes or '2Gbit/s' for bits
            2GBPS | bits or bytes
            2mbps | bits or bytes
            10Gb  | '10Gbit/s' for bits
            2GB   | did you mean '2GB/s'?
            """)
    void badRatesNameTheirCause(String text, String cause) {
        assertThatThrownBy(() -> Rates.parse(text)).isInstanceOf(BadInput.class).hasMessageContaining(cause);
    }

    @Test
    void amountsAreShownAsTheyWereLikelyWritten() {
        assertThat(Sizes.format(0)).isEqualTo("0B");
        assertThat(Sizes.format(Sizes.parse("4TiB"))).isEqualTo("4TiB");
        assertThat(Sizes.format(Sizes.parse("3.5TB"))).isEqualTo("3.5TB");
        assertThat(Sizes.format(1_999_999_999)).isEqualTo("1.999GB");
        assertThat(Rates.formatBits(12_500_000_000L)).isEqualTo("100Gb/s");
        assertThat(Durations.format(Duration.ofHours(36))).isEqualTo("36h");
    }

    @Property(seed = "1", tries = 300)
    void whatIsShownCanBeAskedFor(@ForAll @LongRange(min = 1, max = 1L << 50) long amount) {
        long least = amount - amount / 1000;
        assertThat(Sizes.parse(Sizes.format(amount))).isBetween(least, amount);
        assertThat(Rates.parse(Rates.format(amount))).isBetween(least, amount);
        assertThat(Rates.parse(Rates.formatBits(amount))).isBetween(least, amount);
    }
}
