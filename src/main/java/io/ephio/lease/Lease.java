package io.ephio.lease;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.ephio.request.Directives;
import io.ephio.request.Request;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One attempt of one job to hold a placement. Its fields are stored by name, so a new name needs a migration;
 * transient ones are found again after a restart. Whoever changes a stored field tells {@link Leases}.
 */
@JsonAutoDetect(fieldVisibility = Visibility.ANY)
public final class Lease {
    final UUID id;
    /** Every NVMe key of the lease follows from this secret. */
    final String seed;

    final long createdMillis;
    Job job;
    Phase phase = Phase.WAITING;
    long sinceMillis;
    /** What it waits for, or what went wrong. */
    String reason = "";

    @Nullable
    Outcome outcome;
    /** Why each of the job's earlier leases failed, since the last that did not. */
    List<String> earlierFailures = List.of();

    List<String> nodes = List.of();
    Grant grant = Grant.NONE;
    /** Data nodes that failed this lease. */
    Set<String> avoided = new HashSet<>();

    Set<String> mounted = new HashSet<>();

    final transient Set<String> unmounted = new HashSet<>();
    /** The last notice that we sent, and the last that Slurm has taken. */
    transient @Nullable Notice announced;

    transient @Nullable Notice applied;
    transient long reasonMillis;
    private transient @Nullable Request request;

    @JsonCreator
    Lease(
            @JsonProperty("id") UUID id,
            @JsonProperty("seed") String seed,
            @JsonProperty("createdMillis") long createdMillis,
            @JsonProperty("job") Job job) {
        this.id = id;
        this.seed = seed;
        this.createdMillis = createdMillis;
        this.sinceMillis = createdMillis;
        this.job = job;
    }

    public UUID id() {
        return id;
    }

    public Job job() {
        return job;
    }

    public Phase phase() {
        return phase;
    }

    public long createdMillis() {
        return createdMillis;
    }

    public long sinceMillis() {
        return sinceMillis;
    }

    boolean isMarked() {
        return applied != null && applied.marked();
    }

    Request request() {
        if (request == null) {
            request = Directives.ofText(job.request());
        }
        return request;
    }
}
