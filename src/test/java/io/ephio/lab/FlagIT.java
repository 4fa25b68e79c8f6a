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

/** The SPANK plugin, job_submit.lua, and what srun and salloc are told. */
@Execution(ExecutionMode.CONCURRENT)
class FlagIT {
    @RegisterExtension
    static final Lab lab = Lab.SLURM;

    private static final String SMALL = "scratch size=16MiB";
    private static final String FLAG = "--ephio=" + SMALL;

    @ParameterizedTest
    @ValueSource(strings = {"sbatch", "srun", "salloc"})
    void helpShowsTheFlag(String command) {
        assertThat(lab.exec(command, "--help").ok()).contains("--ephio=REQUEST");
    }

    @Test
    void flagsAndDirectivesAddUpAndAreNotInherited() {
        Job job = Job.submit(
                lab,
                """
                #SBATCH --ephio='%1$s name=a'
                #EPHIO %1$s name=b
                srun --ephio='%1$s name=step' sh -c 'ls "$EPHIO_A/.."' | xargs
                child=$(sbatch --parsable --hold --wrap=true)
                scontrol show job "$child"
                scancel "$child"
                """.formatted(SMALL),
                FLAG + " name=c; " + SMALL + " name=d",
                FLAG + " name=e",
                "--bb=#EPHIO " + SMALL + " name=f");
        job.awaitState("COMPLETED");
        assertThat(job.output())
                .contains("a b c d e f\n", "adds none here", "JobHeldUser")
                .doesNotContain("BurstBuffer");
    }

    @ParameterizedTest
    @ValueSource(strings = {"srun", "salloc"})
    void anInteractiveJobGetsWhatItsFlagAsks(String command) {
        String step = command.equals("salloc") ? "srun " : "";
        Outcome outcome = lab.exec(command, FLAG, "sh", "-c", step + "findmnt -no FSTYPE \"$EPHIO_SCRATCH\"");
        assertThat(outcome.ok()).isEqualTo("ext4");
        assertThat(outcome.err()).doesNotContain("cannot tell", "adds none");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            true                                          | --ephio=scratch size=5%s    | '5%s' has an unknown unit
            true                                          | --ephio=                    | asks for nothing
            true                                          | --bb=scratch size=1G        | --bb='#EPHIO scratch size=1G'
            "#EPHIO scratch size=1G~true"                 | --bb=other                  | remove that line
            "true~#EPHIO scratch size=1G"                 | --hold                      | line 3 of the script
            "#ephio scratch size=1G~true"                 | --hold                      | in capitals
            "#SBATCH hetjob~#EPHIO scratch size=1G~true"  | --hold                      | heterogeneous
            "#SBATCH hetjob~#SBATCH -n1~true"             | --ephio=scratch size=1G     | heterogeneous
            """)
    void sbatchRefusesWithTheReason(String lines, String option, String reason) {
        assertThat(Job.sbatch(lab, "user1", lines.replace('~', '\n') + "\n", option)
                        .refusal())
                .contains(reason);
    }

    @Test
    void srunRefusesARequestInALaterComponent() {
        assertThat(lab.exec("srun", "-n1", ":", "--bb=#EPHIO " + SMALL, "true").refusal())
                .contains("heterogeneous");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cat <<END\n#EPHIO scratch size=1G\nEND\n",
                "##EPHIO scratch size=1G\n# EPHIO scratch size=1G\ntrue\n",
                "#SBATCH -n1\n#SBATCH hetjob\n#SBATCH -n1\ntrue\n"
            })
    void aJobThatAsksNothingIsLeftAlone(String script) {
        Job job = Job.submit(lab, script, "--hold");
        assertThat(job.describe()).contains("JobHeldUser").doesNotContain("BurstBuffer");
        job.cancel();
    }

    @Test
    void theOwnerChangesExtraButKeepsTheMark() {
        Job job = Job.submit(lab, Job.WAIT, FLAG);
        job.awaitWaiting();
        update(job, "Extra=a=1|b=2").ok();
        assertThat(job.describe()).contains("Extra=(a=1|b=2)&ephio=1");
        update(job, "Extra=").ok();
        assertThat(job.describe()).contains("Extra=ephio=1");
        job.finish();
    }

    @Test
    void theOwnerCannotAddTheMark() {
        Job job = Job.submit(lab, "true\n", "--hold");
        update(job, "Extra=a=1").ok();
        assertThat(update(job, "Extra=ephio=1").refusal()).contains("leave it out");
        assertThat(job.describe()).contains("Extra=a=1").doesNotContain("ephio=1");
        job.cancel();
    }

    /** The job grows after the check at submission, so only the server can refuse it. */
    @ParameterizedTest
    @ValueSource(strings = {"srun", "salloc"})
    void aWaitingUserSeesWhyTheServerRefuses(String command) {
        String name = "refused-" + command;
        lab.exec("sh", "-c", "$0 --hold -J $1 --ephio='scratch size=2GB' true >$1 2>&1 &", command, name)
                .ok();
        String[] find = {"squeue", "--noheader", "--name=" + name, "--format=%i"};
        eventually(() -> assertThat(lab.exec(find).ok()).isNotEmpty());
        Job job = new Job(lab, "user1", lab.exec(find).ok());
        update(job, "NumNodes=12-12").ok();
        job.scontrol("release");
        job.awaitState("CANCELLED");
        eventually(() -> assertThat(lab.exec("cat", name).ok()).contains("ephio: refused", "can never fit"));
    }

    private static Outcome update(Job job, String change) {
        return lab.exec("scontrol", "update", "job", job.id(), change);
    }
}
