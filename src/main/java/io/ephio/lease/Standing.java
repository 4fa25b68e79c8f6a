package io.ephio.lease;

/**
 * Where a pending job stands in Slurm's queue. Times are in seconds since 1970.
 *
 * @param priority 0 while it is held
 * @param plannedStart 0 if Slurm plans none
 * @param plannedNodes a hostlist, or ""
 * @param notBefore its begin time
 */
public record Standing(long priority, long plannedStart, String plannedNodes, long notBefore) {
    static final Standing UNKNOWN = new Standing(1, 0, "", 0);

    boolean held() {
        return priority == 0;
    }
}
