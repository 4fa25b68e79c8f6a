package io.ephio.lease;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the stage-outs of one lease that could replace each other's files. */
final class Overlaps {
    private Overlaps() {}

    private static Path destination(Copy copy) {
        return Path.of(copy.order().outside()).normalize();
    }

    /** Those whose destination is, holds or lies in that of another. */
    static List<Copy> among(List<Copy> copies) {
        Multiset<Path> destinations = HashMultiset.create();
        copies.forEach(copy -> destinations.add(destination(copy)));
        Set<Path> shared = new HashSet<>();
        for (Path path : destinations.elementSet()) {
            for (Path above = path; above != null; above = above.getParent()) {
                if (destinations.count(above) > (above.equals(path) ? 1 : 0)) {
                    shared.add(path);
                    shared.add(above);
                }
            }
        }
        return copies.stream()
                .filter(copy -> shared.contains(destination(copy)))
                .toList();
    }
}
