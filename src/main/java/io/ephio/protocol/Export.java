package io.ephio.protocol;

import java.util.List;
import java.util.UUID;

/**
 * One lease's way to one volume. For {@link Transport#LOCAL} only the id and the transport count. A shared volume is
 * served by the kernel's nfsd over RDMA, and by a ganesha process of this export's own over TCP.
 *
 * @param id never reused; also the UUID of its NVMe namespace
 * @param address the data node's address or name on the fabric, which the agent resolves
 * @param subsystemNqn ends with the volume's id
 * @param clients of a block device
 * @param nfsClients the numeric addresses that may mount a shared volume; none at first, then more as Prologs call
 */
public record Export(
        UUID id,
        Transport transport,
        String address,
        String subsystemNqn,
        List<Client> clients,
        List<String> nfsClients) {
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
