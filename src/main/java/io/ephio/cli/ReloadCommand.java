package io.ephio.cli;

import io.ephio.protocol.Done;
import java.io.PrintWriter;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(name = "reload", description = "Apply cluster.yaml and policy.yaml. Running jobs keep what they have.")
final class ReloadCommand extends Printing {
    @Override
    void run(PrintWriter out) {
        out.println(
                Remote.server().post("/v1/admin/reload", Map.of(), Done.class).message());
    }
}
