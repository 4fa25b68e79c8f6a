package io.ephio.agent;

import io.ephio.protocol.Orders;
import io.ephio.protocol.TransferOrder;
import io.ephio.protocol.TransferReport;
import io.ephio.protocol.TransferReport.State;
import io.ephio.protocol.VolumeOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ordered transfers: whose turn it is, and what to say of each. One whose processes have ended is still running
 * until its volume's worker concludes it, which for a stage-in is once the data is durable.
 */
final class Transfers {
    private static final class Entry {
        final TransferOrder order;
        Copier.@Nullable Copy copy;

        @Nullable
        TransferReport outcome;

        Entry(TransferOrder order) {
            this.order = order;
        }

        boolean isAlive() {
            return copy != null && !copy.hasEnded().getAsBoolean();
        }

        boolean awaitsConclusion() {
            return outcome == null && copy != null && !isAlive();
        }

        TransferReport latest() {
            return copy == null
                    ? new TransferReport(order.id(), State.RUNNING, 0, 0, 0, "", "")
                    : copy.report().get();
        }

        TransferReport in(State state, String problem) {
            TransferReport latest = latest();
            return new TransferReport(
                    order.id(),
                    state,
                    latest.doneBytes(),
                    latest.totalBytes(),
                    latest.entries(),
                    latest.fingerprint(),
                    problem);
        }
    }

    private final Copier copier;
    private final Consumer<String> log;
    /** No longer ordered, and killed, but their processes may still hold a volume. */
    private final List<Entry> stopped = new ArrayList<>();

    private Map<UUID, Entry> ordered = new LinkedHashMap<>();
    private List<Path> stagingRoots = List.of();
    private volatile Consumer<UUID> wake = volume -> {};

    Transfers(Copier copier, Consumer<String> log) {
        this.copier = copier;
        this.log = log;
    }

    /** Is told, from a transfer's thread, of the volume on which one has ended. */
    void onEnd(Consumer<UUID> listener) {
        wake = listener;
    }

    /** Stops what is no longer ordered, starts surveys, and returns the volumes whose transfers have changed. */
    synchronized Set<UUID> apply(Orders orders) {
        stagingRoots = orders.stagingRoots().stream().map(Path::of).toList();
        Set<UUID> provided = orders.volumes().stream().map(VolumeOrder::id).collect(Collectors.toSet());
        Map<UUID, Entry> earlier = ordered;
        ordered = new LinkedHashMap<>();
        List<Entry> changed = new ArrayList<>();
        for (TransferOrder order : orders.transfers()) {
            Entry entry = earlier.remove(order.id());
            if (entry == null) {
                entry = new Entry(order);
                changed.add(entry);
            }
            ordered.put(order.id(), entry);
            if (order.volume() == null) {
                start(entry, null);
            } else if (entry.outcome == null && !provided.contains(order.volume())) {
                conclude(entry, entry.in(State.FAILED, "its volume is no longer on this data node"));
                stop(entry);
            }
        }
        earlier.values().forEach(this::stop);
        stopped.addAll(earlier.values());
        changed.addAll(earlier.values());
        stopped.removeIf(entry -> !entry.isAlive());
        return changed.stream()
                .map(entry -> entry.order.volume())
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    private void stop(Entry entry) {
        if (entry.copy != null && entry.isAlive()) {
            log.accept("transfer " + entry.order.id() + ": stopped");
            entry.copy.stop().run();
        }
    }

    private void start(Entry entry, @Nullable Path root) {
        if (entry.copy == null) {
            UUID volume = entry.order.volume();
            entry.copy = copier.start(entry.order, root, stagingRoots, () -> {
                if (volume != null) {
                    wake.accept(volume);
                }
            });
        }
    }

    /** Starts the first open transfer of each lease on a mounted volume, unless it runs already. */
    synchronized void advance(UUID volume, Path root) {
        Set<UUID> leases = new HashSet<>();
        for (Entry entry : open(volume)) {
            if (leases.add(entry.order.lease())) {
                start(entry, root);
            }
        }
    }

    private List<Entry> open(UUID volume) {
        return ordered.values().stream()
                .filter(entry -> volume.equals(entry.order.volume()) && entry.outcome == null)
                .toList();
    }

    /** Whether any transfer of the volume is waiting, running or not concluded yet. */
    synchronized boolean need(UUID volume) {
        return !open(volume).isEmpty();
    }

    /** Whether any process of a transfer is left on the volume. */
    synchronized boolean occupy(UUID volume) {
        return Stream.concat(ordered.values().stream(), stopped.stream())
                .anyMatch(entry -> volume.equals(entry.order.volume()) && entry.isAlive());
    }

    /** Concludes those that have ended with nothing more to do, and returns the stage-ins that have copied all. */
    synchronized List<UUID> collect(UUID volume) {
        List<UUID> copied = new ArrayList<>();
        for (Entry entry : open(volume)) {
            if (entry.awaitsConclusion()) {
                TransferReport last = entry.latest();
                if (last.state() == State.DONE && entry.order.kind() == TransferOrder.Kind.IN) {
                    copied.add(entry.order.id());
                } else {
                    conclude(entry, last);
                }
            }
        }
        return copied;
    }

    /** The volume's transfers that have not started. */
    synchronized List<UUID> waiting(UUID volume) {
        return open(volume).stream()
                .filter(entry -> entry.copy == null)
                .map(entry -> entry.order.id())
                .toList();
    }

    /** They are done if the problem is "", and have failed otherwise. */
    synchronized void conclude(List<UUID> transfers, String problem) {
        for (UUID id : transfers) {
            Entry entry = ordered.get(id);
            if (entry != null && entry.outcome == null) {
                conclude(entry, entry.in(problem.isEmpty() ? State.DONE : State.FAILED, problem));
            }
        }
    }

    private void conclude(Entry entry, TransferReport outcome) {
        entry.outcome = outcome;
        log.accept("transfer " + outcome.id() + ": " + (outcome.state() == State.DONE ? "done" : outcome.problem()));
    }

    synchronized List<TransferReport> reports() {
        List<TransferReport> reports = new ArrayList<>();
        for (Entry entry : ordered.values()) {
            if (entry.order.volume() == null && entry.awaitsConclusion()) {
                conclude(entry, entry.latest());
            }
            reports.add(entry.outcome != null ? entry.outcome : entry.in(State.RUNNING, ""));
        }
        return reports;
    }
}
