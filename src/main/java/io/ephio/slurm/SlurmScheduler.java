package io.ephio.slurm;

import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.ephio.lease.Deferrals;
import io.ephio.lease.Job;
import io.ephio.lease.Notice;
import io.ephio.lease.Scheduler;
import io.ephio.lease.Standing;
import io.ephio.slurm.rest.model.JobDescMsg;
import io.ephio.slurm.rest.model.JobInfo;
import io.ephio.slurm.rest.model.Uint64NoValStruct;
import java.lang.System.Logger.Level;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
    public Optional<Standing> standing(Job job) {
        return jobs.read(job.id())
                .filter(info -> SlurmJobs.progress(info.getJobState()) == Progress.PENDING)
                .map(info -> new Standing(
                        info.getPriority() == null
                                ? 1
                                : Objects.requireNonNullElse(info.getPriority().getNumber(), 1L),
                        seconds(info.getStartTime()),
                        Objects.requireNonNullElse(info.getScheduledNodes(), ""),
                        seconds(info.getEligibleTime())));
    }

    private static long seconds(@Nullable Uint64NoValStruct time) {
        return time == null ? 0 : Objects.requireNonNullElse(time.getNumber(), 0L);
    }

    /** Null to leave it as it is: a later time of the owner's stands, and only a time of ours is lifted. */
    private static @Nullable Uint64NoValStruct beginTime(Notice notice, JobInfo job) {
        long present = seconds(job.getEligibleTime());
        long now = System.currentTimeMillis();
        if (notice.beginTime() > present) {
            return new Uint64NoValStruct().set(true).number(notice.beginTime());
        } else if (notice.beginTime() == 0 && present * 1000 > now && Deferrals.isOurs(present, now)) {
            return new Uint64NoValStruct().set(true).number(Math.max(notice.ownBegin(), now / 1000));
        }
        return null;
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
        Uint64NoValStruct begin = requeued ? beginTime(notice, job) : null;
        if (!comment.equals(present) || !wanted.equals(extra) || begin != null) {
            jobs.update(
                    notice.job(),
                    new JobDescMsg()
                            .adminComment(comment)
                            .beginTime(begin)
                            .extra(wanted.equals(extra) ? null : wanted));
        }
        if (notice.cancel() && (requeued || progress == Progress.RUNNING)) {
            jobs.cancel(notice.label());
        }
        return notice.marked() ? progress == Progress.RUNNING : notice.beginTime() == 0 || requeued;
    }
}
