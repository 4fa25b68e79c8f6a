package io.ephio.placement;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * Those of a job's nodes that stand in one position, and so are interchangeable.
 *
 * @param number the position's number in the network; negative before the nodes are known
 */
record Cohort(int number, Position position, List<String> nodes, List<Network.Host> hosts) {

    /** Leaves out nodes that the network does not have. */
    static List<Cohort> of(Network network, List<String> nodes) {
        var cohorts = new LinkedHashMap<Integer, Cohort>();
        for (String node : nodes) {
            Network.Host host = network.hosts().get(node);
            if (host != null) {
                Cohort cohort = cohorts.computeIfAbsent(
                        host.position(),
                        number -> new Cohort(
                                number, network.positions().get(number), new ArrayList<>(), new ArrayList<>()));
                cohort.nodes().add(node);
                cohort.hosts().add(host);
            }
        }
        return List.copyOf(cohorts.values());
    }

    static Cohort anywhere(int nodes) {
        return new Cohort(-1, Position.ANYWHERE, Collections.nCopies(nodes, ""), List.of());
    }

    boolean isKnown() {
        return number >= 0;
    }
}
