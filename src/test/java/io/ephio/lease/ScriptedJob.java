package io.ephio.lease;

import static org.assertj.core.api.Assertions.assertThat;

import io.ephio.lease.Answer.Verdict;
import io.ephio.lease.Scheduler.Progress;
import io.ephio.protocol.LeaseList;
import io.ephio.units.Hostlist;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** A job that a test moves through Slurm's hooks, one step at a time. */
final class ScriptedJob {
    private final Rig rig;
    private Job job;
    private List<String> nodes = List.of();
    private UUID lease;

    ScriptedJob(Rig rig, Job job) {
        this.rig = rig;
        this.job = job;
        rig.progress.put(job.id(), Progress.PENDING);
        standing(100, Duration.ZERO);
    }

    void standing(long priority, Duration untilStart) {
        rig.standings.put(job.id(), new Standing(priority, rig.now / 1000 + untilStart.toSeconds(), "", 0));
    }

    /** Polls until things have settled. */
    boolean admitted() {
        rig.call(() -> rig.life.controller().waiting(job, rig.standings.get(job.id())));
        rig.settle();
        return rig.life.controller().admission(job).verdict() == Verdict.READY;
    }

    Answer start(String hostlist) {
        nodes = Hostlist.expand(hostlist);
        rig.progress.put(job.id(), Progress.RUNNING);
        rig.call(() -> rig.life.controller().starting(job, nodes));
        rig.settle();
        lease = lease().id();
        return rig.life.controller().start(job);
    }

    String mount(String node) {
        rig.call(() -> rig.life.compute().arriving(job.id(), node, List.of("10.0.0." + node.substring(2))));
        rig.settle();
        Answer mounts = rig.life.compute().mounts(job.id(), node);
        assertThat(mounts.verdict()).isEqualTo(Verdict.READY);
        rig.call(() -> rig.life.compute().mounted(lease, node));
        return mounts.text();
    }

    ScriptedJob run(String hostlist) {
        assertThat(admitted()).as(() -> lease().summary()).isTrue();
        assertThat(start(hostlist).verdict()).as(() -> lease().summary()).isEqualTo(Verdict.READY);
        nodes.forEach(this::mount);
        return this;
    }

    void tellEnd(Ending.Cause cause) {
        rig.call(() -> rig.life.controller().ended(job.id(), job.attempt(), cause));
    }

    Answer finish(Ending.Cause cause, boolean clean) {
        rig.progress.put(job.id(), Progress.COMPLETING);
        nodes.forEach(node -> rig.call(() -> rig.life.compute().unmounted(lease, node, clean)));
        tellEnd(cause);
        rig.progress.put(job.id(), Progress.FINISHED);
        rig.settle();
        return rig.life.controller().end(job.id(), job.attempt());
    }

    Answer finish() {
        return finish(Ending.Cause.ORDINARY, true);
    }

    void nextAttempt() {
        job = Rig.job(job.id(), job.attempt() + 1, job.owner(), job.fewestNodes(), job.mostNodes(), job.request());
        rig.progress.put(job.id(), Progress.PENDING);
    }

    LeaseList.Entry lease() {
        return rig.lease(job.id());
    }

    String excluded() {
        return rig.excluded(job.id());
    }

    /** As its owner would. */
    ScriptedJob exclude(String hostlist) {
        rig.excluded.put(job.id(), hostlist);
        return this;
    }

    Notice notice() {
        return rig.shown.get(job.id());
    }
}
