package io.ephio.agent.transfer;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Works through a list on several threads. They mostly wait for file systems, so there may be more than cores. */
final class Crew {
    private static final int THREADS = 8;
    private static final int LONGEST_RUN = 512;

    interface Job<T> {
        void run(T item) throws IOException;
    }

    private Crew() {}

    /** Stops at the first failure, and returns only when no thread is at work any more. */
    static <T> void each(List<T> items, Job<T> job) throws IOException {
        // Neighbours share a folder, and so its lock: each thread takes a run of them.
        int run = Math.max(1, Math.min(LONGEST_RUN, items.size() / (THREADS * 32)));
        var next = new AtomicInteger();
        var failure = new AtomicReference<IOException>();
        Runnable work = () -> {
            try {
                for (int start; (start = next.getAndAdd(run)) < items.size(); ) {
                    for (int i = start; i < Math.min(start + run, items.size()) && failure.get() == null; i++) {
                        job.run(items.get(i));
                    }
                }
            } catch (IOException e) {
                failure.compareAndSet(null, e);
            }
        };
        var threads = new CompletableFuture<?>[Math.min(THREADS, items.size())];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = CompletableFuture.runAsync(work, task -> new Thread(task).start());
        }
        CompletableFuture.allOf(threads).join();
        IOException first = failure.get();
        if (first != null) {
            throw first;
        }
    }
}
