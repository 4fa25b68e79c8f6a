package io.ephio.placement;

import java.util.Locale;

/** The soft constraints. Each prices something in bytes a second, and the policy weighs it. */
public enum Cost {
    /** Bandwidth that jobs would lose, this one included, if all did their I/O at once. */
    OVERLOAD(1),
    /** Each byte, for each switch-to-switch link that it crosses. */
    TRUNK_HOPS(0.02),
    /** Filling the trunks, which later jobs will need; steeper as one nears full. */
    TRUNK_ROOM(0.2),
    /** Taking a data node's bandwidth, which its own neighbours will need; steeper as it nears full. */
    NEIGHBOURS(0.2),
    /** Taking a data node's space, without which its bandwidth is of no use; steeper as it nears full. */
    SPACE(0.2),
    /** Each byte that crosses a congested link. */
    CONGESTION(2),
    /** Each byte that leaves its island, where the policy says to avoid that. */
    ISLANDS(0.5),
    /** Each byte that travels over TCP and not RDMA. */
    TCP(0.05),
    /** One compute node's bandwidth, for each data node that a service touches. */
    DATA_NODES(0.01);

    private final double defaultWeight;

    Cost(double defaultWeight) {
        this.defaultWeight = defaultWeight;
    }

    /** As policy.yaml and explanations spell it. */
    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    double defaultWeight() {
        return defaultWeight;
    }
}
