package io.ephio.lease;

import io.ephio.protocol.Export;
import io.ephio.protocol.Orders;
import io.ephio.protocol.Report;
import io.ephio.protocol.TransferOrder;
import io.ephio.protocol.TransferReport;
import io.ephio.protocol.Transport;
import io.ephio.protocol.VolumeOrder;
import io.ephio.protocol.VolumeReport;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A data node that obeys its orders at once. A volume's content is a set of words. */
final class FakeAgent {
    static final class Disk {
        final Set<String> content = new HashSet<>();
        VolumeOrder order;

        Disk(VolumeOrder order) {
            this.order = order;
        }
    }

    /** The file system that all data nodes stage to and from. */
    static final class Outside {
        final Set<String> results = new HashSet<>();
        final List<TransferOrder> copied = new ArrayList<>();
        Predicate<TransferOrder> fails = order -> false;
        Predicate<TransferOrder> hangs = order -> false;
        String fingerprint = "first";
        long datasetBytes = 100;
    }

    final String name;
    final Map<UUID, Disk> disks = new LinkedHashMap<>();
    /** The content of every volume that was deleted. */
    final Set<String> deleted = new HashSet<>();

    boolean silent;
    boolean broken;
    private final long poolBytes;
    private final Outside outside;
    private final Map<UUID, TransferReport> transfers = new LinkedHashMap<>();
    private Orders orders = new Orders("", List.of(), List.of(), List.of(), List.of());

    FakeAgent(String name, long poolBytes, Outside outside) {
        this.name = name;
        this.poolBytes = poolBytes;
        this.outside = outside;
    }

    void restart() {
        orders = new Orders("", List.of(), List.of(), List.of(), List.of());
        transfers.clear();
    }

    long usedBytes() {
        return disks.values().stream().mapToLong(disk -> disk.order.sizeBytes()).sum();
    }

    void obey(Orders next) {
        orders = next;
        for (UUID id : next.release()) {
            Disk gone = disks.remove(id);
            deleted.addAll(gone == null ? Set.of() : gone.content);
        }
        for (VolumeOrder order : next.volumes()) {
            if (disks.containsKey(order.id())) {
                disks.get(order.id()).order = order;
            } else if (order.fresh() && !broken) {
                disks.put(order.id(), new Disk(order));
            }
        }
        transfers
                .keySet()
                .retainAll(next.transfers().stream().map(TransferOrder::id).toList());
        next.transfers().stream()
                .filter(order -> !transfers.containsKey(order.id()) && !outside.hangs.test(order))
                .forEach(order -> transfers.put(order.id(), run(order)));
    }

    private TransferReport run(TransferOrder order) {
        Disk disk = disks.get(order.volume());
        if (outside.fails.test(order) || (order.volume() != null && disk == null)) {
            return new TransferReport(order.id(), TransferReport.State.FAILED, 0, 0, 0, "", order.outside() + ": no");
        }
        switch (order.kind()) {
            case IN -> disk.content.add(order.outside());
            case OUT -> outside.results.addAll(disk.content);
            case SURVEY, CHECK -> {}
        }
        if (disk != null) {
            outside.copied.add(order);
        }
        long bytes = outside.datasetBytes;
        return new TransferReport(order.id(), TransferReport.State.DONE, bytes, bytes, 1, outside.fingerprint, "");
    }

    Report report() {
        Map<UUID, VolumeReport> found = new LinkedHashMap<>();
        disks.forEach((id, disk) ->
                found.put(id, new VolumeReport(id, VolumeReport.State.UNKNOWN, disk.order.sizeBytes(), Map.of(), "")));
        for (VolumeOrder order : orders.volumes()) {
            Map<UUID, String> endpoints = order.exports().stream().collect(Collectors.toMap(Export::id, one -> name));
            found.put(
                    order.id(),
                    disks.containsKey(order.id())
                            ? new VolumeReport(order.id(), VolumeReport.State.READY, order.sizeBytes(), endpoints, "")
                            : new VolumeReport(order.id(), VolumeReport.State.FAILED, 0, Map.of(), "disk error"));
        }
        return new Report(
                orders.version(),
                0,
                EnumSet.allOf(Transport.class),
                poolBytes,
                List.copyOf(found.values()),
                List.copyOf(transfers.values()));
    }
}
