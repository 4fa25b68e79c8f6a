package io.ephio.lease;

import io.ephio.protocol.TransferOrder;
import io.ephio.protocol.TransferReport.State;

/** One transfer of one of a lease's volumes, and how it ended. */
public record Copy(TransferOrder order, String dataNode, State state, long bytes, String problem) {
    Copy ended(State end, long moved, String why) {
        return new Copy(order, dataNode, end, moved, why);
    }

    boolean isCheck() {
        return order.kind() == TransferOrder.Kind.CHECK;
    }
}
