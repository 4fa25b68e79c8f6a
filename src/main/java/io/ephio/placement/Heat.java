package io.ephio.placement;

import java.util.List;

/**
 * A coarse, quick price for where jobs stand: what each leaf and pod asks of storage, against what its nearest data
 * nodes give. A node that will be free is expected to ask for the cluster's mean. So a heavy job is cheap where storage
 * is idle, and a light one where it is busy, because there it keeps a heavy one out.
 */
final class Heat {
    private static final double POD_WEIGHT = 0.15;
    private static final double LEAF_WEIGHT = 0.01;
    private static final double STEEPEST_USE = 2;

    private final Leaves leaves;
    private final double pressure;
    private final double meanNodeRate;

    // By leaf, then by pod.
    private final double[] supply;
    private final long[] demand;

    Heat(Ledger ledger, Conditions conditions) {
        Network network = ledger.network();
        leaves = network.leaves();
        var forecast = new Forecast(ledger, conditions, List.of());
        pressure = forecast.pressure();
        meanNodeRate = forecast.meanNodeRate();
        supply = new double[leaves.count() + leaves.pods().size()];
        demand = new long[supply.length];
        for (int position = 0; position < network.positions().size(); position++) {
            int leaf = leaves.of(position);
            double near = network.neighbourhoods().supply(position);
            supply[leaf] += near;
            supply[pod(leaf)] += near;
            long asked = (long) forecast.demand(position);
            demand[leaf] += asked;
            demand[pod(leaf)] += asked;
        }
    }

    /** From 0 on an idle cluster to 1 on a busy one. */
    double pressure() {
        return pressure;
    }

    /** By how much a node of this rate asks for more than a free one is expected to. */
    long excess(long nodeRate) {
        return nodeRate - (long) meanNodeRate;
    }

    /** What {@link #add} would return. */
    double price(int leaf, long rate) {
        return pressure * (LEAF_WEIGHT * rise(leaf, rate) + POD_WEIGHT * rise(pod(leaf), rate));
    }

    /** Returns the change in the price of all. Adding the negative restores the state exactly. */
    double add(int leaf, long rate) {
        double price = price(leaf, rate);
        demand[leaf] += rate;
        demand[pod(leaf)] += rate;
        return price;
    }

    double add(Siting siting, long nodeRate) {
        double price = 0;
        for (int i = 0; i < siting.leaves.length; i++) {
            price += add(siting.leaves[i], nodeRate * siting.counts[i]);
        }
        return price;
    }

    private int pod(int leaf) {
        return leaves.count() + leaves.podOf(leaf);
    }

    private double rise(int area, long rate) {
        double given = Math.max(1, supply[area]);
        return given * (curve((demand[area] + rate) / given) - curve(demand[area] / given));
    }

    private static double curve(double use) {
        double bent = Math.max(0, Math.min(use, STEEPEST_USE));
        return bent * bent * (bent / 3 + use - bent);
    }
}
