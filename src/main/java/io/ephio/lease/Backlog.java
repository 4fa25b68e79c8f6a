package io.ephio.lease;

/**
 * Keeps a long queue cheap for Slurm, which forks at every poll of every job that is told to ask again. Jobs far back
 * get a begin time and then hear "ready", like those whose claims were taken back.
 */
final class Backlog {
    static final int MOST_POLLING = 32;

    private final Leases leases;

    Backlog(Leases leases) {
        this.leases = leases;
    }

    /** Whether Slurm holds the job back for us, so that it need not ask any more. */
    static boolean isShelved(Lease lease) {
        return lease.phase == Phase.WAITING
                && lease.deferred
                && lease.applied != null
                && lease.applied.beginTime() > 0
                && lease.applied.equals(lease.announced);
    }

    void advance() {
        if (leases.count(Phase.WAITING) > MOST_POLLING) {
            leases.in(Phase.WAITING).stream()
                    // One without a reason has not been considered yet.
                    .filter(lease -> !lease.deferred && !lease.reason.isEmpty())
                    .sorted(Admission.PRIORITY)
                    .skip(MOST_POLLING)
                    .forEach(lease -> {
                        lease.defer();
                        leases.changed(lease);
                    });
        }
    }
}
