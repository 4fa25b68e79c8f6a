package io.ephio.cli;

import io.ephio.protocol.Settings;
import io.ephio.server.SiteFiles;
import java.io.IOException;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description = "Make the settings, certificate and tokens that /etc/ephio lacks. Nothing is overwritten.")
final class InitCommand extends Printing {
    @Option(
            names = "--server",
            paramLabel = "URL",
            description = "Where nodes reach the server, such as https://ctl:7411. Default: ${DEFAULT-VALUE}.")
    private String server = "http://127.0.0.1:7411";

    @Option(names = "--owner", paramLabel = "USER", description = "Slurm's SlurmUser. Default: ${DEFAULT-VALUE}.")
    private String owner = "slurm";

    @Override
    void run(PrintWriter out) throws IOException {
        new SiteFiles(Settings.siteFolder(), owner, file -> out.println("made " + file)).complete(server);
    }
}
