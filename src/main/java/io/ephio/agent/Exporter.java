package io.ephio.agent;

import io.ephio.protocol.Export;
import io.ephio.protocol.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;

/**
 * One way in which the kernel serves volumes. It remembers nothing, and each call finishes whatever a crash left of an
 * earlier one. Calls for different volumes may overlap.
 */
interface Exporter {
    boolean carries(Transport transport);

    /** Those that the kernel can serve now. */
    Set<Transport> transports() throws IOException;

    /** The volumes that clients can reach, of any pool on this kernel. */
    Set<UUID> exported() throws IOException;

    /**
     * Serves the file exactly as ordered, and returns its endpoint. An export that is right already is not disturbed,
     * and a new one that fails leaves nothing.
     */
    String export(UUID id, Path file, Export export) throws IOException;

    /** Returns only once the kernel has let go of the volume's file. */
    void unexport(UUID id) throws IOException;
}
