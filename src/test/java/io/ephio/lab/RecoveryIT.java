package io.ephio.lab;

import static io.ephio.lab.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A result that cannot be staged out is kept until its owner acts. */
@Execution(ExecutionMode.CONCURRENT)
class RecoveryIT {
    @RegisterExtension
    static final Lab lab = Lab.SLURM;

    private static final String WRITE_RESULT = """
            #EPHIO stage-out from=scratch: to=out
            cp /usr/bin/bash $EPHIO_SCRATCH/result
            """;

    /** A user runs four transfers at once on a data node, so those that hang here are not the other tests' user's. */
    private final Folder folder = Folder.of(lab, "user2");

    private Footprint runToItsEnd(String request) {
        Job job = folder.submit(Job.SCRATCH + request + Job.WAIT);
        job.awaitWaiting();
        Footprint footprint = Footprint.of(job);
        job.proceed();
        return footprint;
    }

    private Outcome recover(Job job, String options) {
        return folder.run("ephio recover " + job.id() + " " + options);
    }

    private void assertArrived(String file) {
        folder.run("cmp /usr/bin/bash " + file).ok();
    }

    private static void assertKept(Job job, String reason) {
        job.awaitTeardown("COMPLETED");
        assertThat(List.of(job.status(), job.describe()))
                .allSatisfy(told -> assertThat(told).contains(reason, "kept on dn", "ephio recover " + job.id()));
    }

    private static void awaitStagingOut(Job job) {
        eventually(() -> assertThat(
                        lab.as(job.user(), "scontrol", "show", "bbstat").ok())
                .contains("JobId=" + job.id() + " User=user2 Phase=staging-out"));
    }

    @Test
    void aFullDestinationIsTriedAgain() {
        Folder.Cover full = folder.fill("out");
        Footprint footprint = runToItsEnd(WRITE_RESULT);
        Job job = footprint.job();
        assertKept(job, "No space left on device");
        assertThat(recover(job, "").refusal()).contains("No space left on device");
        assertThat(lab.exec("ephio", "recover", job.id(), "--discard").refusal())
                .contains("no kept data");

        full.lift();
        assertThat(recover(job, "").ok()).contains("staged out and verified");
        assertArrived("out/result");
        footprint.awaitGone();
    }

    @Test
    void aRootThatIsNotMountedGetsNothingAndTheResultGoesElsewhere() {
        lab.onDataNodes("install -d -m 777 /archive");
        Footprint footprint = runToItsEnd(WRITE_RESULT.replace("to=out", "to=/archive/out"));
        assertKept(footprint.job(), "/archive is not mounted");
        lab.onDataNodes("rmdir /archive");

        recover(footprint.job(), "--to elsewhere").ok();
        assertArrived("elsewhere/scratch/result");
        footprint.awaitGone();
    }

    @Test
    void aHangingStageOutIsAbandonedAndDiscarded() {
        Folder.Cover hung = folder.hang("out");
        Footprint footprint = runToItsEnd(WRITE_RESULT);
        Job job = footprint.job();
        awaitStagingOut(job);
        folder.run("scancel --hurry " + job.id()).ok();
        job.awaitTeardown("COMPLETED");
        eventually(() -> assertThat(job.status()).contains("the stage-out was stopped", "kept on dn"));

        recover(job, "--discard").ok();
        footprint.awaitGone();
        hung.lift();
    }

    @Test
    void aJobThatIsRequeuedDuringStageOutHasItsInputAgain() {
        folder.run("echo input >in").ok();
        Folder.Cover hung = folder.hang("out");
        Footprint first = runToItsEnd("""
                #EPHIO stage-in from=in to=scratch:in
                #EPHIO stage-out from=scratch:results to=out
                mkdir $EPHIO_SCRATCH/results
                mv $EPHIO_SCRATCH/in $EPHIO_SCRATCH/results/run${SLURM_RESTART_COUNT:-0}
                """);
        Job job = first.job();
        awaitStagingOut(job);
        job.scontrol("requeue");
        job.awaitState("PENDING");
        hung.lift();
        recover(job, "").ok();

        job.awaitWaiting(1);
        eventually(() -> assertThat(lab.traces().toString()).doesNotContain(first.uuids()));
        job.proceed();
        job.awaitTeardown("COMPLETED");
        assertThat(folder.read("out/run0 out/run1").lines()).containsExactly("input", "input");
    }
}
