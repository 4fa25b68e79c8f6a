package io.ephio.placement;

/**
 * What one best-effort service loses to overload. It runs at the pace of its slowest node, so its loss is set by the
 * worst of its resources. A 4-norm stands in for that maximum, so that relieving one of two equally bad resources
 * already counts as progress. Sums are in fixed point, so that undoing a change restores them exactly.
 */
final class Pace {
    private static final double ONE = 0x1p44;

    final long nodeRate;
    private final double worth;
    private long shortfalls;
    private long cost;

    /** {@code worth} is the cost of the service getting nothing. */
    Pace(long nodeRate, double worth) {
        this.nodeRate = nodeRate;
        this.worth = worth;
    }

    /** The term for a resource that gives each node at most {@code level}. */
    long shortfall(double level) {
        double missing = Math.max(0, 1 - level / nodeRate);
        return (long) (missing * missing * missing * missing * ONE);
    }

    /** Adds to the sum of the terms, and returns the change in cost. */
    long add(long change) {
        shortfalls += change;
        long before = cost;
        cost = (long) (worth * Math.sqrt(Math.sqrt(shortfalls / ONE)));
        return cost - before;
    }
}
