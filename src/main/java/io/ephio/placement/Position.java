package io.ephio.placement;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a compute node stands. Nodes in one position have the same routes to every data node.
 *
 * @param vertices its vertex in each fabric's routes
 * @param self the data node that it is; negative if it is none
 * @param local the data nodes that share its kernel, itself included
 */
record Position(List<Integer> vertices, @Nullable String island, int self, List<Integer> local) {
    /** Of a node that Slurm has yet to choose. It reaches every data node, and crosses no link. */
    static final Position ANYWHERE = new Position(List.of(), null, -1, List.of());

    boolean isAt(int dataNode) {
        return self == dataNode || equals(ANYWHERE);
    }

    boolean isLocalTo(int dataNode) {
        return isAt(dataNode) || local.contains(dataNode);
    }
}
