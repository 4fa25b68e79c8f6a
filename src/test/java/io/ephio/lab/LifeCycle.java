package io.ephio.lab;

import static io.ephio.lab.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What holds in both labs: however a job ends, nothing of it is left, on any node or for the next tenant. */
abstract class LifeCycle {
    private final Lab lab;
    private final String twoLeaves;

    /** The two nodes are cn01, beside dn1, and one beside dn2. */
    LifeCycle(Lab lab, String secondNode) {
        this.lab = lab;
        this.twoLeaves = "--nodelist=cn01," + secondNode;
    }

    /** Checks a running job's traces, which also shows that the test would see them if they stayed. */
    abstract void assertAttached(Footprint footprint);

    private Footprint start(String script) {
        Job job = Job.submit(lab, script, "--nodes=2", twoLeaves);
        job.awaitWaiting();
        Footprint footprint = Footprint.of(job);
        assertAttached(footprint);
        return footprint;
    }

    @Test
    void successLeavesNothing() {
        Footprint footprint = start(Job.KEEP_DATA);
        footprint.job().finish();
        footprint.awaitGone();
    }

    @Test
    void failureLeavesNothing() {
        Footprint footprint = start(Job.KEEP_DATA + "exit 3\n");
        footprint.job().proceed();
        footprint.job().awaitState("FAILED");
        footprint.awaitGone();
    }

    @Test
    void scancelWithOpenFilesLeavesNothing() {
        Footprint footprint = start(Job.SCRATCH + Job.WRITE + "cd $EPHIO_SCRATCH; exec 3>>data\n" + Job.WAIT);
        footprint.job().cancel();
        footprint.job().awaitState("CANCELLED");
        footprint.awaitGone();
    }

    @Test
    void aTimeLimitLeavesNothing() {
        Footprint footprint = start(Job.KEEP_DATA);
        lab.exec("scontrol", "update", "JobId=" + footprint.job().id(), "TimeLimit=1")
                .ok();
        footprint.job().awaitState("TIMEOUT");
        footprint.awaitGone();
    }

    @Test
    void aRequeuedJobGetsNewEmptyVolumes() {
        Footprint first = start(Job.KEEP_DATA);
        Job job = first.job();
        job.scontrol("requeue");
        job.awaitWaiting(1);

        Footprint second = Footprint.of(job);
        assertAttached(second);
        assertThat(second.uuids()).doesNotContainAnyElementsOf(first.uuids());
        eventually(() -> assertThat(lab.traces().toString()).doesNotContain(first.uuids()));
        job.finish();
        second.awaitGone();
    }

    @Test
    void aSecondTenantReadsOnlyZeros() {
        String request = "#EPHIO scratch size=32MiB\n";
        String fill = "yes first-tenant | dd of=$EPHIO_SCRATCH/data bs=1M count=20 iflag=fullblock conv=fsync\n";
        Job first = Job.submit(lab, request + fill + Job.WAIT, "--nodelist=cn01");
        first.awaitWaiting();
        Footprint old = Footprint.of(first);
        assertThat(holdsTheFirstTenantsData(old)).isTrue();
        first.finish();
        old.awaitGone();

        Job second = Job.submitAs("user2", lab, request + Job.WAIT, "--nodelist=cn01");
        second.awaitWaiting();
        Footprint fresh = Footprint.of(second);
        fresh.assertServes("dn1", "cn01");
        assertThat(holdsTheFirstTenantsData(fresh)).isFalse();
        String zerosInFreeBlocks =
                lab.script("cn01", """
                size=$(stat --file-system --format=%S "$2") total=0
                skip=16384 # The first free blocks are those of this file system's own lost+found, which was removed.
                for range in $(dumpe2fs "$1" | sed -n 's/^  Free blocks: //p' | tr -d ,); do
                    bytes=$(((${range#*-} - ${range%-*} + 1) * size - skip))
                    cmp --bytes=$bytes --ignore-initial=$((${range%-*} * size + skip)):0 "$1" /dev/zero
                    total=$((total + bytes)) skip=0
                done
                echo $total
                """, fresh.device("cn01"), second.scratch()).ok();
        assertThat(Long.parseLong(zerosInFreeBlocks)).isGreaterThan(20L << 20);
        second.finish();
        fresh.awaitGone();
    }

    private boolean holdsTheFirstTenantsData(Footprint footprint) {
        Outcome search = lab.on("cn01", "grep", "-qF", "first-tenant", footprint.device("cn01"));
        assertThat(search.err()).isEmpty();
        return search.status() == 0;
    }

    @Test
    void anotherUserOfTheNodeCanReadNeitherMountNorDevice() {
        Footprint footprint = start(Job.KEEP_DATA);
        Job job = footprint.job();
        String neighbour = lab.as(
                        "user2", "srun", "--nodelist=cn01", "cat", job.scratch() + "/data", footprint.device("cn01"))
                .refusal();
        assertThat(neighbour).contains("/data: Permission denied", footprint.device("cn01") + ": Permission denied");
        assertThat(lab.on("cn01", "stat", "--format=%U %a", job.scratch()).ok()).isEqualTo("user1 700");
        assertThat(lab.on("cn01", "findmnt", "-no", "OPTIONS", job.scratch()).ok())
                .contains("nosuid", "nodev");
        job.finish();
        footprint.awaitGone();
    }
}
