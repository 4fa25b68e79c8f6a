package io.ephio.lease;

import io.ephio.placement.Conditions;
import io.ephio.placement.Decision;
import io.ephio.placement.Ledger;
import io.ephio.placement.Placement;
import io.ephio.placement.Refusal;
import io.ephio.protocol.VolumeReport;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Takes a lease from the nodes that Slurm granted to volumes that are ready to mount. */
final class Provisioning {
    /** Long enough for agents to call a restarted server, and for released volumes to go. */
    private static final Duration PLACING_PATIENCE = Duration.ofSeconds(15);

    private static final Duration EXPORTING_PATIENCE = Duration.ofSeconds(90);

    private final Books books;
    private final Leases leases;
    private final Volumes volumes;
    private final Agents agents;
    private final Admission admission;
    private final Grants grants;
    private final Ending ending;
    private long triedAt = -1;

    Provisioning(
            Books books,
            Leases leases,
            Volumes volumes,
            Agents agents,
            Admission admission,
            Grants grants,
            Ending ending) {
        this.books = books;
        this.leases = leases;
        this.volumes = volumes;
        this.agents = agents;
        this.admission = admission;
        this.grants = grants;
        this.ending = ending;
    }

    void advance() {
        leases.in(Phase.EXPORTING).forEach(this::watch);
        boolean news = triedAt != books.changes();
        for (Lease lease : leases.in(Phase.PLACING)) {
            if (news || leases.overdue(lease, PLACING_PATIENCE)) {
                place(lease);
            }
        }
        triedAt = books.changes();
    }

    private void place(Lease lease) {
        Decision decision = decide(lease);
        if (decision instanceof Placement placement) {
            grants.give(lease, placement);
            leases.explain(lease, "");
            leases.move(lease, Phase.EXPORTING);
        } else if (decision instanceof Refusal refusal) {
            // Slurm chose these nodes, and may choose others next time: only repeated failure ends the job.
            if (refusal.forever() || leases.overdue(lease, PLACING_PATIENCE)) {
                String before = lease.reason.isEmpty() ? "" : lease.reason + "; ";
                ending.fail(lease, Outcome.NOT_PLACED, before + refusal.message());
            }
        }
    }

    /** The best placement that leaves room for the claims of others, or failing that, the best one. */
    private Decision decide(Lease lease) {
        Decision best = decide(lease, books.ledger());
        if (!(best instanceof Placement placement)) {
            return best;
        }
        Claims own = Claims.of(lease.request(), lease.nodes.size());
        Claims others = admission.promised().remove(own);
        Ledger after = books.ledger().copy();
        placement.shards().forEach(after::book);
        if (others.fit(admission.rooms(after))) {
            return best;
        }
        return others.packBeside(own, admission.rooms(books.ledger()))
                .map(kept -> {
                    Ledger beside = books.ledger().copy();
                    kept.forEach(beside::book);
                    return decide(lease, beside);
                })
                .filter(Placement.class::isInstance)
                .orElse(best);
    }

    private Decision decide(Lease lease, Ledger ledger) {
        long now = leases.now() / 1000;
        long limit = lease.job.limitSeconds();
        Conditions conditions =
                agents.conditions(lease.avoided).during(now, limit == 0 ? Conditions.NEVER : now + limit);
        return books.site().placer().place(lease.request().services(), lease.nodes, ledger, conditions);
    }

    /** If a data node lets the lease down, all of its volumes are given back and it is placed again without. */
    private void watch(Lease lease) {
        Map<String, String> faults = new LinkedHashMap<>();
        boolean ready = true;
        for (Attachment attachment : lease.grant.attachments()) {
            Optional<VolumeReport> finding = volumes.finding(attachment.volume());
            VolumeReport.State state = finding.map(VolumeReport::state).orElse(VolumeReport.State.BUSY);
            if (state == VolumeReport.State.READY) {
                continue;
            }
            ready = false;
            String dataNode = volumes.withId(attachment.volume()).orElseThrow().dataNode();
            if (state == VolumeReport.State.FAILED) {
                faults.put(dataNode, finding.orElseThrow().problem());
            } else if (agents.isLost(dataNode) || leases.overdue(lease, EXPORTING_PATIENCE)) {
                faults.putIfAbsent(dataNode, "its agent did not make the volume in time");
            }
        }
        if (ready) {
            leases.move(lease, Phase.MOUNTING);
        } else if (!faults.isEmpty()) {
            var first = faults.entrySet().iterator().next();
            grants.takeBack(lease);
            lease.grant = Grant.NONE;
            lease.avoided.addAll(faults.keySet());
            leases.explain(lease, first.getKey() + ": " + first.getValue());
            leases.move(lease, Phase.PLACING);
        }
    }
}
