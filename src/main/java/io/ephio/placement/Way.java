package io.ephio.placement;

import io.ephio.fabric.routes.Route;
import io.ephio.fabric.routes.Routes;
import org.jspecify.annotations.Nullable;

/**
 * How a compute node reaches a data node.
 *
 * @param fabric its index in the {@link Network}; meaningless without a route
 * @param route absent if the two share a kernel
 */
record Way(int dataNode, int fabric, @Nullable Route route) {
    static Way local(int dataNode) {
        return new Way(dataNode, Routes.NONE, null);
    }

    int trunkHops() {
        return route == null ? 0 : route.trunkHops();
    }
}
