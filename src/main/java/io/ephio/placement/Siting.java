package io.ephio.placement;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** How many of a job's nodes stand on each of some leaves. Equal sitings have the same leaves and numbers. */
final class Siting {
    static final Siting NOWHERE = new Siting(new int[0], new int[0], 0);

    final int[] leaves;
    final int[] counts;

    /** The mean number of switch-to-switch links from a node to another of the job. */
    final double spread;

    private Siting(int[] leaves, int[] counts, double spread) {
        this.leaves = leaves;
        this.counts = counts;
        this.spread = spread;
    }

    /** Of these leaves, which are in rising order, those that have nodes in {@code byLeaf}. */
    static Siting of(Leaves all, int[] some, int[] byLeaf) {
        int[] leaves = IntStream.of(some).filter(leaf -> byLeaf[leaf] > 0).toArray();
        int[] counts = IntStream.of(leaves).map(leaf -> byLeaf[leaf]).toArray();
        double nodes = 0;
        double hops = 0;
        for (int i = 0; i < leaves.length; i++) {
            byte[] from = all.hopsFrom(leaves[i]);
            nodes += counts[i];
            for (int j = 0; j < i; j++) {
                hops += 2.0 * counts[i] * counts[j] * from[leaves[j]];
            }
        }
        return new Siting(leaves, counts, hops / Math.max(1, nodes * (nodes - 1)));
    }

    static Siting of(Network network, List<String> nodes) {
        Leaves all = network.leaves();
        int[] byLeaf = new int[all.count()];
        Cohort.of(network, nodes)
                .forEach(cohort ->
                        byLeaf[all.of(cohort.number())] += cohort.nodes().size());
        return of(all, IntStream.range(0, byLeaf.length).toArray(), byLeaf);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Siting siting
                && Arrays.equals(leaves, siting.leaves)
                && Arrays.equals(counts, siting.counts);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(leaves) + Arrays.hashCode(counts);
    }
}
