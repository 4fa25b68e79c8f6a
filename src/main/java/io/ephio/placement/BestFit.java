package io.ephio.placement;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A model of how Slurm's tree plugin picks nodes: the tightest leaf that fits, else the tightest pod, else the roomiest
 * pods. Every siting comes from here, so none is proposed that a pin could not bring about.
 */
final class BestFit {
    private final int[] left;
    private final int[] taken;
    private int needed;

    private BestFit(int[] free, int nodes) {
        left = free.clone();
        taken = new int[free.length];
        needed = nodes;
    }

    /** What Slurm would pick if it were kept to these leaves; empty if they have too few {@code free} nodes. */
    static Optional<Siting> within(Leaves all, int[] allowed, int[] free, int nodes) {
        int[] open =
                IntStream.of(allowed).filter(leaf -> free[leaf] > 0).sorted().toArray();
        var fit = new BestFit(free, nodes);
        if (IntStream.of(open).anyMatch(leaf -> free[leaf] >= nodes)) {
            fit.fill(open);
        } else {
            var byPod = new TreeMap<Integer, List<Integer>>();
            IntStream.of(open)
                    .forEach(leaf -> byPod.computeIfAbsent(all.podOf(leaf), pod -> new ArrayList<>())
                            .add(leaf));
            List<Pod> pods = byPod.values().stream()
                    .map(Ints::toArray)
                    .map(leaves ->
                            new Pod(IntStream.of(leaves).map(leaf -> free[leaf]).sum(), Ints.asList(leaves)))
                    .sorted(Comparator.comparingInt(
                            pod -> pod.room() >= nodes ? pod.room() : Integer.MAX_VALUE - pod.room()))
                    .toList();
            pods.forEach(pod -> fit.fill(Ints.toArray(pod.leaves())));
        }
        return fit.needed > 0 ? Optional.empty() : Optional.of(Siting.of(all, open, fit.taken));
    }

    private record Pod(int room, List<Integer> leaves) {}

    private void fill(int[] leaves) {
        while (needed > 0) {
            int best = leaves[0];
            for (int leaf : leaves) {
                boolean better = left[best] >= needed
                        ? left[leaf] >= needed && left[leaf] < left[best]
                        : left[leaf] > left[best];
                best = better ? leaf : best;
            }
            if (left[best] == 0) {
                return;
            }
            taken[best] = Math.min(needed, left[best]);
            needed -= taken[best];
            left[best] = 0;
        }
    }
}
