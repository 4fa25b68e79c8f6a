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
    private final Path mountRoot;

    ControllerCalls(Books books, Leases leases, Ending ending, Notices notices, Path mountRoot) {
        this.books = books;
        this.leases = leases;
        this.ending = ending;
        this.notices = notices;
        this.mountRoot = mountRoot;
    }

    /** The job is pending, and wants to be admitted. */
    public void waiting(Job job) {
        leaseOf(job).ifPresent(lease -> {
            if (lease.phase == Phase.WAITING && !lease.job.equals(job)) {
                lease.job = job;
                books.changed();
            }
            notices.repeat(lease);
        });
    }

    /** When ready, the text holds the job's variables, one a line. */
    public Answer admission(Job job) {
        return about(job.id(), job.attempt(), lease -> {
            if (lease.phase.within(Phase.ADMITTED, Phase.RUNNING)) {
                return new Answer(Verdict.READY, variables(lease));
            }
            // A refused job must not start while it waits to be cancelled.
            return lease.phase == Phase.WAITING || Ending.isHopeless(lease) ? Answer.BUSY : Answer.GONE;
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
        leaseOf(job).ifPresent(found -> {
            Lease lease = found;
            boolean placed = lease.phase.within(Phase.PLACING, Phase.RUNNING);
            if (placed && !Set.copyOf(lease.nodes).equals(Set.copyOf(nodes))) {
                ending.begin(lease);
                lease = leases.open(job);
            }
            if (lease.phase == Phase.WAITING) {
                Optional<String> refusal = Screening.refusal(books.site(), lease);
                if (refusal.isPresent()) {
                    ending.fail(lease, Outcome.REFUSED, refusal.get());
                }
            }
            if (lease.phase.within(Phase.WAITING, Phase.ADMITTED)) {
                lease.job = job;
                lease.nodes = nodes;
                leases.explain(lease, "");
                leases.move(lease, Phase.PLACING);
            }
            notices.repeat(lease);
        });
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
    public void ended(long job, long attempt) {
        leases.latest(job).filter(lease -> lease.job.attempt() <= attempt).ifPresent(ending::begin);
    }

    /** Ready once the job's data needs nothing more, and gone once its space is free as well. */
    public Answer end(long job, long attempt) {
        return about(job, attempt, lease -> switch (lease.phase) {
            case ENDED -> Answer.GONE;
            case RELEASING -> Answer.READY;
            default -> Answer.BUSY;
        });
    }

    private Answer about(long job, long attempt, Function<Lease, Answer> question) {
        return leases.latest(job)
                .filter(lease -> lease.job.attempt() == attempt)
                .map(question)
                .orElse(Answer.GONE);
    }

    /** A new attempt ends the one before it, whose teardown must have been lost. */
    private Optional<Lease> leaseOf(Job job) {
        Optional<Lease> latest = leases.latest(job.id());
        if (latest.isPresent() && latest.get().job.attempt() >= job.attempt()) {
            return latest.filter(lease -> lease.job.attempt() == job.attempt());
        }
        latest.ifPresent(ending::begin);
        return Optional.of(leases.open(job));
    }
}
