package io.ephio.cli;

import io.ephio.protocol.Json;
import io.ephio.protocol.LeaseList;
import io.ephio.units.Sizes;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Show your leases that hold or await something; for an administrator, all.")
final class StatusCommand extends Printing {
    @Parameters(arity = "0..1", paramLabel = "JOB", description = "Only this job, with its shards.")
    private @Nullable String job;

    @Option(names = "--all", description = "Also the latest 1,000 that have ended.")
    private boolean all;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    void run(PrintWriter out) {
        // Someone who names a job that is over wants to know how it ended.
        List<LeaseList.Entry> leases = Remote.leases(job, all || (job != null && !json), false);
        if (json) {
            out.println(Json.write(new LeaseList(leases)));
        } else if (leases.isEmpty()) {
            err().println(job == null ? "no leases" : "job " + job + " has no lease that you can see");
        } else {
            out.println(String.join("\n", table(leases).lines()));
            if (job != null) {
                printShards(leases.get(leases.size() - 1), out);
            }
        }
    }

    private static Columns table(List<LeaseList.Entry> leases) {
        var table = new Columns("JOB", "USER", "PHASE", "SIZE", "NODES", "STATE");
        for (LeaseList.Entry lease : leases) {
            long bytes = lease.shards().stream()
                    .mapToLong(shard -> shard.volumes() * shard.volumeBytes())
                    .sum();
            table.add(
                    lease.label(),
                    lease.user(),
                    lease.phase(),
                    bytes == 0 ? "-" : Sizes.format(bytes),
                    lease.nodes().isEmpty() ? "-" : lease.nodes(),
                    lease.summary());
        }
        return table;
    }

    static void printShards(LeaseList.Entry lease, PrintWriter out) {
        if (lease.shards().isEmpty()) {
            return;
        }
        var table = new Columns("SERVICE", "DATA NODE", "TRANSPORT", "VOLUMES", "NODES");
        for (LeaseList.Shard shard : lease.shards()) {
            String volumes = shard.volumes() + " x " + Sizes.format(shard.volumeBytes());
            table.add(shard.service(), shard.dataNode(), shard.transport(), volumes, shard.nodes());
        }
        out.println();
        table.lines().forEach(out::println);
    }
}
