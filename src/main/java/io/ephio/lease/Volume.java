package io.ephio.lease;

import io.ephio.protocol.VolumeOrder.Format;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Space that is promised on one data node. The stored volumes are the ledger's side of space. One that is neither a
 * workspace nor a replica belongs to a single lease, and goes with it.
 *
 * @param account whose quota it counts against, beside the user's; or ""
 */
public record Volume(
        UUID id,
        String dataNode,
        long sizeBytes,
        Tenant tenant,
        String account,
        Format format,
        State state,
        @Nullable Workspace workspace,
        @Nullable Replica replica) {

    /** A volume is forgotten when its agent says that a released one is gone. */
    public enum State {
        ORDERED,
        MADE,
        RELEASED
    }

    /** Who owns its root. */
    public record Tenant(String name, long uid, long gid) {}

    /**
     * What makes a volume a workspace.
     *
     * @param group "" if it is its owner's alone
     * @param warned its owner has been told that it expires soon
     * @param graceMillis when its owner was told that it has expired; 0 until then
     */
    public record Workspace(String name, String group, long expiresMillis, boolean warned, long graceMillis) {}

    /** What makes a volume a copy of a dataset: the folder, and its state when it was copied. */
    public record Replica(String source, String fingerprint, boolean complete, long usedMillis) {}

    boolean outlivesLeases() {
        return workspace != null || replica != null;
    }

    Volume in(State next) {
        return new Volume(id, dataNode, sizeBytes, tenant, account, format, next, workspace, replica);
    }

    Volume as(Workspace next) {
        return new Volume(id, dataNode, sizeBytes, tenant, account, format, state, next, replica);
    }

    Volume as(Replica next) {
        return new Volume(id, dataNode, sizeBytes, tenant, account, format, state, workspace, next);
    }
}
