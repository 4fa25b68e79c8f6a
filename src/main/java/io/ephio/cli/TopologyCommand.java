package io.ephio.cli;

import picocli.CommandLine.Command;

/** {@code ephio topology}. */
@Command(
        name = "topology",
        description = "Reads a cluster file or a network map, and shows what ephio makes of it.",
        subcommands = {TopologyShow.class, TopologyPath.class, TopologyExport.class})
final class TopologyCommand {}
