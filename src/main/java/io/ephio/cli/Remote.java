package io.ephio.cli;

import com.google.common.base.Suppliers;
import io.ephio.protocol.ServerClient;
import io.ephio.protocol.Settings;
import io.ephio.protocol.SlurmToken;
import java.time.Duration;
import java.util.function.Supplier;

/** The site's server, called in the name of the user who runs the command. */
final class Remote {
    private static final int TOKEN_SECONDS = 120;

    private static final Supplier<ServerClient> CLIENT =
            Suppliers.memoizeWithExpiration(Remote::connect, Duration.ofSeconds(TOKEN_SECONDS / 2));

    private Remote() {}

    static ServerClient server() {
        return CLIENT.get();
    }

    private static ServerClient connect() {
        Settings settings = Settings.ofSite();
        String token = System.getenv("SLURM_JWT");
        return new ServerClient(settings, token == null || token.isBlank() ? SlurmToken.request(TOKEN_SECONDS) : token);
    }
}
