package io.ephio.lab;

import static io.ephio.lab.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A job never starts without its mounts, and a node is never blamed for them. */
@Execution(ExecutionMode.CONCURRENT)
class MountFailureIT {
    @RegisterExtension
    static final Lab lab = Lab.SLURM;

    private static final String SCRIPT = Job.SCRATCH + "echo started\n" + Job.WRITE;

    /** Only the second node fails, so the first, which would run the script, has its mount. */
    private static Job submitWithABrokenNode(String requeue) {
        Job job = Job.submit(lab, SCRIPT, "--hold", "--nodes=2", "--nodelist=cn03,cn07", requeue);
        breakMountPoint(job);
        return job;
    }

    private static void breakMountPoint(Job held) {
        lab.on("cn07", "mount", "--mkdir", "--read-only", "-t", "tmpfs", "broken", "/mnt/ephio/" + held.id())
                .ok();
        held.scontrol("release");
    }

    private static void mend(Job job) {
        lab.script("cn07", "umount $1; rmdir $1", "/mnt/ephio/" + job.id()).ok();
    }

    private static void awaitReason(Job job) {
        eventually(() -> assertThat(job.field("admin_comment")).contains("cn07", "Read-only file system"));
    }

    private static void assertCancelledUnstarted(Job job) {
        job.awaitState("CANCELLED");
        awaitReason(job);
        assertThat(job.output()).doesNotContain("started");
        mend(job);
        Footprint.awaitNoMounts(job);
        lab.assertNoNodeDrained();
    }

    @Test
    void aPassingFailureRequeuesTheJobWithItsReason() {
        Job job = submitWithABrokenNode("--requeue");
        awaitReason(job);
        job.awaitState("PENDING");
        assertThat(job.output()).doesNotContain("started");
        mend(job);
        job.awaitState("COMPLETED");
        assertThat(job.output()).containsOnlyOnce("started");
        assertThat(Integer.parseInt(job.field("RestartCnt"))).isPositive();
        Footprint.awaitNoMounts(job);
        lab.assertNoNodeDrained();
    }

    @Test
    void aLastingFailureCancelsTheJobAfterAFewTries() {
        Job job = submitWithABrokenNode("--requeue");
        assertCancelledUnstarted(job);
        assertThat(Integer.parseInt(job.field("RestartCnt"))).isBetween(1, 5);
    }

    @Test
    void aJobThatForbidsRequeuingIsCancelled() {
        Job job = submitWithABrokenNode("--no-requeue");
        assertCancelledUnstarted(job);
        assertThat(job.field("RestartCnt")).isEqualTo("0");
    }

    @Test
    void srunIsCancelled() {
        lab.exec("sh", "-c", """
                srun --hold --job-name=unmountable --nodes=2 --nodelist=cn03,cn07 --output=slurm-%j.out \
                    --bb='#EPHIO scratch size=64MiB' echo started >/dev/null 2>&1 &
                """).ok();
        String[] find = {"squeue", "--noheader", "--name=unmountable", "--format=%i"};
        eventually(() -> assertThat(lab.exec(find).ok()).isNotEmpty());
        Job job = new Job(lab, "user1", lab.exec(find).ok());
        breakMountPoint(job);
        assertCancelledUnstarted(job);
    }
}
