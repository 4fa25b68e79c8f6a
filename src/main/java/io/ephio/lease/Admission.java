package io.ephio.lease;

import io.ephio.lease.Claims.Room;
import io.ephio.placement.Ledger;
import io.ephio.units.Sizes;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Gives waiting leases their claims, in Slurm's order of priority, so that no job starts and then finds no room. */
final class Admission {
    /** Each new reason is a write to Slurm, and the amounts in it change all the time. */
    private static final Duration REASON_LIFE = Duration.ofMinutes(1);

    private static final String NO_AGENTS = "no data node is up";
    private static final Comparator<Lease> PRIORITY =
            Comparator.<Lease>comparingLong(lease -> -lease.job.priority()).thenComparingLong(lease -> lease.job.id());

    private record Asked(Site site, Job job, Claims claims) {}

    private final Books books;
    private final Leases leases;
    private final Agents agents;
    private final Ending ending;
    private final Map<Lease, Asked> asked = new HashMap<>();
    private long decidedAt = -1;

    Admission(Books books, Leases leases, Agents agents, Ending ending) {
        this.books = books;
        this.leases = leases;
        this.agents = agents;
        this.ending = ending;
    }

    void advance() {
        if (decidedAt == books.changes()) {
            return;
        }
        asked.keySet().removeIf(lease -> !lease.phase.within(Phase.WAITING, Phase.PLACING));
        List<Lease> waiting = leases.in(Phase.WAITING);
        if (!waiting.isEmpty()) {
            List<Room> rooms = rooms(books.ledger());
            Claims promised = promised();
            waiting.stream().sorted(PRIORITY).forEach(lease -> consider(lease, promised, rooms));
        }
        decidedAt = books.changes();
    }

    private void consider(Lease lease, Claims promised, List<Room> rooms) {
        if (!isScreened(lease)) {
            Optional<String> refusal = Screening.refusal(books.site(), lease);
            if (refusal.isPresent()) {
                ending.fail(lease, Outcome.REFUSED, refusal.get());
                return;
            }
        }
        Claims claim = claim(lease);
        if (promised.add(claim).fit(rooms)) {
            leases.explain(lease, "");
            leases.move(lease, Phase.ADMITTED);
            return;
        }
        promised.remove(claim);
        if (rooms.isEmpty()) {
            leases.explain(lease, NO_AGENTS);
        } else if (lease.reason.equals(NO_AGENTS) || leases.now() - lease.reasonMillis >= REASON_LIFE.toMillis()) {
            long free = rooms.stream().mapToLong(Room::bytes).sum() - promised.bytes();
            leases.explain(
                    lease,
                    "no room for %s yet: %s is free, and %d of %d data nodes are up"
                            .formatted(
                                    Sizes.format(claim.bytes()),
                                    Sizes.format(Math.max(0, free)),
                                    rooms.size(),
                                    books.site().dataNodes().size()));
        }
    }

    private boolean isScreened(Lease lease) {
        Asked known = asked.get(lease);
        return known != null && known.site.placer().equals(books.site().placer()) && known.job.equals(lease.job);
    }

    private Claims claim(Lease lease) {
        if (!isScreened(lease)) {
            int nodes = Screening.claimedNodes(lease.request(), lease.job, Screening.emptyRooms(books.site()));
            asked.put(lease, new Asked(books.site(), lease.job, Claims.of(lease.request(), nodes)));
        }
        return Objects.requireNonNull(asked.get(lease)).claims;
    }

    /** What admitted leases, and those about to be placed, count on. */
    Claims promised() {
        var promised = new Claims();
        leases.in(Phase.ADMITTED).forEach(lease -> promised.add(claim(lease)));
        leases.in(Phase.PLACING).forEach(lease -> promised.add(Claims.of(lease.request(), lease.nodes.size())));
        return promised;
    }

    /** What is free on the data nodes that are up. */
    List<Room> rooms(Ledger ledger) {
        return books.site().dataNodes().keySet().stream()
                .filter(agents::isUp)
                .map(name -> new Room(name, Math.max(0, ledger.freeBytes(name)), ledger.freeVolumes(name)))
                .toList();
    }
}
