package io.ephio.placement;

import com.google.common.math.LongMath;
import io.ephio.placement.cluster.DataNode;
import io.ephio.request.Service;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One request for one set of nodes, against one ledger. */
record Problem(List<Service> services, List<Cohort> cohorts, Ledger ledger, Policy policy, Conditions conditions) {
    /** The gain in a dataset's pace that is worth more copies. */
    private static final double WORTH_A_COPY = 1.02;

    List<Demand> demands() {
        return IntStream.range(0, services.size())
                .mapToObj(i -> Demand.of(i, services.get(i), cohorts, policy, conditions))
                .toList();
    }

    /** The greedy start. Each dataset begins with the fewest copies that could do, and gets more while they help. */
    Draft start() {
        return start(Draft.MOST_OPTIONS);
    }

    /** A quicker start, among few data nodes, for comparing sets of compute nodes. It is as likely to be feasible. */
    Draft sketch() {
        return start(Draft.LEAST_OPTIONS);
    }

    private Draft start(int breadth) {
        List<Demand> demands = demands().stream()
                .map(demand -> demand.isDataset() ? demand.withMostCopies(fewestCopies(demand)) : demand)
                .toList();
        Draft draft = draft(demands, breadth);
        // A later dataset's failure can hide an earlier one's need, so feasibility is settled for all of them first.
        while (draft.failure().isPresent() && draft.failure().get().rule() == Rule.REPLICAS) {
            draft = withMoreCopies(draft, draft.failure().get().group().demand.index(), breadth);
        }
        for (Demand demand : demands) {
            while (demand.isDataset() && draft.isFeasible() && draft.pace(demand) < demand.nodeRate()) {
                Draft wider = withMoreCopies(draft, demand.index(), breadth);
                if (!wider.isFeasible() || wider.pace(demand) <= draft.pace(demand) * WORTH_A_COPY) {
                    break;
                }
                draft = wider;
            }
        }
        return draft;
    }

    /** The same, with one service asking for other amounts. */
    Problem asking(int index, long bytes, long bytesPerSecond) {
        Service old = services.get(index);
        var changed = new ArrayList<>(services);
        changed.set(
                index,
                new Service(
                        old.kind(),
                        old.name(),
                        bytes,
                        bytesPerSecond,
                        old.qos(),
                        old.hint(),
                        old.from(),
                        old.keep(),
                        old.group()));
        return new Problem(changed, cohorts, ledger, policy, conditions);
    }

    private Draft withMoreCopies(Draft draft, int index, int breadth) {
        var demands = new ArrayList<>(draft.tally.demands);
        int copies = demands.get(index).mostCopies();
        demands.set(index, demands.get(index).withMostCopies(copies + Math.max(1, copies / 4)));
        return draft(demands, breadth);
    }

    private Draft draft(List<Demand> demands, int breadth) {
        return new Draft(ledger, policy, conditions, List.copyOf(demands), cohorts, breadth);
    }

    private int fewestCopies(Demand demand) {
        List<DataNode> dataNodes = ledger.network().dataNodes();
        long fastest =
                dataNodes.stream().mapToLong(DataNode::bytesPerSecond).max().orElse(1);
        long needed = LongMath.divide(demand.totalRate(), fastest, RoundingMode.CEILING);
        return (int)
                Math.max(0, Math.min(needed, dataNodes.size()) - demand.held().size());
    }
}
