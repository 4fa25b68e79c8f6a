package io.ephio.server;

import io.ephio.input.BadInput;
import io.ephio.lease.Answer;
import io.ephio.lease.ControllerCalls;
import io.ephio.lease.Ending;
import io.ephio.lease.Job;
import io.ephio.lease.Steerer;
import io.ephio.lease.Views;
import io.ephio.lease.Writer;
import io.ephio.units.Hostlist;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestForm;

/** For {@code burst_buffer.lua}. The first line of an answer is ready, busy, failed or gone. */
@Path("/v1/controller")
@CalledBy(Role.CONTROLLER)
@Consumes(MediaType.APPLICATION_FORM_URLENCODED)
@Produces(MediaType.TEXT_PLAIN)
public class ControllerResource {
    private static final Duration START_PATIENCE = Duration.ofSeconds(10);
    /** Short, since Slurm runs only so many hooks at once. */
    private static final Duration END_PATIENCE = Duration.ofSeconds(2);

    private final Server server;
    private final Writer writer;
    private final ControllerCalls calls;

    ControllerResource(Server server) {
        this.server = server;
        writer = server.writer();
        calls = server.lifeCycle().controller();
    }

    @POST
    @Path("admit")
    @Operation(summary = "Ask whether a pending job may start; when ready, its variables follow")
    public CompletionStage<String> admit(@BeanParam JobForm form) {
        // Without slurmrestd the job could not be marked, and Slurm holds a job whose start keeps failing.
        return about(
                form,
                job -> writer.call(
                        () -> calls.waiting(job, form.standing()),
                        () -> server.reachesSlurm() ? calls.admission(job) : Answer.BUSY,
                        Answer::lasts,
                        Steerer.MOMENT));
    }

    @POST
    @Path("start")
    @Operation(summary = "Place a job on the nodes that it was given, and wait for its volumes")
    public CompletionStage<String> start(@BeanParam JobForm form) {
        List<String> nodes = Hostlist.expand(form.nodes).stream().distinct().toList();
        if (nodes.isEmpty()) {
            throw new BadInput("a job that starts has nodes");
        }
        return about(
                form,
                job -> writer.call(
                        () -> calls.starting(job, nodes), () -> calls.start(job), Answer::settled, START_PATIENCE));
    }

    @POST
    @Path("end")
    @Operation(summary = "Say that an attempt is over, and ask whether its data needs anything more")
    public CompletionStage<String> end(
            @RestForm("job_id") long job,
            @RestForm long attempt,
            @RestForm @DefaultValue("ORDINARY") Ending.Cause cause) {
        return writer.call(
                        () -> calls.ended(job, attempt, cause),
                        () -> calls.end(job, attempt),
                        answer -> answer.verdict() == Answer.Verdict.GONE || answer.verdict() == Answer.Verdict.FAILED,
                        END_PATIENCE)
                .thenApply(ControllerResource::text);
    }

    @POST
    @Path("status")
    @Operation(summary = "Describe a user's leases, for scontrol show bbstat")
    public CompletionStage<String> status(@RestForm("user_id") long uid) {
        return server.accounts()
                .find(Long.toString(uid))
                .thenApply(user ->
                        new Views.Query(0, server.isAdministrator(user.name()) ? "" : user.name(), false, false))
                .thenCompose(
                        query -> writer.read(() -> server.lifeCycle().views().leases(query)))
                .thenApply(list -> list.leases().stream()
                        .map(lease -> "JobId=%s User=%s Phase=%s State=%s\n"
                                .formatted(lease.label(), lease.user(), lease.phase(), lease.state()))
                        .collect(Collectors.joining()))
                .thenApply(lines -> text(new Answer(Answer.Verdict.READY, lines.isEmpty() ? "no leases\n" : lines)));
    }

    private CompletionStage<String> about(JobForm form, Function<Job, CompletionStage<Answer>> call) {
        return server.accounts()
                .find(Long.toString(form.uid))
                .thenApply(form::job)
                .thenCompose(call)
                .thenApply(ControllerResource::text);
    }

    private static String text(Answer answer) {
        return answer.verdict().name().toLowerCase(Locale.ROOT) + "\n" + answer.text();
    }
}
