package io.ephio.lab;

import static io.ephio.lab.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What transfers carry, what they refuse, and what the user sees of them. */
@Execution(ExecutionMode.CONCURRENT)
class StagingIT {
    @RegisterExtension
    static final Lab lab = Lab.SLURM;

    private final Folder folder = Folder.of(lab, "user1");

    @Test
    void linksHolesAndOddNamesSurviveBothWays() {
        folder.run("""
                mkdir -p in/empty 'in/a b'
                cd in
                for name in -rf $'new\\nline' '$(touch x);' $'\\xff' 'a b/ü'; do echo "$name" >"./$name"; done
                ln -- -rf hard
                ln -s nowhere dangling
                truncate --size 256M sparse
                echo end >>sparse
                chmod 640 sparse
                touch --date 2001-02-03 hard
                """).ok();
        Job job = folder.submit("""
                #EPHIO shared size=32MiB
                #EPHIO stage-in from=in to=shared:tree
                #EPHIO stage-out from=shared:tree to=out
                true
                """);
        job.awaitTeardown("COMPLETED");
        folder.run("""
                list() { find "$1" -mindepth 1 -printf '%P %y %m %n %Ts %l\\n' | sort; }
                diff --recursive --no-dereference in out >&2
                diff <(list in) <(list out) >&2
                """).ok();
        assertThat(Long.parseLong(folder.run("stat --format %b out/sparse").ok()))
                .isLessThan(1000);
    }

    @Test
    void eachNodesScratchGetsTheInputAndKeepsItsOwnOutput() {
        folder.run("echo input >in").ok();
        Job job = folder.submit("""
                #EPHIO scratch size=16MiB
                #EPHIO stage-in from=in to=scratch:in
                #EPHIO stage-out from=scratch:out to=%x-%N
                srun sh -c 'cd $EPHIO_SCRATCH && echo $SLURMD_NODENAME $(cat in) >out'
                """, "--job-name=each", "--nodes=2", "--nodelist=cn06,cn11");
        job.awaitTeardown("COMPLETED");
        assertThat(folder.read("each-cn06 each-cn11").lines()).containsExactly("cn06 input", "cn11 input");
    }

    @Test
    void aJobThatOverfillsItsVolumeHurtsOnlyItself() {
        Job neighbour = Job.submitAs("user2", lab, Job.SCRATCH + Job.WAIT + Job.WRITE + Job.READ, "--nodelist=cn08");
        neighbour.awaitWaiting();
        Job glutton = folder.submit(Job.SCRATCH + """
                #EPHIO stage-out from=scratch:log to=log
                echo started >$EPHIO_SCRATCH/log
                dd if=/dev/zero of=$EPHIO_SCRATCH/zeros bs=1M count=100 conv=fsync || true
                """ + Job.WAIT + "exit 1\n", "--nodelist=cn08");
        glutton.awaitWaiting();
        assertThat(glutton.output()).contains("No space left on device");
        neighbour.finish();
        glutton.proceed();
        glutton.awaitTeardown("FAILED");
        assertThat(folder.read("log")).isEqualTo("started");
    }

    @Test
    void aJobThatIsKilledAtItsTimeLimitStillStagesOut() {
        Job job = folder.submit(Job.SCRATCH + """
                #EPHIO stage-out from=scratch:checkpoint to=checkpoint
                exec 3>$EPHIO_SCRATCH/checkpoint
                echo unflushed >&3
                sleep infinity
                """, "--time=1");
        job.awaitTeardown("TIMEOUT");
        assertThat(folder.read("checkpoint")).isEqualTo("unflushed");
    }

    @Test
    void pathsAreOnlyText() {
        folder.run("echo text >'./-a;$(touch ran)'; ln -s './-a;$(touch ran)' in")
                .ok();
        Job job = folder.submit("""
                #EPHIO scratch size=16MiB
                #EPHIO stage-in from=in to=scratch:-rf
                #EPHIO stage-out from=scratch:-rf to="-b;`touch ran`%x"
                true
                """, "--job-name=$(touch ran)");
        job.awaitTeardown("COMPLETED");
        assertThat(folder.read("'./-b;`touch ran`$(touch ran)'")).isEqualTo("text");
        assertThat(folder.run("ls").ok().lines()).hasSize(3);
    }

    private String srunRefusal(String from) {
        return folder.run("srun --ephio='scratch size=16MiB; stage-in from=" + from + " to=scratch:in' echo started")
                .refusal();
    }

    @Test
    void aPathReachesNothingThatItsUserCannot() {
        Folder others = Folder.of(lab, "user2");
        others.run("echo secret >file").ok();
        folder.run("ln -s " + others.path() + "/file link").ok();
        assertThat(srunRefusal("link")).contains("stage-in failed", "Permission denied");
        assertThat(srunRefusal("../../../etc/hostname")).contains("staging root");

        Job job = folder.submit("""
                #EPHIO scratch size=16MiB
                #EPHIO stage-out from=scratch:link/hostname to=out
                ln -s /etc $EPHIO_SCRATCH/link
                """);
        job.awaitTeardown("COMPLETED");
        assertThat(job.field("system_comment")).contains("stage-out failed");
        assertThat(folder.run("ls").ok()).isEqualTo("link");
        folder.run("ephio recover --discard " + job.id()).ok();
    }

    @Test
    void aMissingSourceCancelsTheJobAndIsNamed() {
        Job job = folder.submit(Job.SCRATCH + "#EPHIO stage-in from=missing to=scratch:in\necho started\n");
        String reason = folder.path() + "/missing: No such file or directory";
        assertThat(srunRefusal("missing")).contains(reason);
        job.awaitTeardown("CANCELLED");
        assertThat(job.describe()).contains(reason);
        assertThat(job.status()).contains(reason);
        assertThat(job.output()).isEmpty();
    }

    @Test
    void aStageInShowsItsProgressAndCanBeCancelled() {
        folder.run("head --bytes 3M /dev/zero >quick").ok();
        Folder.Cover hung = folder.hang("slow");
        Job job = folder.submit(Job.SCRATCH + """
                #EPHIO stage-in from=quick to=scratch:quick
                #EPHIO stage-in from=slow to=scratch:slow
                true
                """);
        String progress = "staging in: \\d+%, 3MiB of 3MiB";
        eventually(() -> assertThat(lab.exec("scontrol", "show", "bbstat").ok())
                .containsPattern("JobId=" + job.id() + " .*" + progress));
        folder.run("(ephio status --watch " + job.id() + " && echo ended) &>watch &")
                .ok();
        eventually(() -> assertThat(folder.read("watch")).containsPattern("\\[#+\\.*] " + progress));

        job.cancel();
        job.awaitTeardown("CANCELLED");
        eventually(() -> assertThat(folder.read("watch")).endsWith("ended"));
        hung.lift();
    }
}
