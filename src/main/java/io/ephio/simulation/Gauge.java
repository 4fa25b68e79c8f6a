package io.ephio.simulation;

import io.ephio.placement.Flows;
import io.ephio.placement.Shard;
import io.ephio.placement.Traffic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Adds up, over some moments of a replay, what the running jobs would get if all did their I/O at once. */
final class Gauge {
    private static final int HOTTEST_SHOWN = 3;

    private final Flows paths;
    private final double[] limits;
    private final double[] peakUse;
    private int moments;
    private double asked;
    private double delivered;
    private double trunkBytes;

    Gauge(Flows paths) {
        this.paths = paths;
        limits = IntStream.range(0, paths.resources())
                .mapToDouble(resource -> (double) paths.bytesPerSecond(resource))
                .toArray();
        peakUse = new double[limits.length];
    }

    /** Takes the shards of each running job. A service moves at the pace of its slowest node. */
    void measure(List<List<Shard>> jobs) {
        var flows = new ArrayList<Flows.Flow>();
        var guaranteed = new BitSet();
        var services = new ArrayList<Map.Entry<Traffic, List<Integer>>>();
        double[] loads = new double[limits.length];
        for (List<Shard> shards : jobs) {
            var flowsOf = new LinkedHashMap<Traffic, List<Integer>>();
            for (Shard shard : shards) {
                Traffic traffic = shard.traffic();
                if (traffic == null) {
                    continue;
                }
                for (Flows.Flow flow : paths.of(shard, traffic)) {
                    double rate = (double) flow.nodes() * traffic.nodeBytesPerSecond();
                    asked += rate;
                    trunkBytes += rate * flow.trunkHops();
                    flow.shares().forEach((resource, share) -> loads[resource] += share * rate);
                    guaranteed.set(flows.size(), shard.guaranteed());
                    flowsOf.computeIfAbsent(traffic, unused -> new ArrayList<>())
                            .add(flows.size());
                    flows.add(flow);
                }
            }
            services.addAll(flowsOf.entrySet());
        }
        double[] rates = FairShare.rates(limits, flows, guaranteed);
        for (Map.Entry<Traffic, List<Integer>> service : services) {
            delivered += service.getKey().nodes()
                    * service.getValue().stream()
                            .mapToDouble(flow -> rates[flow])
                            .min()
                            .orElse(0);
        }
        Arrays.setAll(peakUse, resource -> Math.max(peakUse[resource], loads[resource] / limits[resource]));
        moments++;
    }

    Outcome.Bandwidth bandwidth() {
        List<Outcome.Hot> hottest = IntStream.range(0, limits.length)
                .filter(resource -> peakUse[resource] > 0)
                .boxed()
                .sorted(Comparator.comparingDouble(resource -> -peakUse[resource]))
                .limit(HOTTEST_SHOWN)
                .map(resource -> new Outcome.Hot(paths.name(resource), peakUse[resource]))
                .toList();
        return new Outcome.Bandwidth(
                Math.round(asked / moments),
                asked == 0 ? 1 : delivered / asked,
                Math.round(trunkBytes / moments),
                asked == 0 ? 0 : trunkBytes / asked,
                hottest);
    }
}
