package io.ephio.lab;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;

/** Waits for assertions to hold. The deadline only ends a failing test; it is no claim about speed. */
final class Eventually {
    private static final Duration DEADLINE = Duration.ofMinutes(5);
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private Eventually() {}

    static void eventually(Runnable assertions) {
        Stopwatch waited = Stopwatch.createStarted();
        while (true) {
            try {
                assertions.run();
                return;
            } catch (AssertionError notYet) {
                if (waited.elapsed().compareTo(DEADLINE) > 0) {
                    throw notYet;
                }
                Uninterruptibles.sleepUninterruptibly(PAUSE);
            }
        }
    }
}
