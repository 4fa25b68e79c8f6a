package io.ephio.lab;

import static io.ephio.lab.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** A batch job in a lab, seen as its owner sees it. */
record Job(Lab lab, String user, String id) {
    static final String SCRATCH = "#EPHIO scratch size=64MiB\n";

    /** Says that it is waiting, and goes on when the test calls {@link #proceed}. */
    static final String WAIT = """
            trap : USR1
            sleep infinity &
            echo "waiting in run ${SLURM_RESTART_COUNT:-0}"
            wait $! || kill $!
            """;

    /** On each node: finds an empty volume of its own, and writes to it. */
    static final String WRITE = """
            srun bash -ec '
                mountpoint --quiet "$EPHIO_SCRATCH"
                [[ -z $(ls -A --ignore=lost+found "$EPHIO_SCRATCH") ]]
                dd if=/usr/bin/bash of="$EPHIO_SCRATCH/data" bs=1M conv=fsync status=none'
            """;

    /** On each node: reads what {@link #WRITE} wrote, from the device and not the page cache. */
    static final String READ = """
            srun bash -c 'dd if="$EPHIO_SCRATCH/data" bs=1M iflag=direct status=none | cmp - /usr/bin/bash'
            """;

    /** A job that holds data on its volumes until it may proceed, and fails if any is lost. */
    static final String KEEP_DATA = SCRATCH + WRITE + WAIT + READ;

    static Outcome sbatch(Lab lab, String user, String script, String... options) {
        return lab.feed(
                "#!/bin/bash -e\n" + script,
                List.of("exec", "--user", user, "sbatch", "--parsable", "--open-mode=append"),
                options);
    }

    static Job submit(Lab lab, String script, String... options) {
        return submitAs("user1", lab, script, options);
    }

    static Job submitAs(String user, Lab lab, String script, String... options) {
        return new Job(lab, user, sbatch(lab, user, script, options).ok());
    }

    /** A field of {@code squeue --Format}; one line for each task of an array. */
    String field(String name) {
        return lab.as(user, "squeue", "--noheader", "--array", "--states=all", "--job", id, "--Format", name + ":")
                .ok();
    }

    /** What the script has printed; "" if it never started. */
    String output() {
        return lab.as(user, "cat", "slurm-" + id + ".out").out();
    }

    String scratch() {
        return "/mnt/ephio/" + id + "/scratch";
    }

    void awaitWaiting() {
        awaitWaiting(0);
    }

    void awaitWaiting(int restarts) {
        eventually(() -> assertThat(output()).as(this::describe).contains("waiting in run " + restarts));
    }

    void proceed() {
        lab.as(user, "scancel", "--batch", "--signal=USR1", id).ok();
    }

    /** Lets a waiting job proceed, and sees it succeed. */
    void finish() {
        proceed();
        awaitState("COMPLETED");
    }

    void scontrol(String verb) {
        lab.as(user, "scontrol", verb, id).ok();
    }

    void cancel() {
        lab.as(user, "scancel", id).ok();
    }

    void awaitState(String state) {
        eventually(() -> assertThat(field("State").lines()).as(this::describe).containsOnly(state));
    }

    /** Slurm has made its last call, so any stage-out is over. */
    void awaitTeardown(String state) {
        awaitState(state);
        eventually(() ->
                assertThat(field("BurstBufferState").lines()).as(this::describe).containsOnly("complete"));
    }

    String status() {
        return lab.as(user, "ephio", "status", id).ok();
    }

    void assertPendingAndNotHeld() {
        assertThat(field("State")).as(this::describe).isEqualTo("PENDING");
        assertThat(field("PriorityLong")).as(this::describe).isNotEqualTo("0");
    }

    String describe() {
        return lab.as(user, "scontrol", "show", "job", id).out() + output();
    }
}
