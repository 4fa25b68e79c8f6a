package io.ephio.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ephio.placement.Flows;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FairShareTest {
    private static Flows.Flow flow(int nodes, long rate, Map<Integer, Double> shares) {
        return new Flows.Flow(nodes, rate, 0, shares);
    }

    @Test
    void whatOneFlowCannotUseGoesToTheOthers() {
        List<Flows.Flow> flows =
                List.of(flow(1, 1, Map.of(0, 1.0)), flow(2, 50, Map.of(0, 1.0, 1, 0.5)), flow(1, 50, Map.of(0, 1.0)));
        assertThat(FairShare.rates(new double[] {20, 3}, flows, new BitSet()))
                .containsExactly(new double[] {1, 3, 13}, within(1e-9));
    }

    @Test
    void guaranteesComeFirst() {
        List<Flows.Flow> flows = List.of(flow(1, 8, Map.of(0, 1.0)), flow(1, 8, Map.of(0, 1.0)));
        assertThat(FairShare.rates(new double[] {10}, flows, BitSet.valueOf(new long[] {1})))
                .containsExactly(new double[] {8, 2}, within(1e-9));
    }
}
