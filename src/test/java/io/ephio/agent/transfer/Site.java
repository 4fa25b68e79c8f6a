package io.ephio.agent.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.ephio.protocol.TransferOrder;
import io.ephio.protocol.TransferOrder.Kind;
import io.ephio.protocol.TransferReport;
import io.ephio.protocol.TransferReport.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A volume and a staging root for each test. They are in /dev/shm, which is a mount of its own on every machine. */
abstract class Site {
    /** Links of both kinds, holes, a file of several pieces, modes, times and every sort of odd name. */
    static final String AWKWARD_TREE = """
            mkdir -p a/b empty sealed $'dir\\xff\\n'
            echo one >a/b/file; ln a/b/file hard; : >a/nothing; echo x >sealed/file
            for name in $'new\\nline' -rf $'latin\\xe9' $'dir\\xff\\n/\\x80' 'é ü' '$(touch gained);' '%41' '\\' ' '; do
                echo "$name" >"./$name"
            done
            echo long >"$(printf 'n%.0s' {1..255})"
            ln -s a//b/ relative; ln -s /etc/shadow absolute; ln -s $'no\\xffwhere' dangling
            head -c 3000001 /dev/urandom >large; ln large a/large
            truncate -s 70M sparse; echo middle | dd of=sparse bs=1 seek=67108861 conv=notrunc status=none
            chmod 4750 a/b/file; chmod 444 large; chmod 555 sealed; chmod 1777 empty
            find . -exec touch -h -d '2001-02-03 04:05:06.789' {} +
            """;

    private final UUID lease = UUID.randomUUID();
    Path top;
    Path volume;
    Path root;

    @BeforeEach
    void makeFolders() throws Exception {
        top = Files.createTempDirectory(Path.of("/dev/shm"), "ephio-").toRealPath();
        volume = top.resolve("volume");
        root = top.resolve("root");
        shell("chmod 755 .; mkdir -m 700 volume; mkdir -m 755 root");
    }

    @AfterEach
    void removeFolders() throws Exception {
        shell("chmod -R u+rwX .; rm -rf --one-file-system \"$PWD\"");
    }

    /** Runs in the folder that holds {@code volume} and {@code root}, and must succeed. */
    String shell(String script) throws IOException, InterruptedException {
        Process process = new ProcessBuilder("bash", "-es")
                .directory(top.toFile())
                .redirectErrorStream(true)
                .start();
        try (var in = process.getOutputStream()) {
            in.write(("umask 022\n" + script).getBytes(UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), ISO_8859_1);
        assertThat(process.waitFor()).as(output).isZero();
        return output.strip();
    }

    /** All that a copy must keep, as other tools than ours see it. */
    String describe(String folder) throws Exception {
        return shell("cd " + folder + "\n" + """
                find . -mindepth 1 \\( -type d -printf '%p %m %T@\\0' -o -printf '%p %y %m %s %n %T@ %l\\0' \\) | sort -z
                find . -type f -print0 | sort -z | xargs -0r cksum
                """);
    }

    Assignment assignment(Kind kind, String inside, String outside, long uid, String fingerprint) {
        String path = outside.startsWith("/") ? outside : root + "/" + outside;
        var order =
                new TransferOrder(UUID.randomUUID(), lease, kind, lease, inside, path, "user1", uid, uid, fingerprint);
        return new Assignment(order, volume.toString(), List.of(root.toString()), "/var/lib/ephio/pool");
    }

    /** For work in this process, which owns the test's files. */
    Assignment assignment(Kind kind, String inside, String outside) throws IOException {
        return assignment(kind, inside, outside, (int) Files.getAttribute(top, "unix:uid"), "");
    }

    static TransferReport run(Assignment assignment) {
        return new Staging(assignment, new Progress(assignment.order().id()), new Drafts(assignment.order())).run();
    }

    static TransferReport end(Transfer transfer) throws Exception {
        await(transfer::hasEnded);
        return transfer.report();
    }

    static void await(Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + SECONDS.toNanos(120);
        while (!condition.call()) {
            assertThat(deadline - System.nanoTime()).as("time left to wait").isPositive();
            Thread.sleep(10);
        }
    }

    static void assertDone(TransferReport report) {
        assertThat(report.state()).as(report.problem()).isEqualTo(State.DONE);
    }

    static void assertFailed(TransferReport report, String... words) {
        assertThat(report.state()).isEqualTo(State.FAILED);
        assertThat(report.problem()).contains(words);
    }
}
