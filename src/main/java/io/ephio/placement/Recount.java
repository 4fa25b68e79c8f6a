package io.ephio.placement;

import ai.timefold.solver.core.api.score.buildin.hardsoftlong.HardSoftLongScore;
import ai.timefold.solver.core.api.score.calculator.IncrementalScoreCalculator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An incremental score for a solution that keeps its own count, and whose entities neither come nor go. */
abstract class Recount<S> implements IncrementalScoreCalculator<S, HardSoftLongScore> {
    private @Nullable S working;

    abstract void countAll(S solution);

    abstract void count(S solution, Object entity);

    abstract HardSoftLongScore score(S solution);

    @Override
    public final void resetWorkingSolution(S solution) {
        working = solution;
        countAll(solution);
    }

    @Override
    public final void afterVariableChanged(Object entity, String variable) {
        count(Objects.requireNonNull(working), entity);
    }

    @Override
    public final HardSoftLongScore calculateScore() {
        return score(Objects.requireNonNull(working));
    }

    @Override
    public final void beforeVariableChanged(Object entity, String variable) {}

    @Override
    public final void beforeEntityAdded(Object entity) {}

    @Override
    public final void afterEntityAdded(Object entity) {}

    @Override
    public final void beforeEntityRemoved(Object entity) {}

    @Override
    public final void afterEntityRemoved(Object entity) {}
}
