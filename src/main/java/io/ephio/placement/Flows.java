package io.ephio.placement;

import com.google.common.collect.ImmutableMap;
import io.ephio.fabric.routes.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Where the bytes of shards go, for those who judge placements. Resources are drives and links, numbered from 0. */
public final class Flows {
    /**
     * Some nodes of a shard that take one route.
     *
     * @param mostNodeRate what each asks for, or what its port allows if that is less
     * @param shares by resource, the part of each node's rate that it carries
     */
    public record Flow(int nodes, long mostNodeRate, int trunkHops, Map<Integer, Double> shares) {}

    private final Network network;

    /** On the routes that this ledger uses. */
    public Flows(Ledger ledger) {
        network = ledger.network();
    }

    /** All hosts that are not data nodes. */
    public List<String> computeNodes() {
        return network.hosts().keySet().stream()
                .filter(host -> network.dataNode(host) < 0)
                .toList();
    }

    /** The mean number of switch-to-switch links from one of these nodes to another. */
    public double spread(List<String> nodes) {
        return Siting.of(network, nodes).spread;
    }

    public int resources() {
        return network.resources();
    }

    public long bytesPerSecond(int resource) {
        return network.bytesPerSecond(resource);
    }

    public String name(int resource) {
        return network.name(resource);
    }

    /** In one direction: writes, unless the service can only be read. */
    public List<Flow> of(Shard shard, Traffic traffic) {
        var flows = new ArrayList<Flow>();
        long rate = traffic.nodeBytesPerSecond();
        for (Cohort cohort : Cohort.of(network, shard.nodes())) {
            Way way = network.way(cohort.position(), network.dataNode(shard.dataNode()), shard.fabric());
            ImmutableMap.Builder<Integer, Double> shares = ImmutableMap.builder();
            network.load(way, traffic, false, (resource, load) -> shares.put(resource, (double) load / rate));
            Route route = way.route();
            long most = route == null ? rate : Math.min(rate, route.portBytesPerSecond());
            flows.add(new Flow(cohort.nodes().size(), most, way.trunkHops(), shares.buildOrThrow()));
        }
        return flows;
    }
}
