package io.ephio.lease;

import io.ephio.protocol.Export;
import io.ephio.protocol.Orders;
import io.ephio.protocol.Report;
import io.ephio.protocol.VolumeOrder;
import io.ephio.protocol.VolumeReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The volumes that data nodes should have, turned into orders, and what their agents say of them. */
final class Volumes {
    private static final class Entry {
        Volume volume;

        @Nullable
        Export export;
        /** The first revision of its data node's orders that says what we want now. */
        long orderedAt;
        /** From an agent that had heard that revision. */
        @Nullable
        VolumeReport finding;

        Entry(Volume volume) {
            this.volume = volume;
        }
    }

    private static final class Shelf {
        final Map<UUID, Entry> entries = new LinkedHashMap<>();
        long revision;

        @Nullable
        Orders orders;

        long revise() {
            orders = null;
            return ++revision;
        }
    }

    private final Books books;
    private final Secrets secrets;
    /** Tells this run's revisions from those that an agent heard before a restart. */
    private final String epoch;

    private final Map<UUID, Entry> byId = new HashMap<>();
    private final Map<String, Shelf> shelves = new HashMap<>();
    private final Map<UUID, Volume> changed = new LinkedHashMap<>();
    private final Set<UUID> gone = new LinkedHashSet<>();

    Volumes(Store store, Books books, Secrets secrets) {
        this.books = books;
        this.secrets = secrets;
        this.epoch = secrets.id() + "/";
        store.volumes().forEach(this::index);
    }

    private Shelf shelf(String dataNode) {
        return shelves.computeIfAbsent(dataNode, name -> new Shelf());
    }

    private void index(Volume volume) {
        var entry = new Entry(volume);
        byId.put(volume.id(), entry);
        shelf(volume.dataNode()).entries.put(volume.id(), entry);
        books.book(Books.space(volume.dataNode(), 1, volume.sizeBytes()));
        reorder(entry);
    }

    private void reorder(Entry entry) {
        entry.orderedAt = shelf(entry.volume.dataNode()).revise();
        entry.finding = null;
    }

    private void update(Entry entry, Volume.State state) {
        entry.volume = entry.volume.in(state);
        changed.put(entry.volume.id(), entry.volume);
        shelf(entry.volume.dataNode()).revise();
    }

    UUID create(String dataNode, long sizeBytes, Owner owner) {
        var volume = new Volume(secrets.id(), dataNode, sizeBytes, owner, Volume.State.ORDERED);
        index(volume);
        changed.put(volume.id(), volume);
        return volume.id();
    }

    void export(UUID id, Export export) {
        Entry entry = Objects.requireNonNull(byId.get(id));
        entry.export = export;
        reorder(entry);
    }

    /** Its space stays booked until the agent says that it is gone. */
    void release(UUID id) {
        Entry entry = byId.get(id);
        if (entry != null && entry.volume.state() != Volume.State.RELEASED) {
            entry.export = null;
            update(entry, Volume.State.RELEASED);
            reorder(entry);
        }
    }

    Optional<Volume> withId(UUID id) {
        return Optional.ofNullable(byId.get(id)).map(entry -> entry.volume);
    }

    List<Volume> on(String dataNode) {
        return shelf(dataNode).entries.values().stream()
                .map(entry -> entry.volume)
                .toList();
    }

    /** Empty until the agent has acted on the latest order for this volume. */
    Optional<VolumeReport> finding(UUID id) {
        return Optional.ofNullable(byId.get(id)).map(entry -> entry.finding);
    }

    Orders orders(String dataNode) {
        Shelf shelf = shelf(dataNode);
        if (shelf.orders == null) {
            List<VolumeOrder> wanted = new ArrayList<>();
            List<UUID> release = new ArrayList<>();
            for (Entry entry : shelf.entries.values()) {
                Volume volume = entry.volume;
                if (volume.state() == Volume.State.RELEASED) {
                    release.add(volume.id());
                } else {
                    Owner owner = volume.owner();
                    boolean fresh = volume.state() == Volume.State.ORDERED;
                    wanted.add(new VolumeOrder(
                            volume.id(), volume.sizeBytes(), owner.uid(), owner.gid(), fresh, entry.export));
                }
            }
            shelf.orders = new Orders(epoch + shelf.revision, wanted, release);
        }
        return shelf.orders;
    }

    /** Returns the reported volumes that we know nothing of. */
    List<VolumeReport> absorb(String dataNode, Report report) {
        long heard = report.applied().startsWith(epoch)
                ? Long.parseLong(report.applied().substring(epoch.length()))
                : -1;
        Map<UUID, VolumeReport> found = new LinkedHashMap<>();
        report.volumes().forEach(volume -> found.put(volume.id(), volume));
        for (Entry entry : List.copyOf(shelf(dataNode).entries.values())) {
            VolumeReport finding = found.remove(entry.volume.id());
            if (heard >= entry.orderedAt) {
                absorb(entry, finding);
            }
        }
        return List.copyOf(found.values());
    }

    private void absorb(Entry entry, @Nullable VolumeReport finding) {
        entry.finding = finding;
        Volume volume = entry.volume;
        if (finding == null && volume.state() == Volume.State.RELEASED) {
            byId.remove(volume.id());
            shelf(volume.dataNode()).entries.remove(volume.id());
            shelf(volume.dataNode()).revise();
            books.release(Books.space(volume.dataNode(), 1, volume.sizeBytes()));
            changed.remove(volume.id());
            gone.add(volume.id());
        } else if (finding != null
                && finding.state() == VolumeReport.State.READY
                && volume.state() == Volume.State.ORDERED) {
            update(entry, Volume.State.MADE);
        }
    }

    List<Volume> uncommitted() {
        return List.copyOf(changed.values());
    }

    List<UUID> uncommittedGone() {
        return List.copyOf(gone);
    }

    void committed() {
        changed.clear();
        gone.clear();
    }
}
