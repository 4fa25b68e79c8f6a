package io.ephio.server;

import io.ephio.input.BadInput;
import io.ephio.protocol.Settings;
import io.quarkus.runtime.Quarkus;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Starts the server, then Quarkus in front of it: no port opens until calls can be served. */
public class Launch {
    private static @Nullable Server server;

    /** Returns when the process is told to end. */
    public static void run(Settings settings) throws IOException {
        System.setProperty("java.util.logging.manager", "org.jboss.logmanager.LogManager");
        listen(settings);
        server = new Server(settings);
        Quarkus.run();
    }

    private static void listen(Settings settings) throws IOException {
        String port = Integer.toString(settings.server().getPort());
        if (settings.tls()) {
            System.setProperty("quarkus.http.host", "0.0.0.0");
            System.setProperty("quarkus.http.insecure-requests", "disabled");
            System.setProperty("quarkus.http.ssl-port", port);
            System.setProperty(
                    "quarkus.tls.key-store.p12.path",
                    settings.file(SiteFiles.KEY_STORE).toString());
            System.setProperty("quarkus.tls.key-store.p12.password", SiteFiles.KEY_STORE_PASSWORD);
            return;
        }
        InetAddress address = InetAddress.getByName(settings.server().getHost());
        if (!address.isLoopbackAddress()) {
            throw new BadInput("EPHIO_SERVER is " + settings.server()
                    + ", but tokens and keys may cross a network only with https; see 'ephio init --help'");
        }
        System.setProperty("quarkus.http.host", address.getHostAddress());
        System.setProperty("quarkus.http.port", port);
    }

    @Produces
    @Singleton
    static Server server() {
        return Objects.requireNonNull(server);
    }
}
