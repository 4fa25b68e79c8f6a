package io.ephio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path folder;

    private int check(String script, String... options) throws IOException {
        Path file = Files.writeString(folder.resolve("job.sh"), script);
        String[] args = Stream.concat(Stream.of("check", file.toString()), Stream.of(options))
                .toArray(String[]::new);
        return Main.commandLine(args)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(args);
    }

    @Test
    void describesARequestAndWarnsApart() throws IOException {
        assertThat(check("\uFEFF#!/bin/sh\n#EPHIO scratch size=1G bw=8Gb/s\ntrue\n#EPHIO shared size=1G\n"))
                .isZero();
        assertThat(out).hasToString("scratch at $EPHIO_SCRATCH: 1GiB (1073741824 bytes) per node, 1GB/s per node\n");
        assertThat(err.toString()).contains("job.sh:4: warning", "byte-order mark");
    }

    @Test
    void jsonHasNullForWhatIsNotGiven() throws IOException {
        assertThat(check("#EPHIO shared size=1GB; stage-out from=shared:a to=/b/%j", "--json"))
                .isZero();
        assertThat(out.toString()).isEqualToIgnoringWhitespace("""
                {"services": [{"kind": "shared", "name": "shared", "variable": "EPHIO_SHARED", "sizeBytes": 1000000000,
                               "bytesPerSecond": null, "perNode": false, "qos": null, "hint": null, "from": null,
                               "keepSeconds": null, "group": null}],
                 "transfers": [{"direction": "out", "from": "shared:a", "to": "/b/%j"}]}
                """);
    }

    @Test
    void aBadRequestIsBadInput() throws IOException {
        assertThat(check("#!/bin/sh\n#EPHIO scratch size=500\n", "--json")).isEqualTo(2);
        assertThat(out.toString()).isEmpty();
        assertThat(err.toString()).contains("job.sh:2: scratch size: '500' has no unit");
    }
}
