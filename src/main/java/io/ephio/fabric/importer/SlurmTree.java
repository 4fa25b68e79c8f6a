package io.ephio.fabric.importer;

import io.ephio.fabric.importer.Wiring.End;
import io.ephio.fabric.importer.Wiring.Kind;
import io.ephio.input.BadInput;
import io.ephio.input.Problems;
import io.ephio.input.Spelling;
import io.ephio.input.Words;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jgrapht.Graph;
import org.jgrapht.alg.cycle.CycleDetector;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;

/** Slurm's picture of a network, from any of its files: switches or blocks, and what hangs under each. */
final class SlurmTree {
    private static final String ABOVE_BLOCKS = "all-blocks";

    private record Switch(String place, Set<String> nodes, Set<String> children) {}

    private final Wiring wiring;
    private final Problems problems;
    private final Map<String, Switch> switches = new LinkedHashMap<>();
    private final Set<String> blocks = new LinkedHashSet<>();
    private long pairs;

    SlurmTree(Wiring wiring, Problems problems) {
        this.wiring = wiring;
        this.problems = problems;
    }

    /** {@code place} is the file and line. Saying the very same thing twice, as a log may, does no harm. */
    void addSwitch(String name, Set<String> nodes, Set<String> children, String place) {
        pairs += children.isEmpty() ? nodes.size() : children.size();
        wiring.allowance.foreseeCables(pairs);
        Switch earlier = switches.putIfAbsent(name, new Switch(place, nodes, children));
        if (earlier != null
                && !(earlier.nodes().equals(nodes) && earlier.children().equals(children))) {
            throw new BadInput(Words.quote(name) + " is already defined, at " + earlier.place());
        }
    }

    void addBlock(String name, Set<String> nodes, String place) {
        addSwitch(name, nodes, Set.of(), place);
        blocks.add(name);
    }

    void finish(String file) {
        problems.throwIfAny();
        checkChildren();
        if (!blocks.isEmpty()) {
            wiring.notes.add(
                    "blocks name no switches: each block is taken as one switch, and all as cabled to one more");
            if (blocks.size() > 1) {
                switches.putIfAbsent(ABOVE_BLOCKS, new Switch(file, Set.of(), blocks));
            }
        }
        Set<String> onLeaves = new HashSet<>();
        for (Switch each : switches.values()) {
            each.nodes().forEach(node -> wiring.device(node, Kind.HOST));
            if (each.children().isEmpty()) {
                onLeaves.addAll(each.nodes());
            }
        }
        switches.forEach((name, each) -> {
            try {
                cable(name, each, onLeaves);
            } catch (BadInput tooLarge) {
                throw tooLarge.at(each.place());
            }
        });
    }

    /** An upper switch may repeat the nodes of its leaves. Those are not cabled to it. */
    private void cable(String name, Switch each, Set<String> onLeaves) {
        End end = end(name);
        wiring.device(end.device(), Kind.SWITCH);
        each.children().forEach(child -> wiring.wire(end(child), end, Optional.empty()));
        for (String node : each.nodes()) {
            if (each.children().isEmpty() || !onLeaves.contains(node)) {
                wiring.wire(new End(node, ""), end, Optional.empty());
            }
        }
    }

    /** Slurm lets a switch have the name of a node. */
    private End end(String switchName) {
        return new End(wiring.devices.get(switchName) == Kind.HOST ? switchName + "-switch" : switchName, "");
    }

    private void checkChildren() {
        Graph<String, DefaultEdge> below = new DefaultDirectedGraph<>(DefaultEdge.class);
        switches.keySet().forEach(below::addVertex);
        switches.forEach((name, each) -> {
            for (String child : each.children()) {
                if (switches.containsKey(child)) {
                    below.addEdge(name, child);
                } else {
                    problems.add(new BadInput(each.place() + ": the switch " + Words.quote(child) + " is not defined"
                            + Spelling.hint(child, switches.keySet())));
                }
            }
        });
        Set<String> looped = new CycleDetector<>(below).findCycles();
        switches.entrySet().stream()
                .filter(each -> looped.contains(each.getKey()))
                .findFirst()
                .ifPresent(each -> problems.add(new BadInput(each.getValue().place() + ": a loop makes "
                        + Words.quote(each.getKey()) + " its own descendant")));
        problems.throwIfAny();
    }
}
