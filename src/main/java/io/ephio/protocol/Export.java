package io.ephio.protocol;

import java.util.List;
import java.util.UUID;

/**
 * The way to one volume. For {@link Transport#LOCAL} only the transport counts.
 *
 * @param address the data node's address or name on the fabric, which the agent resolves
 */
public record Export(Transport transport, String address, String subsystemNqn, List<Client> clients) {
    /** The port that is assigned to NVMe over Fabrics. */
    public static final int PORT = 4420;

    /**
     * One compute node, for one lease. Several volumes may have the same client, whose key never changes.
     *
     * @param key a DH-HMAC-CHAP secret, {@code DHHC-1:00:...:}
     */
    public record Client(String hostNqn, UUID hostId, String key) {
        @Override
        public String toString() {
            return hostNqn;
        }
    }
}
