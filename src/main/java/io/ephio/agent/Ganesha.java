package io.ephio.agent;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** One ganesha process and its folder. It is a daemon of its own, which outlives the agent and is found again. */
final class Ganesha {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String STARTED = "NFS SERVER INITIALIZED";
    private static final String RELOADED = "Reread exports complete";

    private final Machine machine;
    private final Path proc;
    private final Path folder;
    private final Path config;
    private final Path log;
    private final Path pidFile;

    Ganesha(Machine machine, Path proc, Path folder) {
        this.machine = machine;
        this.proc = proc;
        this.folder = folder;
        this.config = folder.resolve("ganesha.conf");
        this.log = folder.resolve("log");
        this.pidFile = folder.resolve("pid");
    }

    Path folder() {
        return folder;
    }

    /** A number that another process has got since does not count. */
    Optional<String> pid() throws IOException {
        String pid = Folders.value(pidFile);
        return pid.matches("\\d+")
                        && Folders.value(proc.resolve(pid + "/cmdline")).contains(config.toString())
                ? Optional.of(pid)
                : Optional.empty();
    }

    /** Returns once the process serves this configuration. One that is running keeps its clients' state. */
    void serve(String wanted) throws IOException {
        Optional<String> running = pid();
        if (running.isPresent() && Folders.value(config).equals(wanted.strip()) && hasLoaded()) {
            return;
        }
        machine.makeFolder(folder);
        // The log speaks only of the latest configuration, so a crash from here on cannot pass for a reload.
        machine.remove(log);
        machine.write(config, wanted);
        if (running.isPresent()) {
            machine.run("kill", "-s", "HUP", running.get());
        } else {
            machine.remove(pidFile);
            machine.run("ganesha.nfsd", "-x", "-f", config.toString(), "-L", log.toString(), "-p", pidFile.toString());
        }
        Patience.await(PATIENCE, () -> hasLoaded() || hasDied());
        if (!hasLoaded() || hasDied()) {
            String last = Streams.findLast(
                            Folders.value(log).lines().filter(line -> line.matches(".*:(CRIT|FATAL) .*")))
                    .orElse("it did not answer");
            throw new IOException("ganesha does not serve: " + last);
        }
    }

    private boolean hasLoaded() throws IOException {
        String said = Folders.value(log);
        return said.contains(STARTED) || said.contains(RELOADED);
    }

    private boolean hasDied() throws IOException {
        return !Folders.value(pidFile).isEmpty() && pid().isEmpty();
    }

    /** What clients wrote is with the kernel already, and a clean stop would wait for them. */
    void remove() throws IOException {
        Optional<String> running = pid();
        if (running.isPresent()) {
            machine.run("kill", "-s", "KILL", running.get());
            if (!Patience.await(Patience.MOMENT, () -> pid().isEmpty())) {
                throw new StillInUse("ganesha's process " + running.get());
            }
        }
        machine.removeTree(folder);
    }
}
