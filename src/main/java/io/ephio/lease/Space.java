package io.ephio.lease;

import io.ephio.lease.Claims.Room;
import io.ephio.placement.Decision;
import io.ephio.placement.Ledger;
import io.ephio.placement.Placement;
import io.ephio.placement.Shard;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** What is free, what is claimed, and how to place something without taking what others were promised. */
final class Space {
    private final Books books;
    private final Leases leases;
    private final Agents agents;

    Space(Books books, Leases leases, Agents agents) {
        this.books = books;
        this.leases = leases;
        this.agents = agents;
    }

    /** The space that a lease counts on but has no volumes for yet. */
    static Claims claim(Lease lease) {
        return Claims.of(lease.unplaced(), lease.phase == Phase.PLACING ? lease.nodes.size() : lease.claimedNodes);
    }

    List<Lease> claimants() {
        return leases.within(Phase.STAGING_IN, Phase.PLACING);
    }

    Claims promised() {
        var promised = new Claims();
        claimants().forEach(lease -> promised.add(claim(lease)));
        return promised;
    }

    /** What is free on the data nodes that are up. */
    List<Room> rooms() {
        return rooms(books.ledger());
    }

    /** The same, if these volumes were gone. */
    List<Room> roomsWithout(Collection<Volume> gone) {
        Ledger ledger = books.ledger().copy();
        gone.forEach(volume -> ledger.release(Books.space(volume.dataNode(), 1, volume.sizeBytes())));
        return rooms(ledger);
    }

    private List<Room> rooms(Ledger ledger) {
        return books.site().dataNodes().keySet().stream()
                .filter(agents::isUp)
                .map(name -> new Room(name, Math.max(0, ledger.freeBytes(name)), ledger.freeVolumes(name)))
                .toList();
    }

    boolean leavesRoom(Placement placement, Claims others) {
        Ledger after = books.ledger().copy();
        placement.shards().stream().map(Space::spaceOf).forEach(after::book);
        return others.fit(rooms(after));
    }

    private static Shard spaceOf(Shard shard) {
        return Books.space(shard.dataNode(), shard.volumes(), shard.volumeBytes());
    }

    /** The best placement that leaves room for the claims of others, or failing that, the best one. */
    Decision decide(Ledger ledger, Claims own, Claims others, Function<Ledger, Decision> placer) {
        Decision best = placer.apply(ledger);
        if (!(best instanceof Placement placement) || others.isEmpty() || leavesRoom(placement, others)) {
            return best;
        }
        return others.packBeside(own, rooms())
                .map(kept -> {
                    Ledger beside = ledger.copy();
                    kept.forEach(beside::book);
                    return placer.apply(beside);
                })
                .filter(Placement.class::isInstance)
                .orElse(best);
    }
}
