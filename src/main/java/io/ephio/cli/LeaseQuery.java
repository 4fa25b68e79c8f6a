package io.ephio.cli;

import io.ephio.input.BadInput;
import io.ephio.protocol.LeaseList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks the server for leases. */
final class LeaseQuery {
    private static final Pattern JOB = Pattern.compile("([1-9]\\d{0,9})(_\\d{1,10})?");

    private final String path;
    private final @Nullable String task;

    /** @param job a job, a whole array, a task such as {@code 12_3}, or null for all */
    LeaseQuery(@Nullable String job, boolean ended, boolean explained) {
        Matcher parts = JOB.matcher(job == null ? "" : job);
        if (!parts.matches() && job != null) {
            throw new BadInput("'" + job + "' is not a job; give a number, or an array task such as 12_3");
        }
        path = "/v1/leases?ended=" + ended + "&explained=" + explained + (job == null ? "" : "&job=" + parts.group(1));
        task = job == null || parts.group(2) == null ? null : job;
    }

    LeaseList ask() {
        LeaseList all = Remote.server().get(path, LeaseList.class);
        return new LeaseList(
                all.leases().stream()
                        .filter(lease -> task == null || lease.label().equals(task))
                        .toList(),
                all.warnings());
    }
}
