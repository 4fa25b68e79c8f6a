package io.ephio.lease;

import java.util.Set;

/**
 * What a job's {@code excluded_nodes} should be. Slurm takes a new list only while the job is pending.
 *
 * @param replaces the lists that may be overwritten; any other is the owner's later word, and stands
 */
public record Exclusion(String wanted, Set<String> replaces) {
    public static final Exclusion NONE = new Exclusion("", Set.of());

    /** What a pending job that has this list should have. */
    public String after(String present) {
        return replaces.contains(present) ? wanted : present;
    }
}
