package io.ephio.input;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** A YAML mapping with fixed keys. What is wrong with a value goes to {@link Problems}, and reading goes on. */
public final class YamlFields {
    private final YamlNode mapping;
    private final Problems problems;
    private final Map<String, YamlNode> values = new HashMap<>();

    YamlFields(YamlNode mapping, Problems problems, List<String> keys) {
        this.mapping = mapping;
        this.problems = problems;
        for (YamlNode.Entry entry : mapping.entries()) {
            String written = entry.key().text();
            Optional<String> key = Words.find(written, keys);
            if (key.isEmpty() && !written.startsWith("x-")) {
                problems.add(entry.key().bad(Words.unknown("key", written, keys) + advice(entry)));
            } else if (key.isPresent() && values.put(key.get(), entry.value()) != null) {
                problems.add(entry.key().bad("the key '" + key.get() + "' is given twice"));
            }
        }
    }

    /** The key's value, unless it is absent or left empty. */
    public Optional<YamlNode> get(String key) {
        return Optional.ofNullable(values.get(key)).filter(value -> !value.isNothing());
    }

    /** Empty if the key is absent, or if its value is bad, which is a problem. */
    public <T> Optional<T> optional(String key, Function<YamlNode, T> reader) {
        return get(key).flatMap(value -> problems.attempt(() -> reader.apply(value)));
    }

    /** Empty only if a problem was noted. */
    public <T> Optional<T> required(String key, Function<YamlNode, T> reader) {
        if (get(key).isEmpty()) {
            problems.add(mapping.bad("'" + key + "' is missing"));
        }
        return optional(key, reader);
    }

    /** Reads each of the key's {@link YamlNode#items}, if any. A bad one does not hide the next. */
    public void each(String key, Consumer<YamlNode> reader) {
        for (YamlNode item : get(key).map(YamlNode::items).orElse(List.of())) {
            problems.check(() -> reader.accept(item));
        }
    }

    /** Two slips inside braces leave a key without a value. */
    private static String advice(YamlNode.Entry entry) {
        if (!entry.value().isNothing()) {
            return "";
        }
        return entry.key().text().contains(":")
                ? " (a colon needs a space after it)"
                : " (inside { }, a value with a comma needs quotes)";
    }
}
