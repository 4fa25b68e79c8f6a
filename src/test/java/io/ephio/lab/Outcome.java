package io.ephio.lab;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** How a command ended. */
record Outcome(List<String> command, int status, String out, String err) {
    /** Long enough for {@code lab/up} to build its images on a slow machine. */
    private static final int PATIENCE_MINUTES = 15;

    static Outcome of(ProcessBuilder command, String input) {
        try {
            Path folder = Files.createTempDirectory("ephio-lab");
            Path in = Files.writeString(folder.resolve("in"), input);
            Path out = folder.resolve("out");
            Path err = folder.resolve("err");
            Process process = command.redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            try {
                assertThat(process.waitFor(PATIENCE_MINUTES, MINUTES))
                        .as("%s ends", command.command())
                        .isTrue();
                return new Outcome(
                        command.command(), process.exitValue(), Files.readString(out), Files.readString(err));
            } finally {
                process.descendants().forEach(ProcessHandle::destroy);
                process.destroy();
                Stream.of(in, out, err, folder).forEach(path -> path.toFile().delete());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("interrupted in " + command.command(), e);
        }
    }

    /** Asserts success, and gives standard output. */
    String ok() {
        assertThat(status).as("%s", this).isZero();
        return out.strip();
    }

    /** Asserts failure, and gives standard error. */
    String refusal() {
        assertThat(status).as("%s", this).isNotZero();
        return err;
    }
}
