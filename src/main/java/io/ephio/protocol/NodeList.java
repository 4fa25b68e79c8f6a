package io.ephio.protocol;

import java.util.List;
import java.util.UUID;

/** What {@code ephio nodes} shows. */
public record NodeList(List<Entry> nodes) {
    /**
     * One data node.
     *
     * @param unknownVolumes in its pool but in no lease; they are kept for an administrator
     */
    public record Entry(
            String name,
            boolean up,
            long capacityBytes,
            long freeBytes,
            int volumes,
            List<String> transports,
            List<UUID> unknownVolumes) {}
}
