package io.ephio.simulation;

import com.google.common.math.Quantiles;
import io.ephio.placement.Conditions;
import io.ephio.placement.Decision;
import io.ephio.placement.Flows;
import io.ephio.placement.Ledger;
import io.ephio.placement.Placement;
import io.ephio.placement.Placer;
import io.ephio.placement.Policy;
import io.ephio.placement.Refusal;
import io.ephio.placement.Shard;
import io.ephio.placement.SimplePlacer;
import io.ephio.placement.SimpleRule;
import io.ephio.request.Service;
import io.ephio.request.ServiceKind;
import io.ephio.units.Hostlist;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Decides each job of a trace at its start, after freeing those that end by then. A refused job is not tried again. */
public final class Replay {
    /** What a replay puts to the test. */
    private interface Decider {
        Decision place(Job job, List<String> nodes, Ledger ledger, Conditions conditions);
    }

    /** Shards that are booked until {@code end}, and the workspaces that they leave behind. */
    private record Holding(double end, List<Shard> shards, List<Workspace> leaves) {}

    private record Workspace(Shard space, double expiry) {}

    private static final int MOMENTS = 50;

    private final String name;
    private final Ledger ledger;
    private final Decider decider;
    private final PriorityQueue<Holding> running = new PriorityQueue<>(Comparator.comparingDouble(Holding::end));
    private final Map<String, Workspace> workspaces = new HashMap<>();

    private Replay(String name, Ledger ledger, Decider decider) {
        this.name = name;
        this.ledger = ledger;
        this.decider = decider;
    }

    /** With the server's own code. {@code placer} must have been made with {@code policy}. */
    public static Replay of(String name, Placer placer, Policy policy) {
        return new Replay(
                name,
                placer.newLedger(),
                (job, nodes, ledger, conditions) -> policy.outsider(job.partition(), job.account())
                        .map(Decision.class::cast)
                        .orElseGet(() -> placer.place(job.request().services(), nodes, ledger, conditions)));
    }

    /** {@code ledger} must be empty. */
    public static Replay of(SimpleRule rule, Ledger ledger) {
        var placer = new SimplePlacer(rule);
        return new Replay(
                rule.word(),
                ledger,
                (job, nodes, books, conditions) -> placer.place(job.request().services(), nodes, books, conditions));
    }

    public String name() {
        return name;
    }

    /** May be called once. {@code decided} hears of each job in turn. */
    public Outcome run(List<Job> jobs, BiConsumer<Job, Decision> decided) {
        var gauge = new Gauge(new Flows(ledger));
        var refusals = new TreeMap<String, Integer>();
        double[] millis = new double[jobs.size()];
        double startCost = 0;
        double saved = 0;
        for (int i = 0; i < millis.length; i++) {
            Job job = jobs.get(i);
            advance(job.start());
            List<String> nodes = List.copyOf(new LinkedHashSet<>(Hostlist.expand(job.nodes())));
            Conditions conditions = conditions(job);
            long before = System.nanoTime();
            Decision decision = decider.place(job, nodes, ledger, conditions);
            millis[i] = (System.nanoTime() - before) / 1e6;
            if (decision instanceof Placement placement) {
                hold(new Holding(job.end(), placement.shards(), newWorkspaces(job, placement)));
                startCost += placement.explanation().startCost();
                saved += placement.explanation().startCost()
                        - placement.explanation().cost();
            } else {
                refusals.merge(((Refusal) decision).rule(), 1, Integer::sum);
            }
            if ((i + 1L) * MOMENTS / millis.length > (long) i * MOMENTS / millis.length) {
                gauge.measure(running.stream().map(Holding::shards).toList());
            }
            decided.accept(job, decision);
        }
        var times = new Outcome.Millis(
                Quantiles.median().compute(millis),
                Quantiles.percentiles().index(99).compute(millis));
        return new Outcome(name, gauge.bandwidth(), refusals, times, startCost == 0 ? 0 : saved / startCost);
    }

    private void advance(double now) {
        while (!running.isEmpty() && running.element().end() <= now) {
            Holding done = running.remove();
            done.shards().forEach(ledger::release);
            done.leaves().forEach(left -> hold(new Holding(left.expiry(), List.of(left.space()), List.of())));
        }
        workspaces.values().removeIf(workspace -> workspace.expiry() <= now);
    }

    private void hold(Holding holding) {
        holding.shards().forEach(ledger::book);
        running.add(holding);
    }

    private Conditions conditions(Job job) {
        var held = new HashMap<String, Set<String>>();
        for (Service service : job.request().services()) {
            Workspace workspace = workspaces.get(service.name());
            if (service.kind() == ServiceKind.WORKSPACE && workspace != null) {
                held.put(service.name(), Set.of(workspace.space().dataNode()));
            }
        }
        return Conditions.NONE.withHeld(held).during(Math.round(job.start()), Math.round(job.limit()));
    }

    private List<Workspace> newWorkspaces(Job job, Placement placement) {
        var made = new ArrayList<Workspace>();
        for (Service service : job.request().services()) {
            for (Shard shard : service.kind() == ServiceKind.WORKSPACE ? placement.shards() : List.<Shard>of()) {
                if (shard.service().equals(service.name()) && shard.volumes() > 0) {
                    Duration keep = service.keep();
                    var workspace = new Workspace(
                            Shard.space(service.name(), shard.dataNode(), 1, shard.volumeBytes()),
                            keep == null ? Double.POSITIVE_INFINITY : job.end() + keep.toSeconds());
                    workspaces.put(service.name(), workspace);
                    made.add(workspace);
                }
            }
        }
        return made;
    }
}
