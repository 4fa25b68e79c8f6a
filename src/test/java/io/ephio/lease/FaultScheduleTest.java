package io.ephio.lease;

import static org.assertj.core.api.Assertions.assertThat;

import io.ephio.protocol.LeaseList;
import io.ephio.protocol.Recovery;
import io.ephio.protocol.TransferOrder;
import io.ephio.units.Hostlist;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Drives the real life cycle through lost, late and repeated calls, crashes and a full disk. {@code -Dschedules=N} runs
 * more, and {@code -Dseed=N} replays one.
 */
class FaultScheduleTest {
    private static final List<String> REQUESTS = List.of(
            "scratch size=300B",
            "scratch size=100B; shared size=400B",
            "scratch size=30B; stage-in from=in to=scratch:; stage-out from=scratch: to=out",
            "shared size=700B; stage-in from=in to=shared:; stage-out from=shared: to=out",
            "shared size=200B; stage-out from=shared: to=out",
            "dataset from=data",
            "workspace name=w size=200B; stage-out from=w: to=out",
            "scratch size=900B");

    private static final String OWN_LIST = "cn2,cn7";

    @Test
    void nothingLeaksNothingIsGrantedTwiceAndNoResultIsLost() {
        Long one = Long.getLong("seed");
        (one == null ? LongStream.range(0, Long.getLong("schedules", 150)) : LongStream.of(one)).forEach(seed -> {
            try {
                new Schedule(seed).run();
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("replay with -Dseed=" + seed, e);
            }
        });
    }

    private static final class Schedule implements ErraticJob.Network {
        private final Rig rig;
        private final Set<String> results = new HashSet<>();
        private final List<ErraticJob> jobs = new ArrayList<>();
        private final List<Runnable> inFlight = new ArrayList<>();
        private boolean stormy = true;

        Schedule(long seed) {
            rig = new Rig(seed);
            rig.outside.fails = order -> stormy && chance(order.kind() == TransferOrder.Kind.OUT ? 20 : 3);
        }

        private boolean chance(int percent) {
            return rig.random.nextInt(100) < percent;
        }

        private <T> T any(List<T> items) {
            return items.get(rig.random.nextInt(items.size()));
        }

        @Override
        public <T> Optional<T> call(Runnable step, Supplier<T> answer) {
            if (stormy && chance(10)) {
                inFlight.add(() -> rig.call(step));
            }
            if (stormy && chance(3)) {
                step.run();
                rig.crash();
                return Optional.empty();
            }
            return stormy && chance(10)
                    ? Optional.empty()
                    : rig.call(step, answer).filter(lost -> !stormy || !chance(10));
        }

        void run() {
            for (int turn = 0; turn < 600; turn++) {
                turn();
                rig.excluded
                        .values()
                        .forEach(list -> assertThat(Hostlist.expand(list)).contains("cn2", "cn7"));
                rig.shown.values().stream()
                        .filter(notice -> !notice.comment().startsWith("admitted"))
                        .forEach(notice ->
                                assertThat(notice.exclusion().wanted()).isIn("", OWN_LIST));
                rig.agents.forEach(agent -> assertThat(agent.usedBytes()).isLessThanOrEqualTo(Rig.CAPACITY));
            }
            calmDown();
            assertThat(jobs).as(() -> "left: " + rig.leases(0, false)).allMatch(ErraticJob::isDone);
            assertThat(rig.leases(0, false)).isEmpty();
            assertThat(rig.leases(0, true)).noneMatch(lease -> lease.summary().contains("ephio has a fault"));
            assertThat(rig.outside.results).containsAll(results);
            assertThat(rig.store.volumes()).allMatch(Volume::outlivesLeases);
            assertThat(rig.agents.stream().flatMap(agent -> agent.disks.keySet().stream()))
                    .containsExactlyInAnyOrderElementsOf(
                            rig.store.volumes().stream().map(Volume::id).toList());
            assertThat(rig.life.views().nodes().nodes().stream()
                            .mapToLong(node -> Rig.CAPACITY - node.freeBytes())
                            .sum())
                    .isEqualTo(rig.usedBytes());
        }

        private void turn() {
            rig.now += rig.random.nextInt(600);
            int roll = rig.random.nextInt(100);
            if (roll < 3 || jobs.isEmpty()) {
                int fewest = 1 + rig.random.nextInt(3);
                Job job = Rig.job(
                        jobs.size() + 1L,
                        1,
                        Rig.user(any(List.of(1, 2))),
                        fewest,
                        fewest + rig.random.nextInt(2),
                        any(REQUESTS));
                rig.excluded.put(job.id(), OWN_LIST);
                jobs.add(new ErraticJob(rig, this, job, results));
            } else if (roll < 50) {
                any(jobs).advance(true);
            } else if (roll < 55) {
                Runnable steer = rig.lookOut();
                if (chance(80)) {
                    steer.run();
                } else {
                    inFlight.add(steer);
                }
            } else if (roll < 76) {
                rig.sync(any(rig.agents));
            } else if (roll < 86) {
                rig.deliverNotices();
            } else if (roll < 90) {
                inFlight.add(rig.askSlurm());
            } else if (roll < 97 && !inFlight.isEmpty()) {
                inFlight.remove(rig.random.nextInt(inFlight.size())).run();
            } else {
                mishap();
            }
        }

        private void mishap() {
            FakeAgent agent = any(rig.agents);
            switch (rig.random.nextInt(6)) {
                case 0 -> rig.crash();
                case 1 -> agent.restart();
                case 2 -> agent.silent = !agent.silent && chance(50);
                case 3 -> agent.broken = !agent.broken && chance(50);
                case 4 -> rig.outside.fingerprint += "'";
                default -> rig.store.full = !rig.store.full && chance(30);
            }
        }

        private void calmDown() {
            stormy = false;
            rig.store.full = false;
            rig.agents.forEach(agent -> agent.silent = agent.broken = false);
            inFlight.forEach(Runnable::run);
            for (int round = 0;
                    round < 200
                            && !(jobs.stream().allMatch(ErraticJob::isDone)
                                    && rig.leases(0, false).isEmpty());
                    round++) {
                jobs.forEach(job -> job.advance(false));
                rig.pass(Duration.ofSeconds(10));
                rig.leases(0, false).stream()
                        .filter(lease -> lease.phase().equals("kept"))
                        .map(LeaseList.Entry::label)
                        .forEach(job -> rig.call(() -> rig.life.recovery().recover(new Recovery(job, "", false), "")));
                // Workspaces take space that the largest jobs wait for, until their owners delete them.
                rig.life.workspaces().list(null).workspaces().stream()
                        .filter(workspace -> workspace.jobs().isEmpty())
                        .forEach(workspace -> rig.life.workspaces().delete(workspace.owner(), workspace.name()));
            }
            rig.settle();
        }
    }
}
