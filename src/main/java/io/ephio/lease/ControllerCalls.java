package io.ephio.lease;

import io.ephio.lease.Answer.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What slurmctld's hooks say and ask. Any call may be lost, repeated or late: each carries all that it needs, and
 * one from an earlier attempt changes nothing.
 */
public final class ControllerCalls {
    private final Books books;
    private final Leases leases;
    private final Ending ending;
    private final Notices notices;
    private final Deferrals deferrals;
    private final Path mountRoot;

    ControllerCalls(Books books, Leases leases, Ending ending, Notices notices, Deferrals deferrals, Path mountRoot) {
        this.deferrals = deferrals;
        this.books = books;
        this.leases = leases;
        this.ending = ending;
        this.notices = notices;
        this.mountRoot = mountRoot;
    }

    /** The job is pending, and wants to be admitted. */
    public void waiting(Job job, Standing standing) {
        leaseOf(job).ifPresent(lease -> {
            if (lease.phase == Phase.WAITING && !lease.job.equals(job)) {
                lease.job = job;
                lease.screened = null;
                books.changed();
            }
            deferrals.observe(lease, standing);
            notices.repeat(lease);
        });
    }

    /** When ready, the text holds the job's variables, one a line. */
    public Answer admission(Job job) {
        return about(job.id(), job.attempt(), lease -> {
            if (lease.phase == Phase.ADMITTED && !lease.deferred) {
                return Steerer.verdict(lease, new Answer(Verdict.READY, variables(lease)), leases.now());
            } else if (lease.phase.within(Phase.PLACING, Phase.RUNNING) || Backlog.isShelved(lease)) {
                return new Answer(Verdict.READY, variables(lease));
            }
            // A refused job must not start while it waits to be cancelled.
            return lease.outcome == null || Ending.isHopeless(lease) ? Answer.BUSY : Answer.GONE;
        });
    }

    private String variables(Lease lease) {
        Path folder = mountRoot.resolve(Long.toString(lease.job.id()));
        return lease.request().services().stream()
                .map(service -> service.variable() + "=" + folder.resolve(service.name()))
                .collect(Collectors.joining("\n"));
    }

    /** Slurm has given the job these nodes. */
    public void starting(Job job, List<String> nodes) {
        leaseOf(job).ifPresent(lease -> {
            boolean placed = lease.phase.within(Phase.PLACING, Phase.RUNNING);
            if (placed && !Set.copyOf(lease.nodes).equals(Set.copyOf(nodes))) {
                ending.fail(lease, Outcome.NOT_PLACED, "Slurm changed the job's nodes");
            }
            if (lease.phase.within(Phase.WAITING, Phase.ADMITTED)) {
                lease.job = job;
                lease.nodes = nodes;
                place(lease);
            }
            notices.repeat(lease);
        });
    }

    /** A job can start without a claim if its owner lifts our begin time, or if we have lost our database. */
    private void place(Lease lease) {
        if (lease.phase == Phase.ADMITTED) {
            lease.deferred = false;
            lease.watched = true;
            leases.explain(lease, "");
            leases.move(lease, Phase.PLACING);
        } else {
            ending.fail(lease, Outcome.NOT_PLACED, "the job started before it was admitted");
        }
    }

    /** Ready once Prolog will ask for the mounts and get them. */
    public Answer start(Job job) {
        return about(job.id(), job.attempt(), lease -> {
            if (lease.outcome != null) {
                return new Answer(Verdict.FAILED, Notices.describe(lease));
            }
            return lease.isMarked() && lease.phase.within(Phase.MOUNTING, Phase.RUNNING) ? Answer.READY : Answer.BUSY;
        });
    }

    /** The job is over, or will not run in this attempt. */
    public void ended(long job, long attempt, Ending.Cause cause) {
        leases.latest(job)
                .filter(lease -> lease.job.attempt() <= attempt)
                .ifPresent(lease -> ending.ended(lease, cause));
    }

    /** Ready once the job's data needs nothing more, and gone once its space is free as well. */
    public Answer end(long job, long attempt) {
        return about(job, attempt, lease -> switch (lease.phase) {
            case ENDED -> Answer.GONE;
            case RELEASING -> Answer.READY;
            case STAGING_IN, ADMITTED -> Answer.GONE;
            case KEPT -> new Answer(Verdict.FAILED, lease.reason);
            default -> Answer.BUSY;
        });
    }

    private Answer about(long job, long attempt, Function<Lease, Answer> question) {
        return leases.latest(job)
                .filter(lease -> lease.job.attempt() == attempt)
                .map(question)
                .orElse(Answer.GONE);
    }

    /** A new attempt ends the one before it, whose teardown must have been lost, unless it can use its staged data. */
    private Optional<Lease> leaseOf(Job job) {
        Optional<Lease> latest = leases.latest(job.id());
        if (latest.isPresent() && latest.get().job.attempt() >= job.attempt()) {
            return latest.filter(lease -> lease.job.attempt() == job.attempt());
        }
        Optional<Lease> staged = latest.filter(lease -> lease.isStaged()
                && lease.job.owner().uid() == job.owner().uid()
                && lease.job.request().equals(job.request()));
        if (staged.isPresent()) {
            staged.get().job = job;
            staged.get().parkedMillis = 0;
            leases.changed(staged.get());
            return staged;
        }
        latest.ifPresent(ending::begin);
        return Optional.of(leases.open(job));
    }
}
