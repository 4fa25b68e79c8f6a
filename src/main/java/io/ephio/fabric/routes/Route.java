package io.ephio.fabric.routes;

/** All shortest paths between a host and a target, as the share of a flow that each link carries. */
public final class Route {
    private final int trunkHops;
    private final int[] links;
    private final double[] outward;
    private final double[] back;
    private final long portBytesPerSecond;

    Route(int trunkHops, int[] links, double[] outward, double[] back, long portBytesPerSecond) {
        this.trunkHops = trunkHops;
        this.links = links;
        this.outward = outward;
        this.back = back;
        this.portBytesPerSecond = portBytesPerSecond;
    }

    /** Switch-to-switch links on each of the paths. */
    public int trunkHops() {
        return trunkHops;
    }

    public int size() {
        return links.length;
    }

    /** The i-th link, in the direction of a flow to the target or of one back from it. */
    public int link(int i, boolean toTarget) {
        return toTarget ? links[i] : Routes.opposite(links[i]);
    }

    public double share(int i, boolean toTarget) {
        return toTarget ? outward[i] : back[i];
    }

    /** What the host's own cables can carry on this route. Rails on no shortest path add nothing. */
    public long portBytesPerSecond() {
        return portBytesPerSecond;
    }
}
