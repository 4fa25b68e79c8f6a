package io.ephio.lease;

import io.ephio.placement.Placement;
import io.ephio.placement.Shard;
import io.ephio.protocol.Export;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/** Turns a placement into volumes, exports and entries in the ledger, and takes them back. */
final class Grants {
    private final Books books;
    private final Volumes volumes;

    Grants(Books books, Leases leases, Volumes volumes) {
        this.books = books;
        this.volumes = volumes;
        leases.all().stream()
                .filter(lease -> lease.phase.within(Phase.EXPORTING, Phase.UNMOUNTING))
                .forEach(this::open);
    }

    void give(Lease lease, Placement placement) {
        List<Attachment> attachments = new ArrayList<>();
        for (Shard shard : placement.shards()) {
            String address = Objects.requireNonNull(books.site().dataNodes().get(shard.dataNode()))
                    .address(shard.fabric());
            for (String node : shard.nodes()) {
                UUID volume = volumes.create(shard.dataNode(), shard.volumeBytes(), lease.job.owner());
                attachments.add(new Attachment(shard.service(), volume, List.of(node), shard.transport(), address));
            }
        }
        lease.grant = new Grant(
                placement.shards(), attachments, placement.explanation().lines());
        open(lease);
    }

    private void open(Lease lease) {
        lease.grant.shards().forEach(shard -> books.book(Books.traffic(shard)));
        for (Attachment attachment : lease.grant.attachments()) {
            List<Export.Client> clients = attachment.nodes().stream()
                    .map(node -> Secrets.client(lease, node))
                    .toList();
            String subsystem = Secrets.subsystem(attachment.volume());
            volumes.export(
                    attachment.volume(), new Export(attachment.transport(), attachment.address(), subsystem, clients));
        }
    }

    /** Once for each grant. */
    void takeBack(Lease lease) {
        lease.grant.shards().forEach(shard -> books.release(Books.traffic(shard)));
        lease.grant.attachments().forEach(attachment -> volumes.release(attachment.volume()));
    }
}
