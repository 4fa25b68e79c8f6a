package io.ephio.input;

import io.ephio.input.YamlNode.Shape;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;

/**
 * Reads one YAML document, with anchors and merge keys, and refuses a repeated key. It builds its own small tree from
 * the parser's events, because SnakeYAML's tree keeps a window of the source for every value.
 */
public final class YamlFile {
    private static final int MOST_DEPTH = 32;
    private static final int MOST_VALUES = 10_000_000;
    private static final long MOST_CHARACTERS = (long) TextFile.MOST_MEBIBYTES << 20;
    private static final Set<String> NOTHING = Set.of("", "~", "null", "Null", "NULL");

    private record Anchored(YamlNode node, long values, long characters) {}

    private final String file;
    private final YamlEvents events;
    private final Map<String, Anchored> anchors = new HashMap<>();
    /** A large file repeats few words many times. Each slot keeps the last text with its hash, to be shared. */
    private final String[] recent = new String[1 << 12];
    /** The size of the document so far, with every alias written out. */
    private long values;

    private long characters;

    private YamlFile(String text, String file) {
        this.file = file;
        this.events = new YamlEvents(text, file);
    }

    public static YamlNode read(Path file) {
        return parse(TextFile.read(file), file.toString());
    }

    /** {@code file} is the name that messages give. */
    public static YamlNode parse(String text, String file) {
        return new YamlFile(text, file).document();
    }

    private YamlNode document() {
        var root = new YamlNode(file, 1, Shape.NOTHING, "", List.of());
        for (Event event = events.next(); !event.is(Event.ID.StreamEnd); event = events.next()) {
            if (event instanceof NodeEvent start) {
                YamlNode node = node(start, 0);
                if (root.isNothing()) {
                    root = node;
                } else if (!node.isNothing()) {
                    throw node.bad("a second document starts here; remove the '---' before it");
                }
            }
        }
        return root;
    }

    private YamlNode node(NodeEvent event, int depth) {
        int line = event.getStartMark().getLine() + 1;
        if (event instanceof AliasEvent) {
            return alias(event.getAnchor(), line);
        }
        if (depth > MOST_DEPTH) {
            throw events.bad(line, "nested deeper than the limit of " + MOST_DEPTH + " levels");
        }
        long valuesBefore = values;
        long charactersBefore = characters;
        grow(1, 0, line);
        YamlNode node;
        if (event instanceof ScalarEvent scalar) {
            node = scalar(scalar, line);
        } else if (event.is(Event.ID.SequenceStart)) {
            node = new YamlNode(file, line, Shape.LIST, "", List.copyOf(children(depth)));
        } else {
            node = new YamlNode(file, line, Shape.MAPPING, "", merged(children(depth)));
        }
        if (event.getAnchor() != null) {
            anchors.put(event.getAnchor(), new Anchored(node, values - valuesBefore, characters - charactersBefore));
        }
        return node;
    }

    private YamlNode alias(String name, int line) {
        Anchored anchored = anchors.get(name);
        if (anchored == null) {
            throw events.bad(
                    line, "no anchor &" + name + " is complete before this alias; quote a value that starts with *");
        }
        grow(anchored.values(), anchored.characters(), line);
        return anchored.node();
    }

    private void grow(long moreValues, long moreCharacters, int line) {
        values += moreValues;
        characters += moreCharacters;
        if (values > MOST_VALUES || characters > MOST_CHARACTERS) {
            throw events.bad(
                    line,
                    "with its aliases written out, the file is past the limit of " + MOST_VALUES + " values or "
                            + TextFile.MOST_MEBIBYTES + " MiB");
        }
    }

    private YamlNode scalar(ScalarEvent event, int line) {
        String text = event.getValue().strip();
        characters += text.length();
        int slot = text.hashCode() & (recent.length - 1);
        if (!text.equals(recent[slot])) {
            recent[slot] = text;
        }
        Shape shape = event.isPlain() && NOTHING.contains(text) ? Shape.NOTHING : Shape.SCALAR;
        return new YamlNode(file, line, shape, recent[slot], List.of());
    }

    private List<YamlNode> children(int depth) {
        var children = new ArrayList<YamlNode>();
        while (events.next() instanceof NodeEvent event) {
            children.add(node(event, depth + 1));
        }
        return children;
    }

    /** The mapping's own keys and values, then those that {@code <<} brings in and that it does not have yet. */
    private static List<YamlNode> merged(List<YamlNode> written) {
        var keys = new HashSet<String>();
        var result = new ArrayList<YamlNode>(written.size());
        List<YamlNode> sources = List.of();
        for (int i = 0; i < written.size(); i += 2) {
            YamlNode key = written.get(i);
            if (!keys.add(key.text())) {
                throw key.bad("the key " + Words.quote(key.text()) + " is given twice");
            } else if (key.text().equals("<<")) {
                sources = written.get(i + 1).items();
            } else {
                result.add(key);
                result.add(written.get(i + 1));
            }
        }
        for (YamlNode source : sources) {
            for (YamlNode.Entry entry : source.entries()) {
                if (keys.add(entry.key().text())) {
                    result.add(entry.key());
                    result.add(entry.value());
                }
            }
        }
        return List.copyOf(result);
    }
}
