package io.ephio.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import io.ephio.lease.Scheduler.Progress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobTextsTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "a=1", "a=1|b=2", "(a=1|b=2)", "(a=1)|(b=2)", "free text"})
    void theMarkComesAndGoesWithoutHarmToTheUsersText(String own) {
        String marked = JobTexts.marked(own);
        assertThat(marked).contains(own).endsWith("ephio=1").isEqualTo(JobTexts.marked(marked));
        assertThat(JobTexts.unmarked(marked)).isEqualTo(own);
    }

    @Test
    void aCommentReplacesOursAndKeepsTheSites() {
        assertThat(JobTexts.comment("ephio: waiting", "admitted")).isEqualTo("ephio: admitted");
        assertThat(JobTexts.comment(JobTexts.comment("billing=7", "a | b"), "c"))
                .isEqualTo("billing=7 | ephio: c");
    }

    @Test
    void aStateThatWeDoNotKnowEndsNoLease() {
        assertThat(SlurmJobs.progressOf(List.of("SOMETHING_NEW"))).isEqualTo(Progress.RUNNING);
        assertThat(SlurmJobs.progressOf(List.of())).isEqualTo(Progress.RUNNING);
        assertThat(SlurmJobs.progressOf(List.of("PENDING", "COMPLETING"))).isEqualTo(Progress.COMPLETING);
        assertThat(SlurmJobs.progressOf(List.of("TIMEOUT", "STAGE_OUT"))).isEqualTo(Progress.FINISHED);
    }
}
