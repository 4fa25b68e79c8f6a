package io.ephio.server;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** For monitoring. */
@Path("/v1/health")
@CalledBy(Role.ANYONE)
public class HealthResource {
    private final Server server;

    HealthResource(Server server) {
        this.server = server;
    }

    @GET
    @Produces(MediaType.TEXT_PLAIN)
    @Operation(summary = "Succeeds while the server takes calls and can store them")
    public CompletionStage<String> health() {
        return server.writer().read(() -> "ok\n");
    }
}
