package io.ephio.agent;

import io.ephio.protocol.Export;
import io.ephio.protocol.Transport;
import io.ephio.protocol.VolumeOrder;
import io.ephio.protocol.VolumeReport;
import io.ephio.protocol.VolumeReport.State;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** What can be done to one volume. The pool and the kernel are the only state, so any call can be repeated. */
final class Volumes {
    /** What the data node holds and offers at one moment. */
    record Survey(Set<Transport> transports, long poolBytes, Map<UUID, Long> files, Set<UUID> exported) {}

    private final Pool pool;
    private final List<Exporter> exporters;

    Volumes(Machine machine, Path pool, Path sys) {
        this.pool = new Pool(machine, pool);
        this.exporters = List.of(new NvmeTarget(machine, sys), new LoopDevices(machine, sys));
    }

    Survey survey() throws IOException {
        Set<Transport> transports = EnumSet.noneOf(Transport.class);
        Set<UUID> exported = new HashSet<>();
        for (Exporter exporter : exporters) {
            transports.addAll(exporter.transports());
            exported.addAll(exporter.exported());
        }
        Map<UUID, Long> files = pool.volumes();
        long held = files.values().stream().mapToLong(Long::longValue).sum();
        return new Survey(transports, pool.freeBytes() + held, files, exported);
    }

    VolumeReport provide(VolumeOrder order) throws IOException {
        UUID id = order.id();
        if (pool.bytes(id) == 0) {
            if (!order.fresh()) {
                throw new IOException(pool.file(id) + " is missing");
            }
            unexport(id);
            pool.make(order);
        }
        Export export = order.export();
        for (Exporter exporter : exporters) {
            if (export == null || !exporter.carries(export.transport())) {
                exporter.unexport(id);
            }
        }
        String endpoint = "";
        for (Exporter exporter : exporters) {
            if (export != null && exporter.carries(export.transport())) {
                endpoint = exporter.export(id, pool.file(id), export);
            }
        }
        return new VolumeReport(id, State.READY, pool.bytes(id), endpoint, "");
    }

    /** Unexports a volume that the server does not know, and keeps its data. Empty if it has none. */
    Optional<VolumeReport> keep(UUID id) throws IOException {
        unexport(id);
        pool.discardDraft(id);
        long bytes = pool.bytes(id);
        return bytes == 0 ? Optional.empty() : Optional.of(new VolumeReport(id, State.UNKNOWN, bytes, "", ""));
    }

    /** The file goes last: until the kernel has let go of it, its space is not free. */
    void release(UUID id) throws IOException {
        unexport(id);
        pool.discardDraft(id);
        pool.delete(id);
    }

    private void unexport(UUID id) throws IOException {
        for (Exporter exporter : exporters) {
            exporter.unexport(id);
        }
    }
}
