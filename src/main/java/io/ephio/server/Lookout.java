package io.ephio.server;

import com.google.common.util.concurrent.RateLimiter;
import io.ephio.lease.Job;
import io.ephio.lease.Opening;
import io.ephio.lease.Scheduler;
import io.ephio.lease.Steerer;
import io.ephio.lease.Writer;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Asks Slurm where the jobs that are being steered could run. While there are none, it asks nothing. */
final class Lookout {
    private static final System.Logger LOG = System.getLogger(Lookout.class.getName());
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    /** Jobs that are admitted within this time are solved together. */
    private static final long PAUSE_MILLIS = 100;

    private final Writer writer;
    private final Steerer steerer;
    private final Scheduler scheduler;
    private final RateLimiter warnings = RateLimiter.create(1.0 / 60);

    Lookout(Writer writer, Steerer steerer, Scheduler scheduler) {
        this.writer = writer;
        this.steerer = steerer;
        this.scheduler = scheduler;
    }

    void serve() throws InterruptedException {
        while (true) {
            List<Job> jobs = writer.call(() -> {}, steerer::ask, asked -> !asked.isEmpty(), PATIENCE)
                    .exceptionally(writerHasSaidWhy -> List.of())
                    .join();
            if (!jobs.isEmpty()) {
                Map<Long, Opening> openings = look(jobs);
                writer.execute(() -> steerer.steer(jobs, openings));
            }
            Thread.sleep(PAUSE_MILLIS);
        }
    }

    private Map<Long, Opening> look(List<Job> jobs) {
        try {
            return scheduler.openings(jobs);
        } catch (RuntimeException e) {
            if (warnings.tryAcquire()) {
                LOG.log(Level.WARNING, "cannot see which nodes are free, so no job is steered: " + e.getMessage());
            }
            return Map.of();
        }
    }
}
