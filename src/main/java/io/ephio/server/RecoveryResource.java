package io.ephio.server;

import io.ephio.input.BadInput;
import io.ephio.protocol.Done;
import io.ephio.protocol.Recovery;
import io.smallrye.common.annotation.Blocking;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** Results that were not staged out. */
@Path("/v1/recover")
@CalledBy(Role.USER)
@Blocking
public class RecoveryResource {
    private final Server server;
    private final Caller caller;

    RecoveryResource(Server server, Caller caller) {
        this.server = server;
        this.caller = caller;
    }

    @POST
    @Operation(summary = "Try a job's stage-out again, copy its data elsewhere, or discard it")
    public CompletionStage<Done> recover(Recovery wish) {
        if (!wish.to().isEmpty() && (wish.discard() || !wish.to().matches("/[^\\x00]*"))) {
            throw new BadInput("'to' must be an absolute path, and does not go with 'discard'");
        }
        String scope = caller.scope();
        return server.writer()
                .call(
                        () -> server.lifeCycle().recovery().recover(wish, scope),
                        () -> new Done(wish.discard() ? "discarded" : "staging out"));
    }
}
