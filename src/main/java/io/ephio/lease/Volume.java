package io.ephio.lease;

import java.util.UUID;

/** Space that is promised on one data node. The stored volumes are the ledger's side of space. */
public record Volume(UUID id, String dataNode, long sizeBytes, Owner owner, State state) {
    /** A volume is forgotten when its agent says that a released one is gone. */
    public enum State {
        ORDERED,
        MADE,
        RELEASED
    }

    Volume in(State next) {
        return new Volume(id, dataNode, sizeBytes, owner, next);
    }
}
