package io.ephio.agent;

import io.ephio.protocol.TransferOrder;
import io.ephio.protocol.TransferReport;
import io.ephio.protocol.TransferReport.State;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Transfers that end only when a test says so, even if they were stopped. */
final class FakeCopier implements Copier {
    final Map<UUID, Runnable> started = new ConcurrentHashMap<>();
    final Set<UUID> stopped = ConcurrentHashMap.newKeySet();

    private final Map<UUID, TransferReport> ended = new ConcurrentHashMap<>();

    @Override
    public Copy start(TransferOrder order, @Nullable Path volumeRoot, List<Path> stagingRoots, Runnable onEnd) {
        UUID id = order.id();
        started.put(id, onEnd);
        var running = new TransferReport(id, State.RUNNING, 1, 2, 3, "", "");
        return new Copy(() -> ended.getOrDefault(id, running), () -> stopped.add(id), () -> ended.containsKey(id));
    }

    void end(TransferOrder order, String problem) {
        UUID id = order.id();
        ended.put(id, new TransferReport(id, problem.isEmpty() ? State.DONE : State.FAILED, 2, 2, 3, "print", problem));
        Objects.requireNonNull(started.get(id), "it has not started").run();
    }
}
