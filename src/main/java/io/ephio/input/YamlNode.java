package io.ephio.input;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One value of a YAML file. A scalar is the text that was typed until someone asks for a number or a truth value, so
 * names such as {@code no} and {@code 010} survive. Whatever is thrown from here names the file and the line.
 */
public final class YamlNode {
    /** One key of a mapping, with its value. */
    public record Entry(YamlNode key, YamlNode value) {}

    enum Shape {
        NOTHING("nothing"),
        SCALAR("a single value"),
        LIST("a list"),
        MAPPING("keys with values");

        private final String description;

        Shape(String description) {
            this.description = description;
        }
    }

    private final String file;
    private final int line;
    private final Shape shape;
    private final String text;
    /** A list's items, or a mapping's keys and values in turn. */
    private final List<YamlNode> children;

    YamlNode(String file, int line, Shape shape, String text, List<YamlNode> children) {
        this.file = file;
        this.line = line;
        this.shape = shape;
        this.text = text;
        this.children = children;
    }

    /** True of an empty file, and of a value that is left out, {@code ~} or {@code null}. */
    public boolean isNothing() {
        return shape == Shape.NOTHING;
    }

    public boolean isMapping() {
        return shape == Shape.MAPPING;
    }

    public boolean isList() {
        return shape == Shape.LIST;
    }

    public int line() {
        return line;
    }

    /** Such as {@code cluster.yaml:12}. */
    public String place() {
        return file + ":" + line;
    }

    public String text() {
        expect(Shape.SCALAR);
        return text;
    }

    /** The text, read by a parser that throws {@link BadInput}. */
    public <T> T as(Function<String, T> parser) {
        String written = text();
        return locate(() -> parser.apply(written));
    }

    /** Runs a step whose bad input is this value's fault. */
    public <T> T locate(Supplier<T> step) {
        try {
            return step.get();
        } catch (BadInput problem) {
            throw problem.at(place());
        }
    }

    /** As {@link #locate}, for a step with no result. */
    public void check(Runnable step) {
        locate(() -> {
            step.run();
            return this;
        });
    }

    public int integer(int least, int most) {
        double value = number();
        if (value < least || value > most || value != Math.rint(value)) {
            throw bad("expected a whole number from " + least + " to " + most + ", not " + Words.quote(text));
        }
        return (int) value;
    }

    /** A finite decimal number. */
    public double number() {
        if (text().length() <= 40 && text.matches("[-+]?(\\d[\\d_]*\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,2})?")) {
            return new BigDecimal(text.replace("_", "")).doubleValue();
        }
        throw bad("expected a number such as 2 or 0.5, not " + Words.quote(text));
    }

    public boolean truth() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw bad("expected true or false, not " + Words.quote(text));
        };
    }

    /** The choice whose word was written; {@code what} names such words in a message. */
    public <T> T choice(String what, List<T> choices, Function<T, String> word) {
        List<String> words = choices.stream().map(word).toList();
        return Words.find(text(), words)
                .map(found -> choices.get(words.indexOf(found)))
                .orElseThrow(() -> bad(Words.unknown(what, text, words)));
    }

    /** The items of a list. Any other value counts as a list of one, and nothing as a list of none. */
    public List<YamlNode> items() {
        return isList() || isNothing() ? children : List.of(this);
    }

    /** The entries of a mapping whose keys are free, in the file's order. No two keys are equal. */
    public List<Entry> entries() {
        if (!isNothing()) {
            expect(Shape.MAPPING);
        }
        var entries = new ArrayList<Entry>(children.size() / 2);
        for (int i = 0; i < children.size(); i += 2) {
            entries.add(new Entry(children.get(i), children.get(i + 1)));
        }
        return entries;
    }

    /** A mapping that may have only these keys. Each other key is a problem, but for {@code x-...}, kept for anchors. */
    public YamlFields fields(Problems problems, String... keys) {
        return new YamlFields(this, problems, List.of(keys));
    }

    public BadInput bad(String cause) {
        return new BadInput(place() + ": " + cause);
    }

    private void expect(Shape wanted) {
        if (shape != wanted) {
            String found = shape == Shape.SCALAR ? Words.quote(text) : shape.description;
            throw bad("expected " + wanted.description + ", not " + found);
        }
    }
}
