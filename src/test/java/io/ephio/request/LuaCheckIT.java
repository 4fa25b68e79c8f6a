package io.ephio.request;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ephio.input.BadInput;
import io.ephio.units.Measure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the check that runs in slurmctld to Java's answers: the same verdict, values and messages. Needs lua5.1. */
class LuaCheckIT {
    private static final int RANDOM_CASES = 10_000;

    private final Random random = new Random(1);

    @TempDir
    Path folder;

    @Test
    void agreesOnListedRequests() throws Exception {
        List<String> texts = new ArrayList<>(List.of("", Cases.EVERYTHING, Cases.EVERYTHING.replace("\n", "\r\n")));
        Cases.REFUSED.forEach(refused -> texts.add(refused.text()));
        assertAgreement(texts);
    }

    @Test
    void agreesOnRandomRequestsWithSlips() throws Exception {
        List<String> texts = Stream.generate(this::request).limit(RANDOM_CASES).toList();
        assertThat(texts.stream()
                        .filter(text -> answer(text).containsKey("request"))
                        .count())
                .isBetween(RANDOM_CASES / 10L, RANDOM_CASES * 9 / 10L);
        assertAgreement(texts);
    }

    @Test
    void agreesOnEveryUnitWithRandomDigits() throws Exception {
        List<String> texts = new ArrayList<>();
        for (Key key : Key.values()) {
            if (key.form() instanceof Key.Quantity quantity) {
                Measure measure = quantity.measure();
                for (String unit : measure.units().keySet().stream().sorted().toList()) {
                    IntStream.range(0, 20).forEach(i -> texts.add("workspace " + key.word() + "=" + number() + unit));
                }
                texts.add("workspace " + key.word() + "=" + measure.most());
            }
        }
        assertAgreement(texts);
    }

    @Test
    void aStringLiteralKeepsEveryCharacter() throws Exception {
        var text = new StringBuilder("]]--é😀");
        IntStream.range(0, 128).forEach(code -> text.append((char) code).append('1'));
        assertThat(lua("io.write(" + Lua.literal(text.toString()) + ")")).isEqualTo(text.toString());
    }

    private void assertAgreement(List<String> texts) throws Exception {
        var program = new StringBuilder(Files.readString(Path.of("src/test/resources/io/ephio/request/compare.lua")));
        program.append("grammar = ").append(LuaTable.grammar()).append('\n');
        texts.forEach(
                text -> program.append("compare(" + Lua.literal(text) + ", " + Lua.literal(answer(text)) + ")\n"));
        program.append("io.write(agreed, ' agree')");
        assertThat(lua(program.toString())).isEqualTo(texts.size() + " agree");
    }

    private String lua(String program) throws IOException, InterruptedException {
        Path file = Files.writeString(folder.resolve("program.lua"), program);
        var command = new ProcessBuilder("lua5.1", file.toString()).redirectErrorStream(true);
        command.environment().put("LUA_PATH", "slurm-config/lua/?.lua");
        Process lua = command.start();
        String output = new String(lua.getInputStream().readAllBytes(), UTF_8);
        assertThat(lua.waitFor()).as(output).isZero();
        return output;
    }

    private static Map<String, Object> answer(String text) {
        try {
            Request request = Directives.ofText(text);
            return Map.of(
                    "request",
                    Map.of(
                            "services",
                                    request.services().stream()
                                            .map(LuaCheckIT::fields)
                                            .toList(),
                            "transfers",
                                    request.transfers().stream()
                                            .map(LuaCheckIT::fields)
                                            .toList()));
        } catch (BadInput e) {
            return Map.of("message", e.getMessage());
        }
    }

    private static Map<String, Object> fields(Service service) {
        Map<String, Object> fields = new HashMap<>();
        fields.put("kind", service.kind().word());
        fields.put("name", service.name());
        fields.put("variable", service.variable());
        fields.put("per_node", service.kind().perNode());
        fields.put("size", service.sizeBytes() == 0 ? null : service.sizeBytes());
        fields.put("rate", service.bytesPerSecond() == 0 ? null : service.bytesPerSecond());
        fields.put("qos", service.qos());
        fields.put("hint", service.hint() == null ? null : service.hint().word());
        fields.put("from", service.from());
        fields.put("keep", service.keep() == null ? null : service.keep().toSeconds());
        fields.put("group", service.group());
        return fields;
    }

    private static Map<String, Object> fields(Transfer transfer) {
        return Map.of(
                "direction", transfer.direction().word(),
                "service", transfer.service(),
                "service_path", transfer.servicePath(),
                "outside_path", transfer.outsidePath());
    }

    private String request() {
        var text = new StringBuilder(pick("", "#EPHIO ") + "scratch size=" + number() + pick("GB", " MiB", "k", "B"));
        for (int more = random.nextInt(3); more > 0; more--) {
            text.append(pick(";", " ; #EPHIO ", "\n", "\r\n#EPHIO\t", " # a; 'b\n"))
                    .append(statement());
        }
        for (int slips = random.nextInt(3); slips > 0; slips--) {
            int at = random.nextInt(text.length());
            text.replace(
                    at,
                    at + random.nextInt(2),
                    pick(
                            "",
                            "",
                            " ",
                            "\t",
                            "\n",
                            "\r",
                            "\\",
                            "\\\n",
                            " \\\n#EPHIO  ",
                            "\"",
                            "'",
                            "''",
                            "#",
                            "#EPHIO",
                            ";",
                            "=",
                            ":",
                            "/",
                            "..",
                            ".",
                            ",",
                            "-",
                            "_",
                            "0",
                            "9",
                            "b",
                            "B",
                            "s",
                            "%",
                            "%N",
                            "$",
                            "{",
                            "}",
                            "~",
                            "é",
                            "\u00a0",
                            "\0"));
        }
        return text.toString();
    }

    private String statement() {
        String path = pick("/proj/%j", "~/a", "'a b'/%x%%", "\"${HOME}\"/$USER", "../%N");
        String inside = pick("scratch:", "Scratch:a/%N", "a_b:/%u", "scratch", "dataset:x");
        return pick(
                "shared name=A-b size=2T bw=" + number() + pick("Gb/s", "MBps", " gbit/s", "KiB/s"),
                "dataset from=" + path + " qos=premium hint=read-mostly",
                "Workspace group=lab keep=" + pick("7d", "'1.5 h'", "2-00:00:00", "10:30", "3650-0:0:1", "0:0"),
                "stage-in from=" + path + " to=" + inside,
                "stage-out from=" + inside + " to=" + path);
    }

    private String number() {
        String digits = Long.toString(random.nextLong() >>> (1 + random.nextInt(63)));
        int point = random.nextInt(digits.length() + 1);
        return digits.substring(0, point) + "." + digits.substring(point);
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
