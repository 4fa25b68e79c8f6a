package io.ephio.slurm;

import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Prints a line on the terminal of a waiting srun or salloc. slurmrestd has no call for that. */
final class Terminals {
    private static final System.Logger LOG = System.getLogger(Terminals.class.getName());
    private static final long PATIENCE_SECONDS = 5;

    private final Map<String, String> toldLately = CacheBuilder.newBuilder()
            .expireAfterWrite(Duration.ofMinutes(1))
            .<String, String>build()
            .asMap();

    /** For {@code STATE: REASON}, where the reason may change often: a job hears of a state once a minute at most. */
    void mention(long job, String text) {
        if (toldLately.putIfAbsent(job + " " + text.substring(0, text.indexOf(':')), text) == null) {
            tell(job, text);
        }
    }

    /** Returns once slurmctld has queued the line. A failure loses only the line, which admin_comment has too. */
    void tell(long job, String text) {
        var command = new ProcessBuilder("scontrol", "notify", Long.toString(job), "ephio: " + text)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD);
        try {
            Process scontrol = command.start();
            scontrol.onExit()
                    .completeOnTimeout(scontrol, PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .join()
                    .destroy();
        } catch (IOException e) {
            LOG.log(Level.WARNING, "cannot run 'scontrol notify': " + e.getMessage());
        }
    }
}
