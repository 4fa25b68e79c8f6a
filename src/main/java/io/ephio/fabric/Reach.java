package io.ephio.fabric;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jgrapht.Graph;
import org.jgrapht.GraphPath;
import org.jgrapht.Graphs;
import org.jgrapht.alg.connectivity.ConnectivityInspector;
import org.jgrapht.alg.shortestpath.BFSShortestPath;
import org.jgrapht.graph.MaskSubgraph;

/** Where a fabric's own traffic can go. Hosts never forward, and RoCE v1 stays in its layer-2 domain. */
public final class Reach {
    private final Fabric fabric;

    public Reach(Fabric fabric) {
        this.fabric = fabric;
    }

    /** One of the shortest paths, with both its ends. */
    public Optional<List<String>> path(String from, String to) {
        if (!fabric.graph().containsVertex(from) || !fabric.graph().containsVertex(to)) {
            return Optional.empty();
        }
        GraphPath<String, Cable> path = BFSShortestPath.findPathBetween(switchesAnd(List.of(from, to)), from, to);
        return Optional.ofNullable(path).map(GraphPath::getVertexList);
    }

    /** The hosts that have a path to at least one of the targets. */
    public Set<String> hostsThatReach(Collection<String> targets) {
        Set<String> entrances = new HashSet<>();
        targets.stream()
                .filter(fabric.hosts()::contains)
                .flatMap(fabric::neighbours)
                .forEach(entrances::add);
        Set<String> hosts = new HashSet<>();
        for (Set<String> part : parts()) {
            if (part.stream().anyMatch(entrances::contains)) {
                part.forEach(member -> hosts.addAll(Graphs.neighborListOf(fabric.graph(), member)));
            }
        }
        hosts.removeIf(fabric::isSwitch);
        return hosts;
    }

    /** The switches, in groups with no path from one to another. */
    public List<Set<String>> parts() {
        return new ConnectivityInspector<>(switchesAnd(List.of())).connectedSets();
    }

    private Graph<String, Cable> switchesAnd(List<String> hosts) {
        return new MaskSubgraph<>(
                fabric.storageGraph(), end -> !fabric.isSwitch(end) && !hosts.contains(end), cable -> false);
    }
}
