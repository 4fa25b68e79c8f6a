package io.ephio.placement;

import java.util.Locale;

/** Rules of thumb to compare the solver with. They keep the hard constraints, and decide one node at a time. */
public enum SimpleRule {
    /** The next data node in turn, wherever it is. */
    STRIPED,
    /** The nearest data node with space, whatever its load; in turn among equals. */
    NEAREST,
    /** The nearest data node whose whole path has the bandwidth left, or else the least overloaded. */
    GREEDY;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
