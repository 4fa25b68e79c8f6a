package io.ephio.placement;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a compute node stands. Nodes in one position have the same routes to every data node.
 *
 * @param vertices its vertex in each fabric's routes
 * @param local the data nodes that share its kernel
 */
record Position(List<Integer> vertices, @Nullable String island, List<Integer> local) {
    /** Of a node that Slurm has yet to choose. It reaches every data node, and crosses no link. */
    static final Position ANYWHERE = new Position(List.of(), null, List.of());

    boolean isLocalTo(int dataNode) {
        return equals(ANYWHERE) || local.contains(dataNode);
    }
}
