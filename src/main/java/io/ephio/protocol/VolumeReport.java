package io.ephio.protocol;

import java.util.UUID;

/**
 * One volume, as its agent finds it.
 *
 * @param endpoint of an exported volume, the numeric address that serves it, or its loop device; otherwise ""
 * @param problem why it failed or cannot be removed yet; otherwise ""
 */
public record VolumeReport(UUID id, State state, long sizeBytes, String endpoint, String problem) {
    /** How far the agent has come with a volume. */
    public enum State {
        /** Being made, changed or removed. */
        BUSY,
        /** Exactly as ordered, with its keys in place. */
        READY,
        FAILED,
        /** Not in the orders; unexported and kept for an administrator. */
        UNKNOWN
    }
}
