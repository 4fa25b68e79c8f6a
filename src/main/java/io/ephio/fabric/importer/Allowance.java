package io.ephio.fabric.importer;

import com.google.common.collect.ImmutableSet;
import io.ephio.input.BadInput;
import io.ephio.input.YamlNode;
import io.ephio.units.Hostlist;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The limits on one cluster, over all its files: about ten times 102,400 nodes. Readers ask here before they make
 * anything, so a short file that stands for a huge network is refused early.
 */
public final class Allowance {
    private static final int MOST_DEVICES = 1_200_000;
    private static final int MOST_SWITCHES = 100_000;
    private static final int MOST_CABLES = 2_000_000;
    private static final int MOST_MENTIONS = 10_000_000;

    private final Map<String, String> names = new HashMap<>();
    private long switches;
    private long cables;
    private long mentions;
    private @Nullable BadInput exceeded;

    /** The distinct names of a hostlist. */
    public Set<String> names(String hostlist) {
        mentions(Hostlist.count(hostlist));
        var distinct = ImmutableSet.<String>builder();
        for (String name : Hostlist.expand(hostlist)) {
            distinct.add(name(name));
        }
        return distinct.build();
    }

    /** The distinct names of a hostlist, or of a list of hostlists. */
    public Set<String> names(YamlNode hostlists) {
        if (!hostlists.isList()) {
            return hostlists.as(this::names);
        }
        var distinct = ImmutableSet.<String>builder();
        hostlists.items().forEach(item -> distinct.addAll(item.<Set<String>>as(this::names)));
        return distinct.build();
    }

    /** The one copy of a name. */
    String name(String name) {
        String known = names.putIfAbsent(name, name);
        within(names.size(), MOST_DEVICES, "names of hosts and switches");
        return known == null ? name : known;
    }

    void mentions(long count) {
        mentions += count;
        within(mentions, MOST_MENTIONS, "names in all hostlists, counting repeats");
    }

    public void switches(long count) {
        switches += count;
        within(switches, MOST_SWITCHES, "switches");
    }

    public void cables(long count) {
        foreseeCables(count);
        cables += count;
    }

    /** Refuses now if this many cables will be too many, but does not count them yet. */
    void foreseeCables(long count) {
        within(cables + count, MOST_CABLES, "cables");
    }

    /** Past one limit nothing more is allowed, so that the search for other problems stays quick. */
    private void within(long count, int limit, String what) {
        if (exceeded == null && count > limit) {
            exceeded = new BadInput("the cluster is past the limit of " + limit + " " + what);
        }
        if (exceeded != null) {
            throw exceeded;
        }
    }
}
