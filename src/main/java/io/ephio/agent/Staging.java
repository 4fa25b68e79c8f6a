package io.ephio.agent;

import io.ephio.protocol.Transport;
import io.ephio.protocol.VolumeOrder;
import io.ephio.protocol.VolumeOrder.Use;
import java.io.IOException;
import java.util.List;
import java.util.UUID;

/**
 * Decides when the agent has a volume mounted, and runs its transfers then. A block device is either the agent's or its
 * clients': two kernels that mount one file system destroy it. The caller has removed the exports that are not ordered.
 */
final class Staging {
    private final Pool pool;
    private final LoopDevices loops;
    private final Mounts mounts;
    private final Transfers transfers;

    Staging(Pool pool, LoopDevices loops, Mounts mounts, Transfers transfers) {
        this.pool = pool;
        this.loops = loops;
        this.mounts = mounts;
        this.transfers = transfers;
    }

    /** Concludes the transfers that have ended, starts the next, and says whether the volume may be exported now. */
    boolean advance(VolumeOrder order) throws IOException {
        UUID id = order.id();
        conclude(order);
        return switch (order.format().use()) {
            case SHARED -> {
                run(id);
                yield true;
            }
            case READ_ONLY -> advanceReadOnly(id);
            case PRIVATE -> advancePrivate(order);
        };
    }

    private void conclude(VolumeOrder order) throws IOException {
        List<UUID> copied = transfers.collect(order.id());
        if (copied.isEmpty()) {
            return;
        }
        try {
            mounts.flush(order.id());
        } catch (IOException e) {
            // The kernel tells of a lost write only once, so a second try would prove nothing.
            transfers.conclude(copied, "cannot flush the volume: " + Reconciler.describe(e));
            return;
        }
        if (order.format().use() == Use.READ_ONLY) {
            leave(order.id());
            pool.seal(order.id());
        }
        transfers.conclude(copied, "");
    }

    private boolean advanceReadOnly(UUID id) throws IOException {
        if (pool.isSealed(id)) {
            // An earlier agent filled it, and died before the server heard.
            transfers.conclude(transfers.waiting(id), "");
        } else if (transfers.need(id)) {
            run(id);
            return false;
        } else {
            leave(id);
        }
        return true;
    }

    /** No transfer starts while an export is ordered: after a restart, a stage-in would overwrite a job's work. */
    private boolean advancePrivate(VolumeOrder order) throws IOException {
        UUID id = order.id();
        if (order.exports().isEmpty() && transfers.need(id)) {
            if (!mounts.has(id)) {
                loops.detach(id);
            }
            run(id);
            return false;
        }
        if (transfers.occupy(id)) {
            return false;
        }
        if (mounts.has(id) || order.exports().stream().noneMatch(export -> export.transport() == Transport.LOCAL)) {
            leave(id);
        }
        return true;
    }

    private void run(UUID id) throws IOException {
        try {
            transfers.advance(id, mounts.mount(id));
        } catch (IOException e) {
            throw failWaiting(id, e);
        }
    }

    /** Transfers do not wait for a volume that is broken: their user must hear why. Returns the cause. */
    IOException failWaiting(UUID id, IOException cause) {
        transfers.conclude(transfers.waiting(id), "cannot mount the volume: " + Reconciler.describe(cause));
        return cause;
    }

    /** Returns only once nothing on this kernel has the volume mounted. */
    void leave(UUID id) throws IOException {
        if (!Patience.await(Patience.MOMENT, () -> !transfers.occupy(id))) {
            throw new StillInUse("the mount of a stopped transfer");
        }
        mounts.unmount(id);
        loops.detach(id);
    }
}
