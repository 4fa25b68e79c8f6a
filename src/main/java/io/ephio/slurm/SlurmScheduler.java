package io.ephio.slurm;

import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.ephio.lease.Job;
import io.ephio.lease.Notice;
import io.ephio.lease.Scheduler;
import io.ephio.slurm.rest.model.JobDescMsg;
import io.ephio.slurm.rest.model.JobInfo;
import java.lang.System.Logger.Level;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Applies notices to jobs. Only a job's latest notice is sent, and always by the same thread. */
public final class SlurmScheduler implements Scheduler {
    private static final System.Logger LOG = System.getLogger(SlurmScheduler.class.getName());
    private static final int LANES = 4;
    private static final long RETRY_MILLIS = 2000;
    /** A comment that is replaced within this time costs Slurm nothing. */
    private static final long COMMENT_MILLIS = 250;

    private record Due(Notice notice, Runnable applied) {}

    private final SlurmJobs jobs;
    private final Map<Long, Due> due = new ConcurrentHashMap<>();
    private final RateLimiter warnings = RateLimiter.create(0.1);
    private final List<ScheduledExecutorService> lanes = Stream.generate(
                    () -> Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                            .setDaemon(true)
                            .setNameFormat("notices")
                            .build()))
            .limit(LANES)
            .toList();

    public SlurmScheduler(Slurmrestd slurmrestd) {
        jobs = new SlurmJobs(slurmrestd);
    }

    @Override
    public Map<Long, Progress> progress(Collection<Job> asked) {
        return jobs.progress(asked);
    }

    @Override
    public void publish(Notice notice, Runnable applied) {
        var next = new Due(notice, applied);
        due.put(notice.job(), next);
        schedule(next, notice.marked() || notice.cancel() ? 0 : COMMENT_MILLIS);
    }

    private void schedule(Due next, long millis) {
        var unused =
                lanes.get((int) (next.notice.job() % LANES)).schedule(() -> send(next), millis, TimeUnit.MILLISECONDS);
    }

    private void send(Due next) {
        Notice notice = next.notice;
        if (!next.equals(due.get(notice.job()))) {
            return;
        }
        try {
            if (jobs.read(notice.job()).filter(job -> apply(notice, job)).isPresent()) {
                next.applied.run();
            }
            due.remove(notice.job(), next);
        } catch (RuntimeException e) {
            if (warnings.tryAcquire()) {
                LOG.log(Level.WARNING, "cannot update job " + notice.label() + ", will try again: " + e.getMessage());
            }
            schedule(next, RETRY_MILLIS);
        }
    }

    /** Returns false if the job has moved on, so that the notice does not apply to it in full. */
    private boolean apply(Notice notice, JobInfo job) {
        Progress progress = SlurmJobs.progress(job.getJobState());
        if (progress == Progress.FINISHED) {
            // Slurm refuses every change to it.
            return !notice.marked();
        }
        boolean requeued =
                Objects.requireNonNullElse(job.getJobState(), List.<String>of()).contains("PENDING");
        String extra = Objects.requireNonNullElse(job.getExtra(), "");
        String wanted = extra;
        if (notice.marked() && progress == Progress.RUNNING) {
            wanted = JobTexts.marked(extra);
        } else if (!notice.marked() && requeued) {
            wanted = JobTexts.unmarked(extra);
        }
        String present = Objects.requireNonNullElse(job.getAdminComment(), "");
        String comment = JobTexts.comment(present, notice.comment());
        if (!comment.equals(present) || !wanted.equals(extra)) {
            jobs.update(
                    notice.job(), new JobDescMsg().adminComment(comment).extra(wanted.equals(extra) ? null : wanted));
        }
        if (notice.cancel() && (requeued || progress == Progress.RUNNING)) {
            jobs.cancel(notice.label());
        }
        return !notice.marked() || progress == Progress.RUNNING;
    }
}
