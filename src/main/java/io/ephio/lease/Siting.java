package io.ephio.lease;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import io.ephio.placement.Conditions;
import io.ephio.placement.Decision;
import io.ephio.placement.Ledger;
import io.ephio.placement.Placement;
import io.ephio.placement.Placer;
import io.ephio.placement.Refusal;
import io.ephio.placement.Shard;
import io.ephio.request.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Chooses a lease's shards for the nodes that it was given. Data stays where it is; all else is placed afresh. */
final class Siting {
    /** @param fresh those of the shards whose volumes have yet to be made */
    record Choice(List<Shard> shards, List<Shard> fresh, List<String> explanation, Optional<Refusal> refusal) {}

    private final Books books;
    private final Leases leases;
    private final Holds holds;
    private final Agents agents;
    private final Space space;

    Siting(Books books, Leases leases, Holds holds, Agents agents, Space space) {
        this.books = books;
        this.leases = leases;
        this.holds = holds;
        this.agents = agents;
        this.space = space;
    }

    Choice choose(Lease lease) {
        long now = leases.now() / 1000;
        long limit = lease.job.limitSeconds();
        Conditions conditions =
                agents.conditions(lease.avoided).during(now, limit == 0 ? Conditions.NEVER : now + limit);
        Ledger ledger = lease.held.isEmpty() ? books.ledger() : books.ledger().copy();
        List<Decision> decisions = new ArrayList<>();
        for (String service : lease.held.keySet()) {
            Decision decision = toHeld(lease, lease.service(service), ledger, conditions);
            shards(decision).forEach(shard -> ledger.book(Books.traffic(shard)));
            decisions.add(decision);
        }
        List<Shard> fresh = List.of();
        if (!lease.unplaced().isEmpty()) {
            Claims own = Space.claim(lease);
            Placer placer = books.site().placer();
            Decision decision = space.decide(
                    ledger,
                    own,
                    space.promised().remove(own),
                    on -> placer.place(lease.unplaced(), lease.nodes, on, conditions));
            fresh = shards(decision);
            decisions.add(decision);
        }
        return new Choice(
                decisions.stream()
                        .flatMap(decision -> shards(decision).stream())
                        .toList(),
                fresh,
                decisions.stream()
                        .filter(Placement.class::isInstance)
                        .flatMap(decision -> ((Placement) decision).explanation().lines().stream())
                        .toList(),
                decisions.stream()
                        .filter(Refusal.class::isInstance)
                        .map(Refusal.class::cast)
                        .findFirst());
    }

    private static List<Shard> shards(Decision decision) {
        return decision instanceof Placement placement ? placement.shards() : List.of();
    }

    /** Shares the nodes out among volumes that exist. */
    private Decision toHeld(Lease lease, Service service, Ledger ledger, Conditions conditions) {
        List<Volume> held = holds.of(lease, service.name());
        long size = held.get(0).sizeBytes();
        Multiset<String> holders = held.stream().map(Volume::dataNode).collect(ImmutableMultiset.toImmutableMultiset());
        Conditions only = conditions.withDown(Sets.union(
                        conditions.down(),
                        Sets.difference(books.site().dataNodes().keySet(), holders.elementSet()))
                .immutableCopy());
        Ledger offered = ledger;
        if (service.kind().perNode()) {
            // As if each holder had room for exactly the volumes that are staged on it.
            offered = ledger.copy();
            for (Volume volume : held) {
                offered.release(Books.space(volume.dataNode(), 1, size));
            }
            for (String dataNode : holders.elementSet()) {
                offered.book(
                        Books.space(dataNode, Math.max(0, offered.freeVolumes(dataNode) - holders.count(dataNode)), 0));
            }
        } else {
            only = only.withHeld(Map.of(service.name(), holders.elementSet()));
        }
        return books.site().placer().place(List.of(Inventory.sized(service, size)), lease.nodes, offered, only);
    }
}
