package io.ephio.fabric.importer;

import io.ephio.input.Problems;
import io.ephio.input.TerminalLog;
import io.ephio.input.Words;
import io.ephio.input.YamlFields;
import io.ephio.input.YamlFile;
import io.ephio.input.YamlNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Slurm's topology.yaml: a list of named topologies, of which one is read. */
final class TopologyYaml {
    private record Topology(YamlNode node, YamlFields fields, String name, boolean isDefault) {}

    private final Path file;
    private final Wiring wiring;
    private final Problems problems = new Problems();
    private final SlurmTree tree;

    private TopologyYaml(Path file, Wiring wiring) {
        this.file = file;
        this.wiring = wiring;
        this.tree = new SlurmTree(wiring, problems);
    }

    /** Takes the {@code wanted} topology, or else the cluster's default, or else, as Slurm does, the first. */
    static void read(Path file, String text, Optional<String> wanted, Wiring wiring) {
        new TopologyYaml(file, wiring).read(YamlFile.parse(TerminalLog.withoutPrompts(text), file.toString()), wanted);
    }

    private void read(YamlNode root, Optional<String> wanted) {
        List<Topology> all = root.items().stream().map(this::topology).toList();
        problems.throwIfAny();
        List<String> names = all.stream().map(Topology::name).toList();
        Topology chosen = all.stream()
                .filter(each -> wanted.map(each.name()::equals).orElse(each.isDefault()))
                .findFirst()
                .or(() -> wanted.isEmpty() ? all.stream().findFirst() : Optional.empty())
                .orElseThrow(() -> root.bad(Words.unknown("topology", wanted.orElse(""), names)));
        Optional<YamlNode> switches = chosen.fields().get("tree");
        Optional<YamlNode> blocks = chosen.fields().get("block");
        if (switches.isEmpty() && blocks.isEmpty()) {
            throw chosen.node()
                    .bad("the topology " + Words.quote(chosen.name()) + " has no tree and no blocks; to read another "
                            + "of " + names + ", import this file in cluster.yaml with 'topology: NAME'");
        }
        switches.ifPresent(node -> node.fields(problems, "switches").each("switches", this::addSwitch));
        blocks.ifPresent(node -> node.fields(problems, "blocks", "block_sizes").each("blocks", this::addBlock));
        tree.finish(file.toString());
    }

    private Topology topology(YamlNode node) {
        YamlFields fields =
                node.fields(problems, "topology", "cluster_default", "tree", "block", "flat", "ring", "torus3d");
        return new Topology(
                node,
                fields,
                fields.required("topology", YamlNode::text).orElse(""),
                fields.optional("cluster_default", YamlNode::truth).orElse(false));
    }

    private void addSwitch(YamlNode node) {
        YamlFields fields = node.fields(problems, "switch", "children", "nodes", "link_speed");
        Set<String> nodes = names(fields, "nodes");
        Set<String> children = names(fields, "children");
        fields.required("switch", YamlNode::text)
                .ifPresent(name -> node.check(() -> tree.addSwitch(name, nodes, children, node.place())));
    }

    private void addBlock(YamlNode node) {
        YamlFields fields = node.fields(problems, "block", "nodes");
        Set<String> nodes = names(fields, "nodes");
        fields.required("block", YamlNode::text)
                .ifPresent(name -> node.check(() -> tree.addBlock(name, nodes, node.place())));
    }

    private Set<String> names(YamlFields fields, String key) {
        return fields.<Set<String>>optional(key, wiring.allowance::names).orElse(Set.of());
    }
}
