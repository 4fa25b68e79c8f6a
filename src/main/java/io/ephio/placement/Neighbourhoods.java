package io.ephio.placement;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Which data nodes are near each position, and which compute nodes each data node is the nearest to. */
final class Neighbourhoods {
    /** The compute nodes of a position, and the part of their I/O that would fall to one of their nearest. */
    record Neighbours(int position, int nodes, double share) {}

    private static final int NEAREST_KEPT = 32;

    private final int[][] nearest;
    private final List<List<Neighbours>> byDataNode;
    private final int[] nodes;
    private final int computeNodes;
    private final double[] supply;
    private final double evenShare;

    Neighbourhoods(Network network) {
        nodes = new int[network.positions().size()];
        network.hosts().forEach((name, host) -> nodes[host.position()] += network.dataNode(name) < 0 ? 1 : 0);
        computeNodes = IntStream.of(nodes).sum();
        nearest = new int[nodes.length][];
        ListMultimap<Integer, Neighbours> neighbours = ArrayListMultimap.create();
        for (int position = 0; position < nodes.length; position++) {
            Position from = network.positions().get(position);
            if (nodes[position] == 0) {
                nearest[position] = Ints.toArray(from.local());
                continue;
            }
            int[] distances = network.distances(from);
            int[] near = nearestOf(distances, position * NEAREST_KEPT);
            nearest[position] = near;
            int[] closest = IntStream.of(near)
                    .filter(dataNode -> distances[dataNode] == distances[near[0]])
                    .toArray();
            for (int dataNode : closest) {
                neighbours.put(dataNode, new Neighbours(position, nodes[position], 1.0 / closest.length));
            }
        }
        byDataNode = IntStream.range(0, network.dataNodes().size())
                .mapToObj(dataNode -> List.copyOf(neighbours.get(dataNode)))
                .toList();
        supply = new double[nodes.length];
        neighbours.asMap().forEach((dataNode, all) -> {
            double users = all.stream()
                    .mapToDouble(near -> near.nodes() * near.share())
                    .sum();
            all.forEach(near ->
                    supply[near.position()] += network.bytesPerSecond(dataNode) * near.nodes() * near.share() / users);
        });
        evenShare = IntStream.range(0, network.dataNodes().size())
                        .mapToDouble(network::bytesPerSecond)
                        .sum()
                / Math.max(1, computeNodes);
    }

    /** A position's part of the bandwidth of its nearest data nodes. */
    double supply(int position) {
        return supply[position];
    }

    /** The bandwidth of all data nodes, over all compute nodes. */
    double evenShare() {
        return evenShare;
    }

    int computeNodes(int position) {
        return nodes[position];
    }

    /** Some data nodes, the nearest first. */
    int[] nearest(int position) {
        return nearest[position];
    }

    List<Neighbours> of(int dataNode) {
        return byDataNode.get(dataNode);
    }

    int computeNodes() {
        return computeNodes;
    }

    /** Ties are taken from {@code start} on, so that positions do not all favour the same far data nodes. */
    private static int[] nearestOf(int[] distances, int start) {
        int[] found = new int[NEAREST_KEPT];
        int count = 0;
        int level = -1;
        while (count < NEAREST_KEPT && level < Integer.MAX_VALUE) {
            int next = Integer.MAX_VALUE;
            for (int i = 0; i < distances.length && count < NEAREST_KEPT; i++) {
                int dataNode = (start + i) % distances.length;
                if (distances[dataNode] == level) {
                    found[count++] = dataNode;
                } else if (distances[dataNode] > level) {
                    next = Math.min(next, distances[dataNode]);
                }
            }
            level = next;
        }
        return Arrays.copyOf(found, count);
    }
}
