package io.ephio.placement;

import io.ephio.units.Hostlist;
import java.util.List;
import java.util.Locale;

/**
 * One siting of a wish, put to the test with real shards.
 *
 * @param price of the leaves, with what the other wishes of the batch lose or gain by it
 * @param draft the shards' greedy start
 */
record Bid(Berth berth, Offer offer, List<String> nodes, long price, Draft draft) {
    double cost() {
        return draft.isFeasible() ? (double) price + draft.tally.cost() : Double.POSITIVE_INFINITY;
    }

    /** The nodes, and what it would be like there. */
    String describe() {
        String leaves = offer.siting().leaves.length == 1
                ? "one leaf"
                : String.format(
                        Locale.ROOT, "%d leaves, %.1f hops apart", offer.siting().leaves.length, offer.siting().spread);
        String where = Hostlist.compress(nodes) + " (" + leaves + ")";
        if (!draft.isFeasible()) {
            return where + ", where it would break the "
                    + draft.failure().orElseThrow().rule().word() + " rule";
        }
        double asked = 0;
        double delivered = 0;
        double hops = 0;
        for (Demand demand : draft.tally.demands) {
            asked += demand.totalRate();
            delivered += (double) draft.pace(demand) * nodes.size();
            hops += demand.nodeRate() * draft.trunkHops(demand);
        }
        return asked == 0
                ? where
                : String.format(
                        Locale.ROOT,
                        "%s, with storage about %.1f trunk hops away and %.0f%% of its bandwidth",
                        where,
                        hops / asked,
                        100 * delivered / asked);
    }
}
