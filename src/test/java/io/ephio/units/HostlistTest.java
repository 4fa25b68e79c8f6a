package io.ephio.units;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ephio.input.BadInput;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostlistTest {
    @Test
    void expandsGroupsPaddingAndSuffixes() {
        String list = "r[1,4-5]u[09-10]-ib, dn1,,n[9-10] x";
        assertThat(String.join(" ", Hostlist.expand(list)))
                .isEqualTo("r1u09-ib r1u10-ib r4u09-ib r4u10-ib r5u09-ib r5u10-ib dn1 n9 n10 x");
        assertThat(Hostlist.count(list)).isEqualTo(10);
        assertThat(Hostlist.expand(" ")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n[1-999999999]                                | more names than the limit
            a[1-999999999999]b[1-999999999999]c[1-999999] | more names than the limit
            a[1-1048576],b                                | more names than the limit
            n[5-1]                                        | runs backwards
            n[1-3                                         | with no
            n1-3]                                         | with no
            n[]                                           | not a number
            n[a-c]                                        | not a number
            n[1[2]]                                       | not a number
            """)
    void refusesWithTheCause(String list, String cause) {
        assertThatThrownBy(() -> Hostlist.expand(list))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(cause);
    }

    @Test
    void refusesANameThatNoHostCouldHave() {
        assertThatThrownBy(() -> Hostlist.expand("[1]".repeat(100_000))).hasMessageContaining("name longer");
        assertThatThrownBy(() -> Hostlist.expand("n".repeat(254) + "[1-10]")).hasMessageContaining("name longer");
    }

    @Test
    void compressesToOneGroupAtTheEnd() {
        assertThat(Hostlist.compress(List.of("cn10", "cn08", "cn09", "cn12", "cn08", "cn", "dn1", "r1u9", "r1u10")))
                .isEqualTo("cn,cn[08-10,12],dn1,r1u[9-10]");
    }

    @Test
    void takesAsManyNamesAsItsLimit() {
        assertThat(Hostlist.compress(Hostlist.expand("n[1-1048576]"))).isEqualTo("n[1-1048576]");
    }

    @Property(seed = "1", tries = 300)
    void compressingKeepsTheSet(
            @ForAll Set<@Chars({'n', '0', '1', '2', '9'}) @StringLength(min = 1, max = 4) String> names) {
        assertThat(Hostlist.expand(Hostlist.compress(names))).containsExactlyInAnyOrderElementsOf(names);
    }
}
