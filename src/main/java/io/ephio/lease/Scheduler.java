package io.ephio.lease;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** Slurm, as the life cycle needs it. */
public interface Scheduler {
    /**
     * Returns at once. The notice is tried until it takes effect, the job is gone or a later notice for that job
     * replaces it; {@code applied} runs, on any thread, only in the first case. A job's notices never overtake.
     */
    void publish(Notice notice, Runnable applied);

    /**
     * Blocks, and throws if Slurm cannot be asked. A job is {@link Progress#FINISHED} only on Slurm's word about
     * that very job, never because a list lacks it.
     */
    Map<Long, Progress> progress(Collection<Job> jobs);

    /** Blocks, and throws if Slurm cannot be asked. Empty unless the job is pending. */
    Optional<Standing> standing(Job job);

    /** Blocks, and throws if Slurm cannot be asked. By job, for those that are pending. */
    Map<Long, Opening> openings(Collection<Job> jobs);

    /** How far a job is. */
    enum Progress {
        PENDING,
        RUNNING,
        /** Over or requeued, with Epilogs still to end. */
        COMPLETING,
        FINISHED
    }
}
