package io.ephio.lease;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.ephio.lease.Answer.Verdict;
import io.ephio.lease.Scheduler.Progress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/** A job as Slurm and the hooks drive it, with every way in which it can be cancelled, requeued or fail to mount. */
final class ErraticJob {
    /** Carries a call to the server, or does not. */
    interface Network {
        <T> Optional<T> call(Runnable step, Supplier<T> answer);
    }

    private enum Step {
        POLLING,
        STAGED,
        PRE_RUN,
        PROLOG,
        RUNNING,
        EPILOG,
        DATA_OUT,
        DONE
    }

    private static final int MOST_ATTEMPTS = 4;

    private final Rig rig;
    private final Network network;
    private final Set<String> results;
    private final List<String> plans = new ArrayList<>();
    private Job job;
    private Step step = Step.POLLING;
    private List<String> nodes = List.of();
    private UUID lease;
    private boolean requeued;

    /** @param results gets a word for each volume that this job writes results to */
    ErraticJob(Rig rig, Network network, Job job, Set<String> results) {
        this.rig = rig;
        this.network = network;
        this.job = job;
        this.results = results;
        rig.progress.put(job.id(), Progress.PENDING);
        rig.standings.put(job.id(), new Standing(1 + rig.random.nextInt(9), 1, "", 0));
    }

    boolean isDone() {
        return step == Step.DONE;
    }

    private boolean chance(int percent) {
        return rig.random.nextInt(100) < percent;
    }

    private Verdict ask(Runnable call, Supplier<Answer> answer) {
        return network.call(call, answer).map(Answer::verdict).orElse(Verdict.BUSY);
    }

    void advance(boolean erratic) {
        Job now = job;
        Notice notice = rig.shown.get(job.id());
        boolean pending = step == Step.POLLING || step == Step.STAGED;
        if (pending && ((notice != null && notice.cancel()) || (erratic && chance(2)))) {
            tearDown(erratic && chance(50) && (notice == null || !notice.cancel()), Ending.Cause.HURRY);
            return;
        }
        if (pending) {
            long priority = erratic && chance(20) ? 0 : 1 + job.id() % 5;
            rig.standings.put(job.id(), new Standing(priority, 1, "", 0));
        }
        Standing standing = rig.standings.get(job.id());
        switch (step) {
            case POLLING -> {
                Verdict verdict = ask(
                        () -> rig.life.controller().waiting(now, standing),
                        () -> rig.life.controller().admission(now));
                step = verdict == Verdict.READY ? Step.STAGED : step;
                job = verdict == Verdict.GONE ? nextAttempt() : job;
            }
            case STAGED -> allocate(standing, notice);
            case PRE_RUN -> {
                List<String> given = nodes;
                Verdict verdict = ask(
                        () -> rig.life.controller().starting(now, given),
                        () -> rig.life.controller().start(now));
                if (verdict == Verdict.READY) {
                    step = Step.PROLOG;
                } else if (verdict != Verdict.BUSY) {
                    tearDown(true, Ending.Cause.HURRY);
                }
            }
            case PROLOG -> prolog(erratic);
            case RUNNING -> {
                write();
                end(erratic && chance(20));
            }
            case EPILOG -> epilog();
            case DATA_OUT -> {
                if (ask(
                                () -> rig.life.controller().ended(now.id(), now.attempt(), Ending.Cause.ORDINARY),
                                () -> rig.life.controller().end(now.id(), now.attempt()))
                        != Verdict.BUSY) {
                    tearDown(requeued, Ending.Cause.ORDINARY);
                }
            }
            case DONE -> {}
        }
    }

    private void allocate(Standing standing, Notice notice) {
        if (!standing.held() && (notice == null || notice.beginTime() == 0)) {
            List<String> all = new ArrayList<>(Rig.NODES);
            Collections.shuffle(all, rig.random);
            nodes = List.copyOf(all.subList(0, rig.random.nextInt(job.fewestNodes(), job.mostNodes() + 1)));
            plans.clear();
            rig.progress.put(job.id(), Progress.RUNNING);
            step = Step.PRE_RUN;
        }
    }

    private void prolog(boolean erratic) {
        long id = job.id();
        String node = nodes.get(plans.size());
        Optional<Answer> plan = network.call(
                () -> rig.life.compute().arriving(id, node, List.of("10.0.0." + node.substring(2))),
                () -> rig.life.compute().mounts(id, node));
        if (plan.isEmpty() || !plan.get().settled()) {
            return;
        }
        assertThat(plan.get().verdict()).as("a marked job has a lease").isNotEqualTo(Verdict.GONE);
        if (plan.get().verdict() == Verdict.FAILED || (erratic && chance(5))) {
            rig.call(() -> rig.life.compute().failed(id, node, "planned"));
            end(rig.life.compute().mayRetry(id));
            return;
        }
        UUID mine =
                UUID.fromString(Splitter.on(' ').splitToList(plan.get().text()).get(1));
        lease = mine;
        if (network.call(() -> rig.life.compute().mounted(mine, node), () -> true)
                .isPresent()) {
            plans.add(plan.get().text());
            step = plans.size() == nodes.size() ? Step.RUNNING : step;
        }
    }

    /** Finds the volumes through the store, and checks that the nodes' mounts are really there. */
    private void write() {
        Lease stored = rig.store.latestLease(job.id()).orElseThrow();
        assertThat(stored.id).isEqualTo(lease);
        for (Attachment attachment : stored.grant.attachments()) {
            FakeAgent.Disk disk = rig.agents.stream()
                    .map(agent -> agent.disks.get(attachment.volume()))
                    .filter(found -> found != null)
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("a running job has lost a volume"));
            assertThat(disk.order.exports()).anyMatch(export -> export.id().equals(attachment.export()));
            if (job.request().contains("stage-in") || job.request().contains("dataset")) {
                assertThat(disk.content).as("its input").anyMatch(word -> word.startsWith("/home"));
            }
            if (job.request().contains("stage-out")) {
                disk.content.add(lease + " " + attachment.volume());
                results.add(lease + " " + attachment.volume());
            }
        }
    }

    private void end(boolean again) {
        requeued = again;
        rig.progress.put(job.id(), Progress.COMPLETING);
        step = Step.EPILOG;
    }

    private void epilog() {
        UUID mine = lease;
        for (String node : nodes.subList(0, plans.size())) {
            network.call(() -> rig.life.compute().unmounted(mine, node, true), () -> true);
        }
        rig.progress.put(job.id(), requeued ? Progress.PENDING : Progress.FINISHED);
        step = Step.DATA_OUT;
    }

    private void tearDown(boolean again, Ending.Cause cause) {
        Job over = job;
        boolean retry = again && job.attempt() < MOST_ATTEMPTS;
        rig.progress.put(job.id(), retry ? Progress.PENDING : Progress.FINISHED);
        network.call(() -> rig.life.controller().ended(over.id(), over.attempt(), cause), () -> true);
        job = nextAttempt();
        step = retry ? Step.POLLING : Step.DONE;
    }

    private Job nextAttempt() {
        return Rig.job(job.id(), job.attempt() + 1, job.owner(), job.fewestNodes(), job.mostNodes(), job.request());
    }
}
