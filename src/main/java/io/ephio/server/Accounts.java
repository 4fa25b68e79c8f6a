package io.ephio.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.ephio.input.CannotBeDone;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** The controller's name service. Slurm's hooks know a user only by number, and a token only by name. */
final class Accounts {
    private static final System.Logger LOG = System.getLogger(Accounts.class.getName());

    record Account(String name, long uid, long gid, String home) {}

    private final Executor lookups = Executors.newFixedThreadPool(
            4,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("accounts").build());
    private final LoadingCache<String, CompletableFuture<Account>> known = CacheBuilder.newBuilder()
            .expireAfterWrite(Duration.ofMinutes(1))
            .build(CacheLoader.from(key -> CompletableFuture.supplyAsync(() -> lookUp(key), lookups)));

    /** Does not block. */
    CompletableFuture<Account> find(String nameOrUid) {
        return known.getUnchecked(nameOrUid);
    }

    private static Account lookUp(String key) {
        try {
            Process getent = new ProcessBuilder("getent", "--", "passwd", key).start();
            List<String> fields = Splitter.on(':')
                    .splitToList(new String(getent.getInputStream().readAllBytes(), UTF_8));
            if (fields.size() < 7) {
                LOG.log(Level.WARNING, "the name service does not know user " + key + ", whose jobs must wait");
                throw new CannotBeDone("the controller does not know user " + key);
            }
            return new Account(
                    fields.get(0), Long.parseLong(fields.get(2)), Long.parseLong(fields.get(3)), fields.get(5));
        } catch (IOException e) {
            throw new CannotBeDone("cannot run getent: " + e.getMessage(), e);
        }
    }
}
