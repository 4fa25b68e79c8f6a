package io.ephio.placement;

import com.google.common.base.Preconditions;
import io.ephio.request.Service;
import java.util.List;

/**
 * A job that has no compute nodes yet.
 *
 * @param candidates the nodes that it could get, in Slurm's order. Those that the cluster does not have are ignored.
 * @param forecast the nodes that Slurm would pick by itself; if there are none, its best fit is modelled
 * @param held where its data is already: a shard for each workspace, staged volume or copy of a dataset, which the
 *     ledger must count. Only service and data node are read, and for scratch the number of volumes.
 * @param end when it ends at the latest, on the clock of {@link Conditions#now}
 */
public record Wish(
        String id,
        List<Service> services,
        int nodes,
        List<String> candidates,
        List<String> forecast,
        List<Shard> held,
        long end) {

    public Wish {
        Preconditions.checkArgument(nodes > 0, "a job has at least one node");
    }

    /** The batch's conditions, with this job's data and end. */
    Conditions under(Conditions batch) {
        return batch.holding(held).during(batch.now(), end);
    }
}
