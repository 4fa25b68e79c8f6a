package io.ephio.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.ephio.input.TextFile;
import io.ephio.request.Directives;
import io.ephio.request.Request;
import io.ephio.request.Service;
import io.ephio.request.Transfer;
import io.ephio.units.Durations;
import io.ephio.units.Rates;
import io.ephio.units.Sizes;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code ephio check}. It streams its JSON, because starting an object mapper would take longer than all the rest. */
@Command(name = "check", description = "Shows what a batch script asks of ephio, or why sbatch would refuse it.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class CheckCommand implements Callable<Integer> {
    private static final int MARK_BYTES = 3;

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "SCRIPT", description = "A batch script, or - for standard input.")
    private String script;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        boolean piped = script.equals("-");
        String name = piped ? "stdin" : script;
        String text = piped ? readPiped(name) : read(Path.of(script));
        PrintWriter err = spec.commandLine().getErr();
        Request request = Directives.ofScript(name, text, warning -> err.println("ephio: " + warning));
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            writeJson(request, out);
        } else if (request.services().isEmpty()) {
            out.println("The script asks nothing of ephio.");
        } else {
            request.services().forEach(service -> out.println(describe(service)));
            request.transfers().forEach(transfer -> out.println(describe(transfer)));
        }
        return 0;
    }

    /** Keeps a byte-order mark, as sbatch does. */
    private static String readPiped(String name) throws IOException {
        var in = new BufferedInputStream(System.in);
        in.mark(MARK_BYTES);
        String mark = byteOrderMark(in);
        in.reset();
        return mark + TextFile.read(in, name);
    }

    private static String read(Path file) throws IOException {
        String text = TextFile.read(file);
        try (InputStream in = Files.isRegularFile(file) ? Files.newInputStream(file) : InputStream.nullInputStream()) {
            return byteOrderMark(in) + text;
        }
    }

    private static String byteOrderMark(InputStream in) throws IOException {
        String start = new String(in.readNBytes(MARK_BYTES), UTF_8);
        return start.equals("\uFEFF") ? start : "";
    }

    private static String describe(Service service) {
        String share = service.kind().perNode() ? " per node" : " in all";
        List<String> facts = new ArrayList<>();
        if (service.sizeBytes() > 0) {
            facts.add(Sizes.format(service.sizeBytes()) + " (" + service.sizeBytes() + " bytes)" + share);
        } else {
            facts.add(service.from() == null ? "must exist already" : "a read-only copy of " + service.from());
        }
        if (service.bytesPerSecond() > 0) {
            facts.add(Rates.format(service.bytesPerSecond()) + share);
        }
        if (service.qos() != null) {
            facts.add("qos " + service.qos());
        }
        if (service.hint() != null) {
            facts.add("hint " + service.hint().word());
        }
        if (service.keep() != null) {
            facts.add("kept for " + Durations.format(service.keep()));
        }
        if (service.group() != null) {
            facts.add("open to group " + service.group());
        }
        return service.kind().word() + " at $" + service.variable() + ": " + String.join(", ", facts);
    }

    private static String describe(Transfer transfer) {
        return "stage-" + transfer.direction().word() + " from " + transfer.from() + " to " + transfer.to();
    }

    private static void writeJson(Request request, PrintWriter out) throws IOException {
        JsonFactory factory = JsonFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                .build();
        try (JsonGenerator writer = factory.createGenerator(out)) {
            writer.writeStartObject();
            writer.writeArrayFieldStart("services");
            for (Service service : request.services()) {
                write(service, writer);
            }
            writer.writeEndArray();
            writer.writeArrayFieldStart("transfers");
            for (Transfer transfer : request.transfers()) {
                writer.writeStartObject();
                writer.writeStringField("direction", transfer.direction().word());
                writer.writeStringField("from", transfer.from());
                writer.writeStringField("to", transfer.to());
                writer.writeEndObject();
            }
            writer.writeEndArray();
            writer.writeEndObject();
        }
        out.println();
    }

    private static void write(Service service, JsonGenerator writer) throws IOException {
        writer.writeStartObject();
        writer.writeStringField("kind", service.kind().word());
        writer.writeStringField("name", service.name());
        writer.writeStringField("variable", service.variable());
        writer.writeObjectField("sizeBytes", ifGiven(service.sizeBytes()));
        writer.writeObjectField("bytesPerSecond", ifGiven(service.bytesPerSecond()));
        writer.writeBooleanField("perNode", service.kind().perNode());
        writer.writeStringField("qos", service.qos());
        writer.writeStringField(
                "hint", service.hint() == null ? null : service.hint().word());
        writer.writeStringField("from", service.from());
        writer.writeObjectField(
                "keepSeconds", service.keep() == null ? null : service.keep().toSeconds());
        writer.writeStringField("group", service.group());
        writer.writeEndObject();
    }

    private static @Nullable Long ifGiven(long amount) {
        return amount == 0 ? null : amount;
    }
}
