package io.ephio.lease;

import io.ephio.lease.Scheduler.Progress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;

/**
 * All that the server knows, and the ways in. A call only notes what happened; {@link #settle} then draws the
 * consequences and stores them. Nothing may be answered between the two.
 */
public final class LifeCycle {
    private static final Duration RETENTION = Duration.ofDays(90);
    private static final Duration PRUNING = Duration.ofHours(1);

    /**
     * What the life cycle needs of the world.
     *
     * @param writer runs a step on the thread that owns the life cycle, and then settles
     */
    public record World(
            Store store,
            Scheduler scheduler,
            Executor writer,
            InstantSource clock,
            RandomGenerator random,
            Path mountRoot,
            Duration unmountPatience) {}

    /** A lease that Slurm is being asked about, and the phase that it had before the question. */
    public record Question(Lease lease, Job job, Phase phase) {}

    private final Store store;
    private final Books books;
    private final Leases leases;
    private final Volumes volumes;
    private final Agents agents;
    private final Ending ending;
    private final Admission admission;
    private final Provisioning provisioning;
    private final Notices notices;
    private final ControllerCalls controller;
    private final ComputeCalls compute;
    private final Views views;
    private long prunedMillis;

    /** Carries on from whatever the store holds. */
    public LifeCycle(Site site, World world) {
        var secrets = new Secrets(world.random);
        store = world.store;
        books = new Books(site);
        leases = new Leases(store, world.clock, secrets, books);
        volumes = new Volumes(store, books, secrets);
        agents = new Agents(world.clock, books, volumes);
        var grants = new Grants(books, leases, volumes);
        ending = new Ending(leases, volumes, grants, world.unmountPatience);
        admission = new Admission(books, leases, agents, ending);
        provisioning = new Provisioning(books, leases, volumes, agents, admission, grants, ending);
        notices = new Notices(leases, world.scheduler, world.writer);
        controller = new ControllerCalls(books, leases, ending, notices, world.mountRoot);
        compute = new ComputeCalls(leases, volumes, ending);
        views = new Views(books, leases, volumes, agents, store);
    }

    public ControllerCalls controller() {
        return controller;
    }

    public ComputeCalls compute() {
        return compute;
    }

    public Agents agents() {
        return agents;
    }

    public Views views() {
        return views;
    }

    /** Leases that are placed keep their shards, whether or not the new site would choose them. */
    public void reload(Site site) {
        books.replace(site);
    }

    public List<Question> questions() {
        return leases.all().stream()
                .filter(lease -> lease.phase.within(Phase.WAITING, Phase.UNMOUNTING))
                .map(lease -> new Question(lease, lease.job, lease.phase))
                .toList();
    }

    public void reconcile(List<Question> questions, Map<Long, Progress> answers) {
        for (Question question : questions) {
            Progress progress = answers.get(question.job.id());
            if (progress != null && question.lease.phase == question.phase) {
                ending.reconcile(question.lease, progress);
            }
        }
    }

    /** If the store fails, this throws, and the next call stores the same changes again. */
    public void settle() {
        agents.advance();
        provisioning.advance();
        admission.advance();
        ending.advance();
        List<Lease> changed = leases.uncommitted();
        var changes = new Store.Changes(changed, volumes.uncommitted(), volumes.uncommittedGone());
        if (!changes.isEmpty()) {
            store.commit(changes);
        }
        notices.publish(changed);
        leases.committed();
        volumes.committed();
        if (leases.now() - prunedMillis >= PRUNING.toMillis()) {
            prunedMillis = leases.now();
            store.forgetLeasesEndedBefore(prunedMillis - RETENTION.toMillis());
        }
    }
}
