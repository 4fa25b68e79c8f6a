package io.ephio.lab;

import static io.ephio.lab.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways to ask for a volume, and what the user gets back. */
@Execution(ExecutionMode.CONCURRENT)
class SubmissionIT {
    @RegisterExtension
    static final Lab lab = Lab.SLURM;

    private static final String REQUEST = "--bb=#EPHIO scratch size=64MiB";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            scratch size=500          | 500GB
            scratch size=1GB bw=2gb/s | bits
            scratch sise=1GB          | size
            scrach size=1GB           | scratch
            """)
    void aBadRequestFailsAtSbatchWithItsCause(String request, String cause) {
        assertThat(Job.sbatch(lab, "user1", "#EPHIO " + request + "\ntrue\n").refusal())
                .contains(cause);
    }

    @ParameterizedTest
    @CsvSource({"2TB, 1, 4.29GB", "2GB, 12, 1.07GB"})
    void aRequestThatCanNeverFitIsRefusedWithWhatWould(String size, int nodes, String largest) {
        assertThat(Job.sbatch(lab, "user1", "#EPHIO scratch size=" + size + "\ntrue\n", "--nodes=" + nodes)
                        .refusal())
                .contains(size, "can never fit", "size=" + largest);
        Job.submit(lab, "#EPHIO scratch size=" + largest + "\ntrue\n", "--nodes=" + nodes, "--hold")
                .cancel();
    }

    @Test
    void eachOfTwelveNodesGetsItsVolumeFromItsOwnLeaf() {
        Job job = Job.submit(lab, Job.KEEP_DATA, "--nodes=12");
        job.awaitWaiting();
        Footprint footprint = Footprint.of(job);
        assertThat(footprint.uuids()).hasSize(12);
        for (int node = 1; node <= 12; node++) {
            footprint.assertServes("dn" + (node + 3) / 4, "cn%02d".formatted(node));
        }
        assertThat(lab.exec("ephio", "explain", job.id()).ok()).contains("dn1", "dn2", "dn3");
        job.finish();
        footprint.awaitGone();
    }

    @Test
    void namedServicesGetAVariableAndAVolumeEach() {
        Job job = Job.submit(lab, """
                #EPHIO scratch name=small size=32MiB
                #EPHIO scratch name=check-points size=128MiB
                findmnt --noheadings --output TARGET "$EPHIO_SMALL"
                findmnt --noheadings --output TARGET "$EPHIO_CHECK_POINTS"
                fallocate --length 100MiB "$EPHIO_CHECK_POINTS/file"
                fallocate --length 100MiB "$EPHIO_SMALL/file" || true
                """);
        job.awaitState("COMPLETED");
        assertThat(job.output())
                .contains("/" + job.id() + "/small\n", "/" + job.id() + "/check-points\n", "No space left");
    }

    @Test
    void theBbOptionAsksLikeADirective() {
        Job job = Job.submit(lab, Job.WRITE + Job.READ, REQUEST, "--nodes=2");
        job.awaitState("COMPLETED");
        Footprint.awaitNoMounts(job);
    }

    @ParameterizedTest
    @ValueSource(strings = {"srun", "salloc"})
    void anInteractiveJobFindsItsVolumes(String command) {
        String step = command.equals("salloc") ? "srun " : "";
        String check = "findmnt --noheadings --output FSTYPE /mnt/ephio/$SLURM_JOB_ID/scratch";
        assertThat(lab.exec(command, REQUEST, "--nodes=2", "sh", "-c", step + check)
                        .ok()
                        .lines())
                .containsExactly("ext4", "ext4");
    }

    @Test
    void eachTaskOfAnArrayHasItsOwnVolume() {
        String script = Job.SCRATCH + Job.WRITE + "echo $EPHIO_SCRATCH\n";
        Job array = Job.submit(lab, script, "--array=0-3", "--nodelist=cn09", "--output=slurm-%A.out");
        array.awaitState("COMPLETED");
        assertThat(array.output().lines())
                .hasSize(4)
                .doesNotHaveDuplicates()
                .allMatch(path -> path.matches("/mnt/ephio/\\d+/scratch"));
        eventually(() -> assertThat(lab.traces("cn09").toString())
                .doesNotContain(array.output().lines().toList()));
    }

    @Test
    void theUsersOwnExtraTextSurvives() {
        String text = "sample=\"a b\" $(id) 100%";
        Job job = Job.submit(lab, Job.KEEP_DATA, "--extra=" + text);
        job.awaitWaiting();
        assertThat(job.describe()).contains("Extra=" + text);
        job.finish();
    }

    @Test
    void adminCommentTellsWhereTheVolumeIs() {
        Job job = Job.submit(lab, Job.KEEP_DATA, "--nodelist=cn10");
        job.awaitWaiting();
        eventually(() -> assertThat(job.field("admin_comment")).contains("ephio", "dn3"));
        job.finish();
    }

    @Test
    void theSitesOwnHooksStillRun() {
        Job job = Job.submit(lab, Job.SCRATCH + Job.WRITE, "--nodelist=cn11");
        job.awaitState("COMPLETED");
        assertThat(lab.run("logs", "cn11", "site-hook").ok().lines())
                .contains("prolog_slurmd " + job.id(), "epilog_slurmd " + job.id());
    }
}
