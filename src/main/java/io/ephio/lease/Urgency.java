package io.ephio.lease;

import io.ephio.placement.Tenancy.Timing;
import java.time.Duration;

/** How much a pending job needs its storage now. */
enum Urgency {
    HELD,
    /** It may have what nobody else wants. */
    DISTANT,
    DUE;

    /** While we hold a job back, Slurm plans nothing for it, so its last plan is believed only this long. */
    private static final Duration PLAN_LIFE = Duration.ofMinutes(30);

    static Urgency of(Lease lease, Timing timing, long nowMillis) {
        Standing standing = lease.standing;
        if (standing.held()) {
            return HELD;
        }
        long waited = nowMillis - lease.sinceMillis;
        boolean planned = standing.plannedStart() > 0 && !(lease.deferred && waited >= PLAN_LIFE.toMillis());
        long start = Math.max(planned ? standing.plannedStart() : 0, lease.ownBegin);
        if (start * 1000 > nowMillis + timing.horizon().toMillis()) {
            return DISTANT;
        }
        return planned
                        || lease.phase != Phase.WAITING
                        || waited >= timing.patience().toMillis()
                ? DUE
                : DISTANT;
    }
}
