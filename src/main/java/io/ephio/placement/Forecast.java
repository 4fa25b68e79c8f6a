package io.ephio.placement;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.List;

/**
 * The load that other jobs are likely to put on a resource, on average over the time of the job being placed. Running
 * jobs count until they end. Nodes that are idle, or will be, bring the cluster's mean load to their nearest data nodes.
 */
final class Forecast {
    /** Demand comes in lumps, so room for just the mean would often be too little. */
    private static final double MARGIN = 1.6;
    /** The part of all drives' bandwidth from which a cluster counts as busy. */
    private static final double BUSY = 0.3;

    private final double pressure;
    private final Ledger ledger;
    private final Conditions conditions;
    private final Multiset<Integer> own = HashMultiset.create();
    private final double meanNodeRate;

    Forecast(Ledger ledger, Conditions conditions, List<Cohort> cohorts) {
        this.ledger = ledger;
        this.conditions = conditions;
        cohorts.forEach(cohort -> own.add(cohort.number(), cohort.nodes().size()));
        double total = 0;
        double offered = 1;
        for (int drives = 0; drives < ledger.network().dataNodes().size(); drives++) {
            total += ledger.asked(drives) + ledger.reserved(drives);
            offered += ledger.network().bytesPerSecond(drives);
        }
        pressure = Math.min(1, Math.pow(total / offered / BUSY, 2));
        meanNodeRate = total / Math.max(1, ledger.network().neighbourhoods().computeNodes());
    }

    /** From 0 on an idle cluster to 1 on a busy one: how likely later jobs are to need the room that this one takes. */
    double pressure() {
        return pressure;
    }

    /** What a free node is expected to ask for. */
    double meanNodeRate() {
        return meanNodeRate;
    }

    /** What the nodes of a position are likely to ask for, on average over the job's time. */
    double demand(int position) {
        double demand = ledger.network().neighbourhoods().computeNodes(position) * meanNodeRate;
        for (Ledger.Claim claim : ledger.occupants(position)) {
            demand += claim.amount()
                    * conditions.overlap(claim.traffic())
                    * (claim.traffic().nodeBytesPerSecond() - meanNodeRate);
        }
        return Math.max(0, demand);
    }

    double load(int resource) {
        double load = ledger.reserved(resource) + lasting(ledger.claims(resource));
        if (ledger.network().isDrives(resource)) {
            for (Neighbourhoods.Neighbours near :
                    ledger.network().neighbourhoods().of(resource)) {
                double idle = near.nodes() - own.count(near.position()) - lasting(ledger.occupants(near.position()));
                load += Math.max(0, idle) * near.share() * MARGIN * meanNodeRate;
            }
        }
        return load;
    }

    private double lasting(List<Ledger.Claim> claims) {
        double sum = 0;
        for (Ledger.Claim claim : claims) {
            sum += claim.amount() * conditions.overlap(claim.traffic());
        }
        return sum;
    }
}
