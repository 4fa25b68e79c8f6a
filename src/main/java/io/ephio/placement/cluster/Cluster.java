package io.ephio.placement.cluster;

import io.ephio.fabric.Fabric;
import io.ephio.fabric.Reach;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A site's fabrics and data nodes, in the order of its file.
 *
 * @param islandOf the island of each host that has one
 * @param stagingRoots the folders, on every data node, that transfers may reach
 */
public record Cluster(
        List<Fabric> fabrics, List<DataNode> dataNodes, Map<String, String> islandOf, List<String> stagingRoots) {
    public Cluster(List<Fabric> fabrics, List<DataNode> dataNodes, Map<String, String> islandOf) {
        this(fabrics, dataNodes, islandOf, List.of());
    }

    /** The hosts that no data node could serve, over any fabric that carries storage or locally. */
    public List<String> strandedHosts() {
        List<String> names = dataNodes.stream().map(DataNode::name).toList();
        List<Set<String>> served = new ArrayList<>(List.of(Set.copyOf(names)));
        served.add(dataNodes.stream()
                .map(DataNode::localTo)
                .distinct()
                .flatMap(Set::stream)
                .collect(Collectors.toSet()));
        fabrics.stream()
                .filter(Fabric::carriesStorage)
                .forEach(fabric -> served.add(new Reach(fabric).hostsThatReach(names)));
        return fabrics.stream()
                .flatMap(fabric -> fabric.hosts().stream())
                .filter(host -> served.stream().noneMatch(hosts -> hosts.contains(host)))
                .distinct()
                .toList();
    }
}
