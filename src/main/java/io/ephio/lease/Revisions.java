package io.ephio.lease;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Ints;
import java.util.Objects;

/** Counts the changes to each data node's orders, so that a report can be matched with what its agent had heard. */
final class Revisions {
    /** Tells this run's revisions from those that an agent heard before a restart. */
    private final String epoch;

    private final Multiset<String> changes = HashMultiset.create();

    Revisions(Secrets secrets) {
        epoch = secrets.id() + "/";
    }

    int revise(String dataNode) {
        return changes.add(dataNode, 1) + 1;
    }

    String version(String dataNode) {
        return epoch + changes.count(dataNode);
    }

    /** -1 for a version that is not of this run. */
    int revision(String version) {
        return version.startsWith(epoch)
                ? Objects.requireNonNullElse(Ints.tryParse(version.substring(epoch.length())), -1)
                : -1;
    }
}
