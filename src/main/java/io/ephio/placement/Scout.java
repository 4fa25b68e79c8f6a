package io.ephio.placement;

import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Proposes leaves for one job, by {@link Heat}, compactness and the distance to its data. */
final class Scout {
    /** How much compactness counts while a siting grows, against its true price. */
    private static final double[] TEMPERS = {1, 0.25, 4};

    private static final int MOST_SEEDS = 16;

    /** Bounds the looks at a leaf that one shortlist may take. */
    private static final int MOST_LOOKS = 60_000;

    private final Applicant applicant;
    private final Leaves leaves;
    private final Heat heat;
    private final int[] free;
    private final int[] open;
    private final int[] freeInPod;
    private final int nodes;
    private final long excess;

    Scout(Applicant applicant, Leaves leaves, Heat heat, BitSet taken) {
        this.applicant = applicant;
        this.leaves = leaves;
        this.heat = heat;

        free = applicant.free(taken);
        open = IntStream.range(0, free.length).filter(leaf -> free[leaf] > 0).toArray();
        freeInPod = new int[leaves.pods().size()];
        IntStream.of(open).forEach(leaf -> freeInPod[leaves.podOf(leaf)] += free[leaf]);
        nodes = applicant.wish.nodes();
        excess = heat.excess(applicant.nodeRate);
    }

    /** Some sitings, the cheapest first. */
    List<Siting> shortlist(int length) {
        var found = new LinkedHashSet<Siting>();
        int[] seeds = IntStream.of(open)
                .boxed()
                .sorted(Comparator.comparingDouble(this::seedPrice))
                .mapToInt(leaf -> leaf)
                .toArray();
        IntStream.of(seeds)
                .filter(leaf -> free[leaf] >= nodes)
                .limit(MOST_SEEDS)
                .forEach(leaf -> fit(leaf).ifPresent(found::add));
        int[] pods = IntStream.of(seeds).map(leaves::podOf).distinct().toArray();
        IntStream.of(pods)
                .filter(pod -> freeInPod[pod] >= nodes)
                .limit(MOST_SEEDS)
                .forEach(pod -> fit(leaves.pods().get(pod)).ifPresent(found::add));
        // The first leaf of each pod comes before the second of any, so that few seeds still differ.
        var seen = new HashSet<Integer>();
        int[] firsts =
                IntStream.of(seeds).filter(leaf -> seen.add(leaves.podOf(leaf))).toArray();
        int[] order = IntStream.of(Ints.concat(firsts, seeds))
                .distinct()
                .filter(leaf -> free[leaf] < nodes)
                .limit(MOST_SEEDS)
                .toArray();
        long looks = 0;
        for (int i = 0; i < order.length && looks < MOST_LOOKS; i++) {
            for (double temper : TEMPERS) {
                Optional<Siting> grown = grow(order[i], temper);
                grown.ifPresent(found::add);
                looks += (long) open.length
                        * grown.map(siting -> siting.leaves.length).orElse(open.length);
            }
        }
        return Maps.toMap(found, siting -> cost(applicant.offer(siting))).entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .limit(length)
                .toList();
    }

    /** What the offer would add to the cost of the jobs that stand already. */
    long cost(Offer offer) {
        long price = heat.add(offer.siting(), excess);
        heat.add(offer.siting(), -excess);
        return price + offer.price() + offer.pull();
    }

    private double seedPrice(int leaf) {
        return nodePrice(leaf, Math.min(nodes, free[leaf]));
    }

    private double nodePrice(int leaf, int count) {
        return heat.price(leaf, excess * count) / count + applicant.pull[leaf];
    }

    /** Adds the leaf whose nodes are cheapest, until there are enough. */
    private Optional<Siting> grow(int seed, double temper) {
        int[] counts = new int[free.length];
        double[] hops = new double[free.length];
        int taken = 0;
        for (int next = seed; next >= 0; next = taken < nodes ? cheapest(counts, hops, taken, temper) : -1) {
            counts[next] = Math.min(free[next], nodes - taken);
            taken += counts[next];
            heat.add(next, excess * counts[next]);
            byte[] from = leaves.hopsFrom(next);
            for (int leaf : open) {
                hops[leaf] += (double) counts[next] * from[leaf];
            }
        }
        int[] chosen = IntStream.of(open).filter(leaf -> counts[leaf] > 0).toArray();
        IntStream.of(chosen).forEach(leaf -> heat.add(leaf, -excess * counts[leaf]));
        return fit(chosen);
    }

    private int cheapest(int[] counts, double[] hops, int taken, double temper) {
        int best = -1;
        double least = Double.POSITIVE_INFINITY;
        for (int leaf : open) {
            if (counts[leaf] == 0) {
                int count = Math.min(free[leaf], nodes - taken);
                // A small leaf brings the next step, and its hop, nearer.
                double price = nodePrice(leaf, count)
                        + temper * applicant.hopPrice * (hops[leaf] / taken - (double) count / nodes);
                if (price < least) {
                    best = leaf;
                    least = price;
                }
            }
        }
        return best;
    }

    private Optional<Siting> fit(int... allowed) {
        return BestFit.within(leaves, allowed, free, nodes);
    }
}
