package io.ephio.placement;

import java.util.Arrays;

/**
 * What one best-effort service loses to overload. It runs at the pace of its slowest node, so the worst of its
 * resources sets its loss. A little of their 4-norm is mixed in, so that relieving one of two equally bad resources
 * already counts as progress. The norm's sum is in fixed point, so that undoing a change restores the cost exactly.
 */
final class Pace {
    private static final double ONE = 0x1p44;
    private static final double NORM_PART = 0.2;

    final long nodeRate;
    private final double worth;
    /** By slot, the part of its rate that one resource denies it. */
    private double[] shortfalls = new double[4];

    private int slots;
    private double worst;
    private long sum;
    private long cost;

    /** {@code worth} is the cost of the service getting nothing. */
    Pace(long nodeRate, double worth) {
        this.nodeRate = nodeRate;
        this.worth = worth;
    }

    /** For one more resource. */
    int newSlot() {
        if (slots == shortfalls.length) {
            shortfalls = Arrays.copyOf(shortfalls, 2 * slots);
        }
        return slots++;
    }

    /** Notes that a resource gives each node at most {@code level}, and returns the change in cost. */
    long limit(int slot, double level) {
        double shortfall = level >= nodeRate ? 0 : 1 - level / nodeRate;
        double old = shortfalls[slot];
        if (shortfall == old) {
            return 0;
        }
        shortfalls[slot] = shortfall;
        sum += term(shortfall) - term(old);
        if (shortfall > worst) {
            worst = shortfall;
        } else if (old == worst) {
            worst = 0;
            for (int i = 0; i < slots; i++) {
                worst = shortfalls[i] > worst ? shortfalls[i] : worst;
            }
        }
        long before = cost;
        cost = (long) (worth * ((1 - NORM_PART) * worst + NORM_PART * Math.sqrt(Math.sqrt(sum / ONE))));
        return cost - before;
    }

    private static long term(double shortfall) {
        return (long) (shortfall * shortfall * shortfall * shortfall * ONE);
    }
}
