package io.ephio.placement;

import java.util.Arrays;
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
    private final long[] prices;

    Heat(Ledger ledger, Conditions conditions) {
        Network network = ledger.network();
        leaves = network.leaves();
        var forecast = new Forecast(ledger, conditions, List.of());
        pressure = forecast.pressure();
        meanNodeRate = forecast.meanNodeRate();
        supply = new double[leaves.count() + leaves.pods().size()];
        demand = new long[supply.length];
        prices = new long[supply.length];
        for (int position = 0; position < network.positions().size(); position++) {
            int leaf = leaves.of(position);
            double near = network.neighbourhoods().supply(position);
            supply[leaf] += near;
            supply[pod(leaf)] += near;
            long asked = (long) forecast.demand(position);
            demand[leaf] += asked;
            demand[pod(leaf)] += asked;
        }
        Arrays.setAll(prices, area -> rise(area, demand[area]));
    }

    /** By how much a node of this rate asks for more than a free one is expected to. */
    long excess(long nodeRate) {
        return nodeRate - (long) meanNodeRate;
    }

    /** What {@link #add} would return. */
    double price(int leaf, long rate) {
        return rise(leaf, demand[leaf] + rate) + rise(pod(leaf), demand[pod(leaf)] + rate);
    }

    /** Returns the change in the price of all. Adding the negative restores the price exactly. */
    long add(int leaf, long rate) {
        return raise(leaf, rate) + raise(pod(leaf), rate);
    }

    long add(Siting siting, long nodeRate) {
        long price = 0;
        for (int i = 0; i < siting.leaves.length; i++) {
            price += add(siting.leaves[i], nodeRate * siting.counts[i]);
        }
        return price;
    }

    private int pod(int leaf) {
        return leaves.count() + leaves.podOf(leaf);
    }

    private long raise(int area, long rate) {
        demand[area] += rate;
        long rise = rise(area, demand[area]);
        prices[area] += rise;
        return rise;
    }

    /** The slope is the square of the use, up to a limit. */
    private long rise(int area, long asked) {
        double given = Math.max(1, supply[area]);
        double use = asked / given;
        double bent = use < 0 ? 0 : use < STEEPEST_USE ? use : STEEPEST_USE;
        double weight = pressure * (area < leaves.count() ? LEAF_WEIGHT : POD_WEIGHT);
        return (long) (weight * given * bent * bent * (use - bent * 2 / 3)) - prices[area];
    }
}
