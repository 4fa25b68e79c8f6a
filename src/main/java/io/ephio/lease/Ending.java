package io.ephio.lease;

import io.ephio.lease.Scheduler.Progress;
import java.time.Duration;

/** Takes a lease from the end of its job, however that came, to nothing left. */
final class Ending {
    /** Slurm holds a job whose start fails a fourth time, and nobody would come to release it. */
    static final int MOST_FAILURES = 3;

    private final Leases leases;
    private final Volumes volumes;
    private final Grants grants;
    private final Duration unmountPatience;

    Ending(Leases leases, Volumes volumes, Grants grants, Duration unmountPatience) {
        this.leases = leases;
        this.volumes = volumes;
        this.grants = grants;
        this.unmountPatience = unmountPatience;
    }

    /** Whether the job must be cancelled, since trying again is of no use. */
    static boolean isHopeless(Lease lease) {
        boolean failed = lease.outcome == Outcome.NOT_PLACED || lease.outcome == Outcome.NOT_MOUNTED;
        return lease.outcome == Outcome.REFUSED || (failed && lease.earlierFailures.size() + 1 >= MOST_FAILURES);
    }

    /** The first failure stands, also when it is heard of just after the end that it caused. */
    void fail(Lease lease, Outcome outcome, String reason) {
        if (lease.outcome == null || lease.outcome == Outcome.WITHDRAWN) {
            lease.outcome = outcome;
            leases.explain(lease, reason);
            leases.changed(lease);
        }
        begin(lease);
    }

    /** The job no longer runs or waits under this lease. Saying so again changes nothing. */
    void begin(Lease lease) {
        if (!lease.phase.within(Phase.WAITING, Phase.RUNNING)) {
            return;
        }
        if (lease.outcome == null) {
            lease.outcome = lease.phase == Phase.RUNNING ? Outcome.RAN : Outcome.WITHDRAWN;
            leases.explain(lease, "");
        }
        if (lease.phase.within(Phase.MOUNTING, Phase.RUNNING)) {
            // A volume that vanishes under its mount makes Epilog hang.
            leases.move(lease, Phase.UNMOUNTING);
        } else {
            release(lease);
        }
    }

    /** Catches up with hook calls that were lost. The lease must not have changed phase since Slurm was asked. */
    void reconcile(Lease lease, Progress progress) {
        boolean started = !lease.phase.within(Phase.WAITING, Phase.ADMITTED);
        if (progress == Progress.FINISHED || (started && progress != Progress.RUNNING)) {
            begin(lease);
            if (lease.phase == Phase.UNMOUNTING && progress != Progress.COMPLETING) {
                release(lease);
            }
        }
    }

    void advance() {
        for (Lease lease : leases.in(Phase.UNMOUNTING)) {
            if (lease.unmounted.size() == lease.nodes.size() || leases.overdue(lease, unmountPatience)) {
                release(lease);
            }
        }
        for (Lease lease : leases.in(Phase.RELEASING)) {
            if (lease.grant.attachments().stream()
                    .allMatch(attachment -> volumes.withId(attachment.volume()).isEmpty())) {
                leases.move(lease, Phase.ENDED);
            }
        }
    }

    private void release(Lease lease) {
        grants.takeBack(lease);
        leases.move(lease, Phase.RELEASING);
    }
}
