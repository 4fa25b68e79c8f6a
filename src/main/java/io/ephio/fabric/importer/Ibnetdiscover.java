package io.ephio.fabric.importer;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import io.ephio.input.BadInput;
import io.ephio.input.Problems;
import io.ephio.input.Words;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The output of {@code ibnetdiscover}, with or without {@code -p}. Lines that are no part of it are passed over, but
 * one that starts as a node or a port and cannot be read is an error. White space between fields may be lost.
 */
final class Ibnetdiscover {
    private static final int LONGEST_LINE = 1000;
    /** Tells an aggregation node even after a node name map has renamed it. */
    private static final String AGGREGATOR_DEVICE = "0xcf09";

    private static final Pattern NODE_START = pattern("(Switch|H?Ca|Rt)\\s*\\d+\\s*\"");
    private static final Pattern NODE = pattern(NODE_START + "([^\"]+)\"(.*)");
    private static final Pattern PORT_START = pattern("\\[\\s*(\\d{1,3})\\s*]");
    private static final Pattern PORT = pattern(PORT_START + "[^\"#]*\"([^\"]+)\"\\s*\\[\\s*(\\d{1,3})\\s*](.*)");
    private static final Pattern NODE_ID = pattern("([SHR])-(?:0x)?(\\p{XDigit}{1,16})");
    private static final Pattern END_START = pattern("(SW|CA|RT)\\s*\\d+\\s+(\\d{1,3})\\s*0x");
    private static final Pattern END = pattern(END_START + "(\\p{XDigit}{1,16})");
    private static final Pattern PAIR =
            pattern(END + "([^'(]*?)-\\s*" + END + "\\s*\\(\\s*'(.*)'\\s*-\\s*'(.*)'\\s*\\)");
    private static final Pattern UNPLUGGED = pattern(END + "[^'(-]*'(.*)'");
    private static final Pattern RATE = pattern("((?<!\\d)12|[1248])x\\s*(FDR10|[SDQFEHNX]DR)");
    /** Standard error is not buffered, so in a log its lines may start in the middle of another. */
    private static final Pattern DIAGNOSTIC =
            Pattern.compile("ibwarn: |(?:\\.{0,2}/)*(?:libibnetdisc|src)/\\w+\\.c:\\d+; ");
    /** Megabits a second of data, on one lane. */
    private static final Map<String, Integer> LANE = Map.of(
            "SDR", 2_000, "DDR", 4_000, "QDR", 8_000, "FDR10", 10_000, "FDR", 13_640, "EDR", 25_000, "HDR", 50_000,
            "NDR", 100_000, "XDR", 200_000);

    private final Subnet subnet;
    private Subnet.@Nullable Node current;
    private boolean aggregatorFollows;

    private Ibnetdiscover(Subnet subnet) {
        this.subnet = subnet;
    }

    static void readRecords(Path file, String text, Subnet subnet) {
        eachLine(file, text, new Ibnetdiscover(subnet)::recordLine);
        subnet.finish();
    }

    static void readPorts(Path file, String text, Subnet subnet) {
        eachLine(file, text, new Ibnetdiscover(subnet)::portsLine);
        subnet.finish();
    }

    private static void eachLine(Path file, String text, Consumer<String> reader) {
        var problems = new Problems();
        String interrupted = "";
        int number = 0;
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            String line = interrupted + lines.next();
            number++;
            interrupted = "";
            if (line.length() > LONGEST_LINE) {
                line = line.substring(0, LONGEST_LINE);
            }
            if (line.contains("ibwarn: ") || line.contains(".c:")) {
                Matcher diagnostic = DIAGNOSTIC.matcher(line);
                if (diagnostic.find()) {
                    interrupted = line.substring(0, diagnostic.start());
                    continue;
                }
            }
            try {
                reader.accept(line.strip());
            } catch (BadInput problem) {
                problems.add(problem.at(file + ":" + number));
            }
        }
        problems.throwIfAny();
    }

    private void recordLine(String line) {
        if (PORT_START.matcher(line).lookingAt()) {
            Matcher port = match(PORT, line, "a port, such as [1] \"S-GUID\"[2]");
            if (current == null) {
                throw new BadInput("a port stands before any Switch or Ca line; is the start of the dump missing?");
            }
            String comment = port.group(4);
            Subnet.Node peer = node(port.group(2), "H", comment);
            subnet.cable(
                    current, port.group(1), peer, port.group(3), rate(comment.substring(comment.lastIndexOf('"') + 1)));
        } else if (NODE_START.matcher(line).lookingAt()) {
            Matcher node = match(NODE, line, "a node, such as Switch 36 \"S-GUID\"");
            current = node(node.group(2), node.group(1), node.group(3));
            current.listed(node.group(1));
            if (aggregatorFollows) {
                current.markAsAggregator();
            }
            aggregatorFollows = false;
        } else if (line.startsWith("devid")) {
            current = null;
            aggregatorFollows = line.endsWith(AGGREGATOR_DEVICE);
        }
    }

    /** The description is what the comment has between its first and last quote; it may hold either, or a hash. */
    private Subnet.Node node(String id, String type, String comment) {
        int open = comment.indexOf('"');
        int close = comment.lastIndexOf('"');
        Matcher guid = NODE_ID.matcher(id);
        if (!guid.matches()) {
            return subnet.node(id, type, id);
        }
        return subnet.node(guid(guid.group(2)), guid.group(1), close > open ? comment.substring(open + 1, close) : "");
    }

    private void portsLine(String line) {
        if (!END_START.matcher(line).lookingAt()) {
            return;
        }
        Matcher pair = PAIR.matcher(line);
        if (pair.lookingAt()) {
            Subnet.Node from = listed(pair.group(3), pair.group(1), pair.group(8));
            Subnet.Node to = subnet.node(guid(pair.group(7)), pair.group(5), pair.group(9));
            subnet.cable(from, pair.group(2), to, pair.group(6), rate(pair.group(4)));
        } else {
            Matcher port = match(UNPLUGGED, line, "a port, such as SW 1 2 0xGUID 4x EDR - CA 3 1 0xGUID ( 'A' - 'B' )");
            listed(port.group(3), port.group(1), port.group(4));
        }
    }

    private Subnet.Node listed(String guid, String type, String description) {
        Subnet.Node node = subnet.node(guid(guid), type, description);
        node.listed(type);
        return node;
    }

    private static String guid(String digits) {
        return "0".repeat(16 - digits.length()) + digits.toLowerCase(Locale.ROOT);
    }

    private static Optional<Long> rate(String text) {
        Matcher rate = RATE.matcher(text);
        if (!rate.find()) {
            return Optional.empty();
        }
        long lanes = Long.parseLong(rate.group(1));
        return Optional.ofNullable(LANE.get(rate.group(2).toUpperCase(Locale.ROOT)))
                .map(megabits -> lanes * megabits * 125_000);
    }

    private static Matcher match(Pattern pattern, String line, String expected) {
        Matcher matcher = pattern.matcher(line);
        if (!matcher.lookingAt()) {
            throw new BadInput("expected " + expected + ", not " + Words.quote(line));
        }
        return matcher;
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, CASE_INSENSITIVE);
    }
}
