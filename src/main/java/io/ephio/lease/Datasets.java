package io.ephio.lease;

import io.ephio.protocol.TransferOrder;
import io.ephio.protocol.TransferReport;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The replicas of datasets: filled once, shared by their owner's jobs, and kept until their space is needed. */
final class Datasets {
    private final Volumes volumes;
    private final Holds holds;
    private final Transfers transfers;

    Datasets(Volumes volumes, Holds holds, Transfers transfers) {
        this.volumes = volumes;
        this.holds = holds;
        this.transfers = transfers;
    }

    private static Volume.Replica replica(Volume volume) {
        return Objects.requireNonNull(volume.replica());
    }

    private List<Volume> all() {
        return volumes.lasting().stream()
                .filter(volume -> volume.replica() != null)
                .toList();
    }

    private List<Volume> copiesOf(Owner owner, String source) {
        return all().stream()
                .filter(volume -> volume.tenant().uid() == owner.uid()
                        && replica(volume).source().equals(source))
                .toList();
    }

    /** Those that hold the folder as it is now, or are being filled with it. */
    List<Volume> current(Owner owner, String source, String fingerprint) {
        return copiesOf(owner, source).stream()
                .filter(volume -> replica(volume).fingerprint().equals(fingerprint))
                .filter(volume -> failure(volume).isEmpty()
                        && volumes.failure(volume.id()).isEmpty())
                .toList();
    }

    void evictOutdated(Owner owner, String source, String fingerprint) {
        copiesOf(owner, source).stream()
                .filter(volume -> !replica(volume).fingerprint().equals(fingerprint) && holds.isIdle(volume))
                .forEach(volume -> volumes.release(volume.id()));
    }

    /** Least recently used first. */
    List<Volume> idle() {
        return all().stream()
                .filter(holds::isIdle)
                .sorted(Comparator.comparingLong(volume -> replica(volume).usedMillis()))
                .toList();
    }

    /** Why it could not be filled. */
    Optional<String> failure(Volume volume) {
        return transfers
                .end(volume.id())
                .filter(report -> report.state() == TransferReport.State.FAILED)
                .map(TransferReport::problem);
    }

    void advance() {
        for (Volume volume : all()) {
            Volume.Replica replica = replica(volume);
            boolean broken = volumes.failure(volume.id()).isPresent();
            if (holds.isIdle(volume) && (broken || !replica.complete())) {
                transfers.stop(volume.dataNode(), volume.id());
                volumes.release(volume.id());
            } else if (!replica.complete()) {
                fill(volume, replica);
            }
        }
    }

    private void fill(Volume volume, Volume.Replica replica) {
        if (transfers.end(volume.id()).isPresent() && failure(volume).isEmpty()) {
            transfers.stop(volume.dataNode(), volume.id());
            volumes.update(
                    volume.as(new Volume.Replica(replica.source(), replica.fingerprint(), true, replica.usedMillis())));
        } else if (volume.state() == Volume.State.MADE) {
            Volume.Tenant tenant = volume.tenant();
            transfers.start(
                    volume.dataNode(),
                    new TransferOrder(
                            volume.id(),
                            volume.id(),
                            TransferOrder.Kind.IN,
                            volume.id(),
                            "",
                            replica.source(),
                            tenant.name(),
                            tenant.uid(),
                            tenant.gid(),
                            replica.fingerprint()));
        }
    }
}
