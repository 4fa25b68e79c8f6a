package io.ephio.cli;

import io.ephio.protocol.LeaseList;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Predicate;
import picocli.CommandLine.Help.Ansi;

/** Follows leases. A terminal is drawn over; anything else gets a line for each change. */
final class Watch {
    private static final long PAUSE_MILLIS = 1000;
    private static final int BAR = 20;

    private final LeaseQuery query;
    private final PrintWriter out;
    private final boolean terminal = Ansi.AUTO.enabled();
    private List<String> shown = List.of();

    Watch(LeaseQuery query, PrintWriter out) {
        this.query = query;
        this.out = out;
    }

    List<LeaseList.Entry> until(Predicate<List<LeaseList.Entry>> done) throws InterruptedException {
        while (true) {
            List<LeaseList.Entry> leases = query.ask().leases();
            show(leases.stream().map(Watch::line).toList());
            if (done.test(leases)) {
                return leases;
            }
            Thread.sleep(PAUSE_MILLIS);
        }
    }

    private static String line(LeaseList.Entry lease) {
        LeaseList.Progress progress = lease.transfers();
        int filled = progress == null ? 0 : progress.percent() * BAR / 100;
        String bar = progress == null ? "" : "[" + "#".repeat(filled) + ".".repeat(BAR - filled) + "] ";
        return "job " + lease.label() + ": " + bar + lease.state();
    }

    private void show(List<String> lines) {
        if (terminal) {
            out.print(shown.isEmpty() ? "" : "\033[" + shown.size() + "A\033[J");
            // No line may wrap, or the cursor could not be moved back over them.
            lines.forEach(line -> out.println("\033[?7l" + line + "\033[?7h"));
        } else {
            lines.stream().filter(line -> !shown.contains(line)).forEach(out::println);
        }
        out.flush();
        shown = lines;
    }
}
