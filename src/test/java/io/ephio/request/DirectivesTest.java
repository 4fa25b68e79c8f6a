package io.ephio.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ephio.input.BadInput;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class DirectivesTest {
    private static final Service SCRATCH = Service.scratch("scratch", 1 << 30, 0);

    private final List<String> warnings = new ArrayList<>();

    private Request script(String afterShebang) {
        return Directives.ofScript("job.sh", "#!/bin/sh\n" + afterShebang, warnings::add);
    }

    @Test
    void readsEveryVerbAndKey() {
        Request request = script(Cases.EVERYTHING);
        assertThat(request.services())
                .containsExactly(
                        Service.scratch("scratch", 500_000_000_000L, 2_000_000_000L),
                        new Service(
                                ServiceKind.SHARED,
                                "shared",
                                4L << 40,
                                10_000_000_000L,
                                "premium",
                                Hint.SMALL_FILES,
                                null,
                                null,
                                null),
                        new Service(ServiceKind.DATASET, "train-set", 0, 0, null, null, "~/my images", null, null),
                        new Service(
                                ServiceKind.WORKSPACE, "run42", 0, 0, null, null, null, Duration.ofDays(7), "lab.x"));
        assertThat(request.transfers())
                .containsExactly(
                        new Transfer(Direction.IN, "shared", "input", "/proj/a#1"),
                        new Transfer(Direction.OUT, "scratch", "", "$HOME/é;/%j/%N"));
        assertThat(request.services().get(2).variable()).isEqualTo("EPHIO_TRAIN_SET");
        assertThat(warnings).isEmpty();
        assertThat(Directives.ofText(Cases.EVERYTHING)).isEqualTo(request);
    }

    @ParameterizedTest
    @FieldSource("io.ephio.request.Cases#REFUSED")
    void refusesWithTheCause(Cases.Refused refused) {
        assertThatThrownBy(() -> Directives.ofText(refused.text()))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(refused.message());
    }

    @Test
    void takesAsMuchAsItsLimits() {
        Request request = Directives.ofText(Cases.services(16) + "#EPHIO stage-in from=a to=s0;".repeat(64));
        assertThat(request.services()).hasSize(16);
        assertThat(request.transfers()).hasSize(64);
    }

    @Test
    void givesAllProblemsInTheOrderOfTheirLines() {
        assertThatThrownBy(() -> script("""
                        #EPHIO stage-in from=$DATA to=scratch:

                        #EPHIO scratch size=5 bw=0GB/s
                        """))
                .isInstanceOfSatisfying(
                        BadInput.class,
                        bad -> assertThat(bad.problems())
                                .satisfiesExactly(
                                        first -> assertThat(first).startsWith("job.sh:2: stage-in from: '$DATA'"),
                                        second -> assertThat(second).startsWith("job.sh:4: scratch size: '5'"),
                                        third -> assertThat(third).startsWith("job.sh:4: scratch bw: '0GB/s'")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\n#SBATCH -N1\n\n# ephio makes this fast\n##EPHIO shared size=1G\n#EPHIO\tscratch size=1G",
                "#EPHIO scratch \\\n\n#EPHIO    si\\\n#EPHIOze=1G\n",
                "#SBATCH --bb=old\n  # note\n#SBATCH -N1 --bb '#EPHIO scratch size=1G' # --bb=no\ntrue\n#SBATCH --bb=late\n"
            })
    void picksTheLinesThatSlurmPicks(String text) {
        assertThat(script(text).services()).containsExactly(SCRATCH);
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "true\n#EPHIO shared size=1G",
                " \n#EPHIO shared size=1G",
                "  # note\n#EPHIO shared size=1G",
                "#\n# EPHIO shared size=1G",
                "#\n#ephio shared size=1G",
                "#\n#EPHOI shared size=1G",
                "#\n\u00a0#EPHIO shared size=1G",
                "#\n#\r#EPHIO shared size=1G",
                "#\n  #EPHIO shared size=1G"
            })
    void warnsOfWhatSlurmIgnores(String text) {
        assertThat(script("#EPHIO scratch size=1G\n" + text).services()).containsExactly(SCRATCH);
        assertThat(warnings).singleElement().asString().startsWith("job.sh:4: warning: Slurm ignores");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"#EPHIO scratch size=1G \\\n#   bw=1GB/s", "#EPHIO scratch size=1G # a \\\n#EPHIO bw=1GB/s"})
    void warnsOfAContinuationThatIsLost(String text) {
        assertThat(script(text).services()).containsExactly(SCRATCH);
        assertThat(warnings).singleElement().asString().startsWith("job.sh:2: warning:");
    }

    @Test
    void aFlagWithoutThePrefixHidesEveryDirective() {
        assertThat(script("#SBATCH --bb='scratch size=1G'\n#EPHIO shared size=1G")
                        .services())
                .isEmpty();
        assertThat(warnings).hasSize(2);
    }

    @Test
    void everyEphioFlagAddsToBbAndTheDirectives() {
        Request request = script("""
                #EPHIO scratch name=d size=1G
                #SBATCH --bb="#EPHIO scratch name=c size=1G" --ephio='scratch name=a size=1G' # --ephio=no
                #SBATCH --comment=' --ephio=no' --ephio scratch\\ name=b\\ size=1G
                """);
        assertThat(request.services()).map(Service::name).containsExactly("a", "b", "c", "d");
        assertThat(warnings).isEmpty();
        assertThatThrownBy(() -> script("#\n#SBATCH --ephio='scratch size=1'")).hasMessageContaining("job.sh:3: ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\uFEFF#!/bin/sh\n", "", "\n#!/bin/sh\n"})
    void readsAScriptWithABadStartAndSaysThatSbatchDoesNot(String start) {
        assertThat(Directives.ofScript("job.sh", start + "#EPHIO scratch size=1G", warnings::add)
                        .services())
                .containsExactly(SCRATCH);
        assertThat(warnings).singleElement().asString().startsWith("job.sh:1: warning: sbatch refuses");
    }

    @Test
    void readsDosLineBreaksAndSaysThatSbatchDoesNot() {
        assertThat(script("\r\n#EPHIO scratch \\\r\n#EPHIO size=1G\r\n").services())
                .containsExactly(SCRATCH);
        assertThat(warnings).singleElement().asString().startsWith("job.sh:2: warning: sbatch refuses");
    }
}
