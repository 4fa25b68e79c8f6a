package io.ephio.placement;

import java.util.List;

/** The shards chosen for a request, in the order of its services, with the reasons. */
public record Placement(List<Shard> shards, Explanation explanation) implements Decision {}
