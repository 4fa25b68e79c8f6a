package io.ephio.cli;

import io.ephio.protocol.Settings;
import io.ephio.server.Launch;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "server", description = "Run the server, as SlurmUser, beside slurmctld.")
final class ServerCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
        Launch.run(Settings.ofSite());
        return 0;
    }
}
