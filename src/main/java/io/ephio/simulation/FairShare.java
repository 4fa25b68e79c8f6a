package io.ephio.simulation;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.ephio.placement.Flows;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/**
 * Max-min fair rates. All flows speed up together; each stops at what it asks for, or when a resource that it uses is
 * full. Guaranteed flows get their rates first.
 */
final class FairShare {
    /** The rate at which a resource would be full, as it was when last worked out. It can only have risen since. */
    private record Brim(int resource, double rate) {}

    private final List<Flows.Flow> flows;
    private final double[] left;
    private final double[] risingNodes;
    private final ListMultimap<Integer, Integer> users = ArrayListMultimap.create();
    private final double[] rates;
    private final BitSet stopped = new BitSet();

    private FairShare(double[] limits, List<Flows.Flow> flows) {
        this.flows = flows;
        left = limits.clone();
        risingNodes = new double[limits.length];
        rates = new double[flows.size()];
        for (int i = 0; i < flows.size(); i++) {
            for (Map.Entry<Integer, Double> use : flows.get(i).shares().entrySet()) {
                risingNodes[use.getKey()] += use.getValue() * flows.get(i).nodes();
                users.put(use.getKey(), i);
            }
        }
    }

    /** The rate of each node of each flow. {@code guaranteed} holds indexes of flows. */
    static double[] rates(double[] limits, List<Flows.Flow> flows, BitSet guaranteed) {
        var share = new FairShare(limits, flows);
        guaranteed.stream().forEach(flow -> share.stop(flow, Double.POSITIVE_INFINITY));
        share.rise();
        return share.rates;
    }

    private void rise() {
        var brims = new PriorityQueue<>(Comparator.comparingDouble(Brim::rate));
        users.keySet().forEach(resource -> brims.add(brim(resource)));
        List<Integer> slowestFirst = IntStream.range(0, flows.size())
                .boxed()
                .sorted(Comparator.comparingLong(flow -> flows.get(flow).mostNodeRate()))
                .toList();
        for (int flow : slowestFirst) {
            while (!stopped.get(flow)
                    && brims.element().rate() < flows.get(flow).mostNodeRate()) {
                Brim old = brims.remove();
                Brim now = brim(old.resource());
                if (now.rate() > old.rate()) {
                    brims.add(now);
                } else {
                    users.get(now.resource()).forEach(user -> stop(user, now.rate()));
                }
            }
            stop(flow, Double.POSITIVE_INFINITY);
        }
    }

    private Brim brim(int resource) {
        boolean unused = risingNodes[resource] < 1e-9;
        return new Brim(
                resource, unused ? Double.POSITIVE_INFINITY : Math.max(0, left[resource]) / risingNodes[resource]);
    }

    private void stop(int index, double level) {
        if (!stopped.get(index)) {
            stopped.set(index);
            Flows.Flow flow = flows.get(index);
            rates[index] = Math.min(level, (double) flow.mostNodeRate());
            flow.shares().forEach((resource, share) -> {
                left[resource] -= share * flow.nodes() * rates[index];
                risingNodes[resource] -= share * flow.nodes();
            });
        }
    }
}
