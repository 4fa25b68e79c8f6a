package io.ephio.request;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathPatternTest {
    private static final Path ROOT = Path.of("/volume");

    private static PathPattern.Values job(String name) {
        return new PathPattern.Values(12, 10, 2, "user1", name, "cn01", Path.of("/home/user1"), Path.of("/proj"));
    }

    @ParameterizedTest
    @CsvSource({
        "/out/%j-%A_%a/%u/%N/100%%j, /out/12-10_2/user1/cn01/100%j",
        "~, /home/user1",
        "$HOME/a~/${USER}x/$USER, /home/user1/a~/user1x/user1",
        "../out/%x, /proj/../out/$HOME%j"
    })
    void fillsInEachPlaceholderOnce(String path, String expected) {
        assertThat(PathPattern.outside(path, job("$HOME%j"))).hasToString(expected);
    }

    @Test
    void aServicePathStartsAtItsRoot() {
        assertThat(PathPattern.inside(ROOT, "/etc/%j", job("a"))).hasToString("/volume/etc/12");
        assertThat(PathPattern.inside(ROOT, "", job("a"))).isEqualTo(ROOT);
    }

    @Test
    void anEscapedPercentSignNamesNoNode() {
        assertThat(PathPattern.namesNode("a/%N")).isTrue();
        assertThat(PathPattern.namesNode("a/%%N")).isFalse();
    }

    @Property(seed = "1", tries = 300)
    void aJobNameStaysOneComponent(@ForAll @Chars({'.', '/', 'a', '\n', '\\'}) @StringLength(max = 4) String name) {
        for (String path : new String[] {"%x", ".%x", "%x%x", ".%x."}) {
            assertThat(PathPattern.inside(ROOT, path, job(name))).hasParentRaw(ROOT);
        }
    }
}
