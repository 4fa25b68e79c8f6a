package io.ephio.cli;

import io.ephio.fabric.Fabric;
import io.ephio.input.BadInput;
import io.ephio.input.Words;
import io.ephio.placement.cluster.Cluster;
import io.ephio.placement.cluster.ClusterFile;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that every {@code topology} command starts with. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class TopologyInput {
    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description = "cluster.yaml, topology.conf, topology.yaml, the output of 'scontrol show topology' or "
                    + "ibnetdiscover, a DOT file, or a folder of lldpctl's JSON.")
    private Path file;

    @Option(names = "--fabric", paramLabel = "NAME", description = "Look at this fabric of a cluster file alone.")
    private @Nullable String fabric;

    /** The cluster, with only the fabric that was asked for, if one was. */
    Cluster read() {
        Cluster cluster = ClusterFile.readAnyFormat(file);
        if (fabric == null) {
            return cluster;
        }
        List<String> names = cluster.fabrics().stream().map(Fabric::name).toList();
        if (!names.contains(fabric)) {
            throw new BadInput(Words.unknown("fabric", fabric, names)).at(file.toString());
        }
        return new Cluster(
                List.of(cluster.fabrics().get(names.indexOf(fabric))), cluster.dataNodes(), cluster.islandOf());
    }

    /** Those that carry storage, or all if none does. */
    static List<Fabric> mainFabrics(Cluster cluster) {
        List<Fabric> storage =
                cluster.fabrics().stream().filter(Fabric::carriesStorage).toList();
        return storage.isEmpty() ? cluster.fabrics() : storage;
    }
}
