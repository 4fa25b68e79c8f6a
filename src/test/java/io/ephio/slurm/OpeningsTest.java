package io.ephio.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import io.ephio.lease.Opening;
import io.ephio.slurm.rest.model.JobInfo;
import io.ephio.slurm.rest.model.Node;
import io.ephio.slurm.rest.model.Uint32NoValStruct;
import io.ephio.slurm.rest.model.Uint64NoValStruct;
import java.util.List;
import org.junit.jupiter.api.Test;

class OpeningsTest {
    private static final List<Node> NODES = List.of(
            node("plain", "IDLE"),
            node("half", "MIXED").allocCpus(4L).allocMemory(3000L).activeFeatures(List.of("fast")),
            node("gpus", "MIXED")
                    .allocCpus(1L)
                    .activeFeatures(List.of("fast", "big"))
                    .gres("gpu:a100:4(S:0,1),bandwidth:4G")
                    .gresUsed("gpu:a100:3(IDX:0,2-3)"),
            node("planned", "IDLE", "PLANNED"),
            node("drained", "IDLE", "DRAIN"),
            node("elsewhere", "IDLE").partitions(List.of("other")));

    private static Node node(String name, String... state) {
        return new Node()
                .name(name)
                .state(List.of(state))
                .partitions(List.of("all"))
                .effectiveCpus(8L)
                .realMemory(4000L);
    }

    private static JobInfo job() {
        return new JobInfo().partition("all");
    }

    private static Opening of(JobInfo job) {
        return Openings.of(job, false, NODES);
    }

    @Test
    void onlyNodesInServiceWithRoomAreFree() {
        assertThat(of(job()).obstacle()).isEmpty();
        assertThat(of(job()).partition()).contains("drained").doesNotContain("elsewhere");
        assertThat(of(job()).eligible()).containsExactly("plain", "half", "gpus", "planned");
        assertThat(of(job().cpus(new Uint32NoValStruct().number(5L))).free()).containsExactly("plain", "gpus");
        assertThat(of(job().memoryPerNode(new Uint64NoValStruct().number(2000L)))
                        .free())
                .containsExactly("plain", "gpus");
        assertThat(Openings.of(job(), true, NODES).free()).containsExactly("plain");
    }

    @Test
    void featuresAndGresNarrowThem() {
        assertThat(of(job().features("fast&big")).free()).containsExactly("gpus");
        assertThat(of(job().features("fast|big")).free()).containsExactly("half", "gpus");
        assertThat(of(job().tresPerNode("gres/gpu")).free()).containsExactly("gpus");
        assertThat(of(job().tresPerNode("gres/gpu:a100:2")).eligible()).containsExactly("gpus");
        assertThat(of(job().tresPerJob("gres/gpu=2")).free()).isEmpty();
        assertThat(of(job().tresPerNode("gres/gpu:h100")).eligible()).isEmpty();
    }

    @Test
    void whatCannotBeJudgedIsAnObstacle() {
        assertThat(List.of(
                        job().features("[fast*2&big]"),
                        job().features("fast&big|old"),
                        job().requiredNodes("plain"),
                        job().resvName("course"),
                        job().requiredSwitches(1L),
                        job().contiguous(true),
                        job().partition("all,other"),
                        job().maxNodes(new Uint32NoValStruct().number(4L)),
                        job().tresPerNode("gres/bandwidth:1G"),
                        job().tresPerSocket("gres/gpu:1")))
                .allMatch(job -> !of(job).obstacle().isEmpty());
    }
}
