package io.ephio.cli;

import io.ephio.input.BadInput;
import io.ephio.protocol.LeaseList;
import io.ephio.protocol.ServerClient;
import io.ephio.protocol.Settings;
import io.ephio.protocol.SlurmToken;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The site's server, called in the name of the user who runs the command. */
final class Remote {
    private static final Pattern JOB = Pattern.compile("([1-9]\\d{0,9})(_\\d{1,10})?");
    private static final int TOKEN_SECONDS = 60;

    private Remote() {}

    static ServerClient server() {
        Settings settings = Settings.ofSite();
        String token = System.getenv("SLURM_JWT");
        return new ServerClient(settings, token == null || token.isBlank() ? SlurmToken.request(TOKEN_SECONDS) : token);
    }

    /** @param job a job, a whole array, a task such as {@code 12_3}, or null for all */
    static List<LeaseList.Entry> leases(@Nullable String job, boolean ended, boolean explained) {
        String path = "/v1/leases?ended=" + ended + "&explained=" + explained;
        if (job == null) {
            return server().get(path, LeaseList.class).leases();
        }
        Matcher parts = JOB.matcher(job);
        if (!parts.matches()) {
            throw new BadInput("'" + job + "' is not a job; give a number, or an array task such as 12_3");
        }
        return server().get(path + "&job=" + parts.group(1), LeaseList.class).leases().stream()
                .filter(lease -> parts.group(2) == null || lease.label().equals(job))
                .toList();
    }
}
