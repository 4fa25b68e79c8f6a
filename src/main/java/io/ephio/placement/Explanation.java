package io.ephio.placement;

import io.ephio.units.Rates;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Why a placement is as it is. Costs are in bytes a second: a cost of 1 GB/s weighs as much as some job losing that
 * much bandwidth.
 *
 * @param score the cost by soft constraint, where there is one
 * @param startCost the total before the search
 * @param notes what was assumed, and how the search went
 */
public record Explanation(List<Reasons> services, Map<String, Long> score, long startCost, List<String> notes) {

    /** The reasons for one service. */
    public record Reasons(String service, String summary, String bottleneck, String runnerUp) {}

    public long cost() {
        return score.values().stream().mapToLong(Long::longValue).sum();
    }

    public List<String> lines() {
        var lines = new ArrayList<String>();
        for (Reasons reasons : services) {
            lines.add(reasons.service() + ": " + reasons.summary());
            lines.add("  bottleneck: " + reasons.bottleneck());
            lines.add("  runner-up: " + reasons.runnerUp());
        }
        lines.add("cost: " + Rates.format(cost()) + " (less is better)");
        score.forEach((constraint, cost) -> lines.add("  %-12s %s".formatted(constraint, Rates.format(cost))));
        notes.forEach(note -> lines.add("note: " + note));
        return lines;
    }
}
