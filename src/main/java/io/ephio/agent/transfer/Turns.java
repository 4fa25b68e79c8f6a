package io.ephio.agent.transfer;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Bounds how many transfers run at once, each on a thread of its own. A user with none running never waits, so that
 * other users' transfers cannot hold them up by hanging.
 */
final class Turns {
    private final int perUser;
    private final int inAll;
    private final Map<Runnable, Long> waiting = new LinkedHashMap<>();
    private final Map<Long, Integer> runningOf = new HashMap<>();
    private int running;

    Turns(int perUser, int inAll) {
        this.perUser = perUser;
        this.inAll = inAll;
    }

    synchronized void add(long uid, Runnable work) {
        waiting.put(work, uid);
        admit();
    }

    /** Runs {@code work} now, if it still waits. */
    synchronized void hurry(Runnable work) {
        Long uid = waiting.remove(work);
        if (uid == null) {
            return;
        }
        running++;
        runningOf.merge(uid, 1, Integer::sum);
        var thread = new Thread(() -> run(uid, work), "transfer");
        thread.setDaemon(true);
        thread.start();
    }

    private void admit() {
        for (Runnable work : List.copyOf(waiting.keySet())) {
            int own = runningOf.getOrDefault(waiting.get(work), 0);
            if (own == 0 || (own < perUser && running < inAll)) {
                hurry(work);
            }
        }
    }

    private void run(long uid, Runnable work) {
        try {
            work.run();
        } finally {
            synchronized (this) {
                running--;
                runningOf.computeIfPresent(uid, (user, count) -> count == 1 ? null : count - 1);
                admit();
            }
        }
    }
}
