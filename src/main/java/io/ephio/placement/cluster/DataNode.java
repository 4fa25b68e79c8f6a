package io.ephio.placement.cluster;

import com.google.common.collect.Sets;
import io.ephio.protocol.Transport;
import java.util.Map;
import java.util.Set;

/**
 * A host that serves volumes.
 *
 * @param bytesPerSecond what its drives sustain
 * @param addresses by fabric name
 * @param localTo compute nodes that share its kernel
 */
public record DataNode(
        String name,
        long capacityBytes,
        long bytesPerSecond,
        int maxVolumes,
        Set<Transport> transports,
        Map<String, String> addresses,
        Set<String> localTo) {
    public static final int DEFAULT_MAX_VOLUMES = 1024;
    public static final Set<Transport> DEFAULT_TRANSPORTS = Sets.immutableEnumSet(Transport.RDMA, Transport.TCP);

    /** A data node with every default. */
    public static DataNode of(String name, long capacityBytes, long bytesPerSecond) {
        return new DataNode(
                name, capacityBytes, bytesPerSecond, DEFAULT_MAX_VOLUMES, DEFAULT_TRANSPORTS, Map.of(), Set.of());
    }

    /** Where clients on that fabric connect: the configured address, or else the name, which the agent resolves. */
    public String address(String fabric) {
        return addresses.getOrDefault(fabric, name);
    }

    public boolean isLocalTo(String node) {
        return name.equals(node) || localTo.contains(node);
    }
}
