package io.ephio.fabric.importer;

import java.util.Optional;
import java.util.Set;

/**
 * What a cluster file adds to a map that it imports.
 *
 * @param switches devices that are switches of this fabric, whatever the map suggests
 * @param hosts devices that are hosts, whatever the map suggests
 * @param excluded devices and ports to leave out, as {@code DEVICE}, {@code DEVICE:PORT} or {@code *:PORT}
 * @param topology which of a topology.yaml's topologies to take, if not its default
 * @param shortNames whether InfiniBand hosts lose the domain of their names
 * @param keepsManagement whether what looks like the management network stays in
 */
public record ImportRules(
        Set<String> switches,
        Set<String> hosts,
        Set<String> excluded,
        Speeds speeds,
        Optional<String> topology,
        boolean shortNames,
        boolean keepsManagement) {
    static final ImportRules NONE =
            new ImportRules(Set.of(), Set.of(), Set.of(), Speeds.NONE, Optional.empty(), false, false);

    boolean excludes(Wiring.End end) {
        return !excluded.isEmpty()
                && (excluded.contains(end.device())
                        || excluded.contains(end.device() + ":" + end.port())
                        || excluded.contains("*:" + end.port()));
    }
}
