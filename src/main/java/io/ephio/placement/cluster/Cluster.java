package io.ephio.placement.cluster;

import io.ephio.fabric.Fabric;
import java.util.List;
import java.util.Map;

/**
 * A site's fabrics and data nodes, in the order of its file.
 *
 * @param islandOf the island of each host that has one
 */
public record Cluster(List<Fabric> fabrics, List<DataNode> dataNodes, Map<String, String> islandOf) {}
