package io.ephio.lease;

import com.google.common.collect.Maps;
import io.ephio.input.CannotBeDone;
import io.ephio.placement.Conditions;
import io.ephio.placement.Decision;
import io.ephio.placement.Ledger;
import io.ephio.placement.Placement;
import io.ephio.placement.Placer;
import io.ephio.placement.Refusal;
import io.ephio.placement.Shard;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Lets in a lease whose turn has come: it gets its claim, its workspaces, and volumes for what must be staged. */
final class Entrance {
    /**
     * Why a lease still waits.
     *
     * @param claims the room that it lacks, unless there is another obstacle
     */
    record Result(Claims claims, String obstacle) {}

    private final Books books;
    private final Agents agents;
    private final Space space;
    private final Surveys surveys;
    private final Datasets datasets;
    private final Supply supply;
    private final Staging staging;
    private final Foresight foresight;

    Entrance(
            Books books,
            Agents agents,
            Space space,
            Surveys surveys,
            Datasets datasets,
            Supply supply,
            Staging staging,
            Foresight foresight) {
        this.foresight = foresight;
        this.books = books;
        this.agents = agents;
        this.space = space;
        this.surveys = surveys;
        this.datasets = datasets;
        this.supply = supply;
        this.staging = staging;
    }

    /** Whether a lease whose turn has come must keep its place for a moment, until its leaves can be chosen. */
    boolean lingers(Lease lease, Needs needs) {
        return !needs.staged().isEmpty() && foresight.isAwaited(lease);
    }

    /** @throws CannotBeDone if the lease can never enter */
    Result enter(Lease lease, Needs needs, int nodes, Claims promised, Quotas quotas) {
        if (surveys.forgetStale(lease)) {
            books.changed();
            return new Result(new Claims(), "measuring its datasets again");
        }
        Claims all = Claims.of(needs.later(), nodes);
        List<Shard> shards = List.of();
        if (!needs.staged().isEmpty()) {
            Claims others = new Claims().add(promised).add(all);
            Decision decision = space.decide(
                    books.ledger(),
                    needs.claims(nodes).remove(all),
                    others,
                    ledger -> place(lease, needs, nodes, ledger));
            if (decision instanceof Refusal refusal) {
                if (refusal.forever()) {
                    throw new CannotBeDone(refusal.message());
                }
                return new Result(all, refusal.message());
            }
            var placement = (Placement) decision;
            shards = placement.shards();
            all.add(Claims.of(shards));
            if (!space.leavesRoom(placement, others)) {
                return new Result(all, "");
            }
        }
        Job job = lease.job;
        Optional<String> over = quotas.obstacle(job.owner().name(), job.account(), all.bytes());
        if (over.isPresent()) {
            return new Result(all, over.get());
        }
        quotas.charge(job.owner().name(), job.account(), all.bytes());
        lease.claimedNodes = nodes;
        needs.attached().forEach((name, workspace) -> supply.attach(lease, lease.service(name), workspace));
        supply.provide(lease, shards, needs.datasets());
        needs.datasets()
                .values()
                .forEach(data -> datasets.evictOutdated(job.owner(), data.source(), data.fingerprint()));
        staging.stageIn(lease);
        return new Result(all, "");
    }

    /** Near the nodes that the job is expected to get, if that is known. */
    private Decision place(Lease lease, Needs needs, int nodes, Ledger ledger) {
        Placer placer = books.site().placer();
        Conditions conditions = agents.conditions(lease.avoided)
                .withHeld(Maps.transformValues(
                        needs.datasets(),
                        data -> data.replicas().stream().map(Volume::dataNode).collect(Collectors.toSet())));
        List<String> expected = foresight.nodes(lease, needs, ledger);
        boolean perNode =
                needs.staged().stream().anyMatch(service -> service.kind().perNode());
        if ((perNode ? expected.size() == nodes : !expected.isEmpty())
                && placer.place(needs.staged(), expected, ledger, conditions) instanceof Placement near) {
            return near;
        }
        return placer.claim(needs.staged(), nodes, ledger, conditions);
    }
}
