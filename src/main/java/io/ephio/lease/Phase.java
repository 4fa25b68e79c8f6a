package io.ephio.lease;

import java.util.Locale;

/** Where a lease is in its life. Phases are in order, and {@link #leadsTo} says which steps exist. */
public enum Phase {
    /** For room on the data nodes. */
    WAITING,
    STAGING_IN,
    /** Holds a claim; Slurm may start the job. */
    ADMITTED,
    /** The job's nodes are known, and its shards are to be chosen. */
    PLACING,
    /** Agents are making its volumes. */
    EXPORTING,
    /** Prolog may mount them. */
    MOUNTING,
    RUNNING,
    /** The job is over; Epilog has yet to report from some nodes. */
    UNMOUNTING,
    STAGING_OUT,
    /** Its results are not known to be safe elsewhere, so they stay until their owner acts. */
    KEPT,
    /** Agents are deleting its volumes. */
    RELEASING,
    ENDED;

    boolean leadsTo(Phase next) {
        return switch (next) {
            case WAITING -> within(STAGING_IN, ADMITTED);
            case STAGING_IN -> this == WAITING;
            case ADMITTED -> within(WAITING, STAGING_IN);
            case PLACING -> within(WAITING, ADMITTED) || this == EXPORTING;
            case EXPORTING -> this == PLACING;
            case MOUNTING -> this == EXPORTING;
            case RUNNING -> this == MOUNTING;
            case UNMOUNTING -> within(MOUNTING, RUNNING);
            case STAGING_OUT -> this == UNMOUNTING || this == KEPT;
            case KEPT -> this == STAGING_OUT;
            case RELEASING -> within(WAITING, EXPORTING) || within(UNMOUNTING, KEPT);
            case ENDED -> this == RELEASING;
        };
    }

    /** Both ends included. */
    public boolean within(Phase first, Phase last) {
        return compareTo(first) >= 0 && compareTo(last) <= 0;
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
