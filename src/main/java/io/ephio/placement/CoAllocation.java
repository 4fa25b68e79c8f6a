package io.ephio.placement;

import io.ephio.units.Hostlist;
import io.ephio.units.Rates;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Chooses compute nodes and shards for a batch of wishes. Each in turn compares Slurm's own choice with a shortlist,
 * by the cost of real shards on a ledger that holds those of the wishes before it.
 */
final class CoAllocation {
    private static final int SHORTLIST = 5;

    /** A berth with the price of its siting, and its shards' greedy start. */
    private record Bid(Berth berth, List<String> nodes, double price, Draft draft) {
        double cost() {
            return draft.isFeasible() ? price + draft.tally.cost() : Double.POSITIVE_INFINITY;
        }
    }

    private final Placer placer;
    private final Policy policy;
    private final Ledger ledger;
    private final Network network;
    private final List<Applicant> applicants;
    private final Heat heat;
    private final double hopPrice;
    private final BitSet taken = new BitSet();

    /** Books the shards in {@code ledger}. */
    CoAllocation(Placer placer, Policy policy, List<Wish> wishes, Ledger ledger, Conditions conditions) {
        this.placer = placer;
        this.policy = policy;
        this.ledger = ledger;
        network = ledger.network();
        applicants = wishes.stream()
                .map(wish -> new Applicant(wish, network, policy, conditions))
                .toList();
        long medianEnd = wishes.stream().mapToLong(Wish::end).sorted().toArray()[wishes.size() / 2];
        heat = new Heat(ledger, conditions.during(conditions.now(), medianEnd));
        hopPrice = policy.steering().compactness() * network.neighbourhoods().evenShare();
    }

    List<Choice> choices() {
        return applicants.stream().map(this::choose).toList();
    }

    private Choice choose(Applicant applicant) {
        Wish wish = applicant.wish;
        Optional<Berth> unsteered = applicant.unsteered(taken);
        if (unsteered.isEmpty()) {
            String message = "it needs %s, and only %d of its candidates are left"
                    .formatted(
                            Explainer.plural(wish.nodes(), "node"),
                            IntStream.of(applicant.free(taken)).sum());
            return refused(wish, List.of(), new Refusal("nodes", message, false));
        }
        Optional<Refusal> forbidden = policy.refusal(wish.services(), wish.nodes());
        if (forbidden.isPresent()) {
            return refused(wish, network.names(unsteered.get().hosts()), forbidden.get());
        }
        var scout = new Scout(applicant, network.leaves(), heat, hopPrice, taken);
        Bid own = bid(applicant, scout, unsteered.get());
        Bid best = own;
        Steering steering = policy.steering();
        double asked = (double) applicant.nodeRate * wish.nodes();
        if (steering.enabled() && !wish.services().isEmpty()) {
            double widest = own.draft().isFeasible()
                    ? own.berth().siting().spread + steering.mostExtraHops()
                    : Double.MAX_VALUE;
            double toBeat = own.cost() - steering.leastGain() * asked;
            for (Siting siting : scout.shortlist(SHORTLIST, widest)) {
                Bid bid = bid(applicant, scout, new Berth(siting, applicant.hosts(siting, taken)));
                if (bid.cost() < Math.min(toBeat, best.cost())) {
                    best = bid;
                }
            }
        }
        Decision decision = placer.place(wish.services(), best.nodes(), ledger, applicant.conditions);
        if (!(decision instanceof Placement placement)) {
            return refused(wish, best.nodes(), forAnyNodes((Refusal) decision, applicant));
        }
        placement.shards().forEach(ledger::book);
        taken.or(best.berth().hosts());
        heat.add(best.berth().siting(), heat.excess(applicant.nodeRate));
        boolean guaranteed = placement.shards().stream().anyMatch(Shard::guaranteed);
        long gain = best.equals(own) ? 0 : Math.round(own.draft().isFeasible() ? own.cost() - best.cost() : asked);
        List<String> pin = IntStream.of(best.berth().siting().leaves)
                .mapToObj(network.leaves()::hosts)
                .flatMap(List::stream)
                .filter(name -> network.dataNode(name) < 0 || applicant.mayUse(name))
                .toList();
        return new Choice(
                wish.id(),
                best.nodes(),
                pin,
                placement,
                guaranteed,
                gain,
                steering.enabled() && (guaranteed || !best.equals(own)),
                List.of(
                        "pin: " + Hostlist.compress(pin),
                        "Slurm's own choice: " + Hostlist.compress(own.nodes()),
                        "gain: " + Rates.format(gain)));
    }

    private Bid bid(Applicant applicant, Scout scout, Berth berth) {
        List<String> nodes = network.names(berth.hosts());
        var problem =
                new Problem(applicant.wish.services(), Cohort.of(network, nodes), ledger, policy, applicant.conditions);
        return new Bid(berth, nodes, scout.price(berth.siting()), problem.start());
    }

    /** What fails for ever on these nodes may fit on others, unless it fails wherever they are. */
    private Refusal forAnyNodes(Refusal refusal, Applicant applicant) {
        Wish wish = applicant.wish;
        if (!refusal.forever()) {
            return refusal;
        }
        return placer.claim(wish.services(), wish.nodes(), ledger, applicant.conditions) instanceof Refusal anywhere
                        && anywhere.forever()
                ? anywhere
                : new Refusal(refusal.rule(), "on the nodes that it could get now, " + refusal.message(), false);
    }

    private static Choice refused(Wish wish, List<String> nodes, Refusal refusal) {
        return new Choice(
                wish.id(), nodes, List.of(), refusal, false, 0, false, List.of("not steered: " + refusal.message()));
    }
}
