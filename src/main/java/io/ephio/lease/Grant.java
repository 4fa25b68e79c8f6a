package io.ephio.lease;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.ephio.placement.Shard;
import java.util.List;

/** The placement that a lease was given, the volumes that make it real, and why it was chosen. */
public record Grant(List<Shard> shards, List<Attachment> attachments, List<String> explanation) {
    static final Grant NONE = new Grant(List.of(), List.of(), List.of());

    @JsonIgnore
    public List<String> dataNodes() {
        return shards.stream().map(Shard::dataNode).distinct().toList();
    }
}
