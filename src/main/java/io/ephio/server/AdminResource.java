package io.ephio.server;

import io.ephio.protocol.Done;
import io.smallrye.common.annotation.Blocking;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.io.IOException;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** What administrators change. */
@Path("/v1/admin")
@CalledBy(Role.ADMINISTRATOR)
@Blocking
public class AdminResource {
    private final Server server;

    AdminResource(Server server) {
        this.server = server;
    }

    @POST
    @Path("reload")
    @Operation(summary = "Read cluster.yaml and policy.yaml again; nothing changes if either has a fault")
    public Done reload() throws IOException {
        return new Done(server.reload());
    }
}
