package io.ephio.input;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Gathers what is wrong with an input, so that one run reports all of it. */
public final class Problems {
    private static final int MOST_SHOWN = 20;

    private final Set<String> found = new LinkedHashSet<>();

    /** Once there are too many problems to read, this throws them instead of letting the search go on. */
    public void add(BadInput problem) {
        found.addAll(problem.problems());
        if (found.size() > MOST_SHOWN) {
            var shown = new ArrayList<>(found.stream().limit(MOST_SHOWN).toList());
            shown.add("stopped after " + MOST_SHOWN + " problems");
            throw new BadInput(shown);
        }
    }

    /** The step's result, or nothing if it met bad input, which is noted. */
    public <T> Optional<T> attempt(Supplier<T> step) {
        try {
            return Optional.of(step.get());
        } catch (BadInput problem) {
            add(problem);
            return Optional.empty();
        }
    }

    public void check(Runnable step) {
        try {
            step.run();
        } catch (BadInput problem) {
            add(problem);
        }
    }

    public void throwIfAny() {
        if (!found.isEmpty()) {
            throw new BadInput(new ArrayList<>(found));
        }
    }
}
