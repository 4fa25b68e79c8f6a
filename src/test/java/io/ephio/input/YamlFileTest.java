package io.ephio.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class YamlFileTest {
    private final Problems problems = new Problems();

    private static YamlNode parse(String text) {
        return YamlFile.parse(text, "f.yaml");
    }

    private static List<String> pairs(YamlNode mapping) {
        return mapping.entries().stream()
                .map(entry -> entry.key().text() + "=" + entry.value().text())
                .toList();
    }

    private static void refused(String text, String message) {
        assertThatThrownBy(() -> parse(text)).isInstanceOf(BadInput.class).hasMessageContaining(message);
    }

    @Test
    void scalarsStayAsTheyWereTyped() {
        assertThat(parse("[no, 010, 1e3, 0x1F, 12:30, 1.10, 'null']").items())
                .extracting(YamlNode::text)
                .containsExactly("no", "010", "1e3", "0x1F", "12:30", "1.10", "null");
        assertThat(parse("010").integer(1, 100)).isEqualTo(10);
    }

    @Test
    void ownKeysComeBeforeMergedOnesAndEarlierMergesBeforeLater() {
        YamlNode list = parse("- &a {x: 1, y: 2}\n- &b {y: 3, z: 4}\n- {<<: [*a, *b], x: 5}");
        assertThat(pairs(list.items().get(2))).containsExactly("x=5", "y=2", "z=4");
    }

    @Test
    void tabsAreFineWhereTheyDoNotIndent() {
        assertThat(pairs(parse("a:\t1\t# one\r\n\t\r\n\t# two\r\nb: 2\t"))).containsExactly("a=1", "b=2");
        assertThat(pairs(parse("{\n\t\"a\": 1\n}"))).containsExactly("a=1");
        refused("a:\n\n\tb: 1", "f.yaml:3: a tab indents this line");
    }

    @Test
    void aBareHostlistInBracesIsExplained() {
        refused(
                "a: 1\nb: {from: cn[01-16], to: s}",
                "f.yaml:2: inside { } or [ ], a hostlist needs quotes: \"cn[01-16]\"");
        refused("b: [x, leaf[1-2]]", "needs quotes: \"leaf[1-2]\"");
    }

    @Test
    void whatWouldSilentlyLoseAValueIsRefused() {
        refused("a: 1\nb: 2\na: 3", "f.yaml:3: the key 'a' is given twice");
        refused("a: 1\n---\na: 2", "f.yaml:3: a second document");
        assertThat(pairs(parse("---\na: 1\n...\n---\n"))).containsExactly("a=1");
    }

    @Test
    void smallFilesThatStandForHugeOnesAreRefused() {
        var bomb = new StringBuilder("- &a0 [x, x, x, x, x, x, x, x, x, x]\n");
        for (int i = 1; i < 12; i++) {
            bomb.append("- &a" + i + " [" + ("*a" + (i - 1) + ", ").repeat(10) + "]\n");
        }
        refused(bomb.toString(), "past the limit");
        refused("&a [*a]", "no anchor &a is complete");
        refused("[".repeat(100_000), "limit of 32 levels");
        refused("a: " + "x".repeat(2_100_000), "longer than the limit");
    }

    @Test
    void allProblemsComeAtOnceWithNearSpellings() {
        YamlFields fields = parse("Max_Volumes: many\nnmae: a\nx-note: free").fields(problems, "name", "max-volumes");
        assertThat(fields.required("name", YamlNode::text)).isEmpty();
        assertThat(fields.optional("max-volumes", value -> value.integer(1, 9))).isEmpty();
        assertThatThrownBy(problems::throwIfAny).hasMessage("""
                f.yaml:2: unknown key 'nmae'; did you mean 'name'?
                f.yaml:1: 'name' is missing
                f.yaml:1: expected a number such as 2 or 0.5, not 'many'""");
    }
}
