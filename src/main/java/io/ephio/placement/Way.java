package io.ephio.placement;

import io.ephio.fabric.routes.Route;
import io.ephio.fabric.routes.Routes;
import org.jspecify.annotations.Nullable;

/**
 * How a compute node reaches a data node.
 *
 * @param fabric its index in the {@link Network}; meaningless without a route
 * @param route absent if no link is crossed
 * @param local true if the two share a kernel. That spares them a transport; a route between them still counts.
 */
record Way(int dataNode, int fabric, @Nullable Route route, boolean local) {
    static Way direct(int dataNode) {
        return new Way(dataNode, Routes.NONE, null, true);
    }

    int trunkHops() {
        return route == null ? 0 : route.trunkHops();
    }
}
