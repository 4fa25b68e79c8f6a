package io.ephio.lease;

/**
 * What Slurm should show for a job and do with it.
 *
 * @param label see {@link Job#label}
 * @param marked whether the job carries the mark that tells Prolog to ask for mounts
 */
public record Notice(long job, String label, String comment, boolean marked, boolean cancel) {}
