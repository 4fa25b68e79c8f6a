package io.ephio.lease;

import io.ephio.protocol.TransferOrder;
import io.ephio.request.Direction;
import io.ephio.request.Transfer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gets a lease's data onto its volumes before Slurm may start the job. */
final class Staging {
    private final Leases leases;
    private final Volumes volumes;
    private final Holds holds;
    private final Agents agents;
    private final Datasets datasets;
    private final Copies copies;
    private final Ending ending;

    Staging(
            Leases leases,
            Volumes volumes,
            Holds holds,
            Agents agents,
            Datasets datasets,
            Copies copies,
            Ending ending) {
        this.leases = leases;
        this.volumes = volumes;
        this.holds = holds;
        this.agents = agents;
        this.datasets = datasets;
        this.copies = copies;
        this.ending = ending;
    }

    /** The lease holds a volume for each service that has data. */
    void stageIn(Lease lease) {
        var paths = new JobPaths(lease.job, null);
        List<Copy> planned = new ArrayList<>();
        for (Transfer transfer : lease.request().transfers()) {
            if (transfer.direction() == Direction.IN) {
                String outside = paths.outside(transfer.outsidePath());
                holds.of(lease, transfer.service())
                        .forEach(volume -> planned.add(
                                copies.plan(lease, TransferOrder.Kind.IN, volume, paths.inside(transfer), outside)));
            }
        }
        copies.replace(lease, planned);
        lease.staged = List.copyOf(lease.held.keySet());
        leases.explain(lease, "");
        leases.move(lease, Phase.STAGING_IN);
        follow(lease);
    }

    void advance() {
        leases.in(Phase.STAGING_IN).forEach(this::follow);
    }

    private void follow(Lease lease) {
        boolean done = copies.run(lease);
        Optional<String> failure = Copies.failure(lease);
        for (Volume volume : holds.of(lease)) {
            Optional<String> fault =
                    agents.isLost(volume.dataNode()) ? Optional.of("it is down") : volumes.failure(volume.id());
            boolean irreplaceable = volume.workspace() != null && volume.state() == Volume.State.MADE;
            if (fault.isPresent() && !irreplaceable) {
                lease.avoided.add(volume.dataNode());
                backToWaiting(lease, volume.dataNode() + ": " + fault.get());
                return;
            }
            if (volume.replica() != null) {
                done &= volume.replica().complete();
                failure = failure.or(() -> datasets.failure(volume));
            }
        }
        if (failure.isPresent()) {
            ending.fail(lease, Outcome.NOT_STAGED, failure.get());
        } else if (done) {
            lease.deferred = false;
            leases.move(lease, Phase.ADMITTED);
        }
    }

    /** It gives up its claim and whatever was staged for it alone. */
    void backToWaiting(Lease lease, String reason) {
        copies.replace(lease, List.of());
        holds.letGo(lease, volume -> true);
        lease.staged = List.of();
        lease.pin = lease.pin.reopened();
        leases.explain(lease, reason);
        leases.move(lease, Phase.WAITING);
    }
}
