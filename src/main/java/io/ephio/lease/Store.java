package io.ephio.lease;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** What outlives the server. Every method throws an unchecked exception if the database fails. */
public interface Store {
    /** Those that have not ended, oldest first. */
    List<Lease> liveLeases();

    List<Volume> volumes();

    Optional<Lease> latestLease(long job);

    /**
     * Newest first.
     *
     * @param job a job, or all tasks of an array; 0 for any
     * @param user "" for any
     */
    List<Lease> history(long job, String user, int most);

    /** All of it is on disk when this returns, and none of it if it throws. */
    void commit(Changes changes);

    void forgetLeasesEndedBefore(long millis);

    /** What one commit writes. */
    record Changes(Collection<Lease> leases, Collection<Volume> volumes, Collection<UUID> goneVolumes) {
        boolean isEmpty() {
            return leases.isEmpty() && volumes.isEmpty() && goneVolumes.isEmpty();
        }
    }
}
