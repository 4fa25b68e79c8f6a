package io.ephio.lease;

import io.ephio.request.Service;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a waiting lease's services need, given the workspaces and replicas that exist.
 *
 * @param attached by service, the workspaces that it only attaches
 * @param staged get their volumes at admission, since data must be there before the job starts
 * @param later get theirs when the nodes are known, and are only claimed until then
 * @param datasets by service
 */
record Needs(Map<String, Volume> attached, List<Service> staged, List<Service> later, Map<String, Dataset> datasets) {
    /** A measured folder, and the replicas that can serve it. */
    record Dataset(String source, String fingerprint, long bytes, long inodes, List<Volume> replicas) {}

    /** The least new space: a dataset may turn out to need more replicas. */
    Claims claims(int nodes) {
        return Claims.of(
                Stream.concat(staged.stream(), later.stream())
                        .filter(service -> cached(service).isEmpty())
                        .toList(),
                nodes);
    }

    List<Volume> cached(Service service) {
        Dataset dataset = datasets.get(service.name());
        return dataset == null ? List.of() : dataset.replicas;
    }
}
