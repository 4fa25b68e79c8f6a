package io.ephio.fabric;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jgrapht.GraphPath;
import org.jgrapht.alg.shortestpath.BFSShortestPath;
import org.jgrapht.alg.util.UnionFind;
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
        var usable = new MaskSubgraph<>(
                fabric.storageGraph(),
                end -> !fabric.isSwitch(end) && !end.equals(from) && !end.equals(to),
                cable -> false);
        GraphPath<String, Cable> path = BFSShortestPath.findPathBetween(usable, from, to);
        return Optional.ofNullable(path).map(GraphPath::getVertexList);
    }

    /** The hosts that have a path to at least one of the targets. */
    public Set<String> hostsThatReach(Collection<String> targets) {
        UnionFind<String> joined = joinedSwitches();
        Set<String> parts = targets.stream()
                .filter(fabric.hosts()::contains)
                .flatMap(fabric::neighbours)
                .map(joined::find)
                .collect(Collectors.toSet());
        return fabric.switches().stream()
                .filter(name -> parts.contains(joined.find(name)))
                .flatMap(fabric::neighbours)
                .filter(end -> !fabric.isSwitch(end))
                .collect(Collectors.toSet());
    }

    /** The switches, in groups with no path from one to another. */
    public Collection<List<String>> parts() {
        return fabric.switches().stream()
                .collect(Collectors.groupingBy(joinedSwitches()::find, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    private UnionFind<String> joinedSwitches() {
        var joined = new UnionFind<>(fabric.switches());
        fabric.storageGraph().edgeSet().stream()
                .filter(fabric::isTrunk)
                .forEach(trunk -> joined.union(trunk.from(), trunk.to()));
        return joined;
    }
}
