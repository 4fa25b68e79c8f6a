package io.ephio.agent;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The TCP port of each ganesha export. Mounted clients come back to it after a reboot, so it is kept in the pool, as
 * the name of an empty file.
 */
final class GaneshaPorts {
    record Claim(UUID volume, UUID export, int port) {}

    /** Below the ports that Linux gives to outgoing connections. */
    private static final int FIRST = 24_000;

    private static final int COUNT = 4_000;
    private static final Pattern NAME =
            Pattern.compile("(" + Folders.ID + ")\\.(" + Folders.ID + ")\\.(\\d{5})\\.port");
    private static final Pattern SOCKET = Pattern.compile("(?m)^ *\\d+: \\p{XDigit}+:(\\p{XDigit}{4}) ");

    private final Machine machine;
    private final Path pool;
    private final Path sockets;

    GaneshaPorts(Machine machine, Path pool, Path system) {
        this.machine = machine;
        this.pool = pool;
        this.sockets = system.resolve("proc/net");
    }

    List<Claim> claims() throws IOException {
        List<Claim> claims = new ArrayList<>();
        for (Path file : Folders.entries(pool)) {
            Matcher name = NAME.matcher(Folders.name(file));
            if (name.matches()) {
                claims.add(new Claim(
                        UUID.fromString(name.group(1)),
                        UUID.fromString(name.group(2)),
                        Integer.parseInt(name.group(3))));
            }
        }
        return claims;
    }

    /** The export's port, or a free one. The search starts anywhere, so that stale clients seldom meet a new server. */
    synchronized Claim claim(UUID volume, UUID export) throws IOException {
        Set<Integer> taken = new HashSet<>();
        for (Claim claim : claims()) {
            if (claim.volume().equals(volume) && claim.export().equals(export)) {
                return claim;
            }
            taken.add(claim.port());
        }
        for (String table : List.of("tcp", "tcp6")) {
            SOCKET.matcher(Folders.value(sockets.resolve(table)))
                    .results()
                    .forEach(socket -> taken.add(Integer.parseInt(socket.group(1), 16)));
        }
        int start = Math.floorMod(export.hashCode(), COUNT);
        for (int step = 0; step < COUNT; step++) {
            var claim = new Claim(volume, export, FIRST + (start + step) % COUNT);
            if (!taken.contains(claim.port())) {
                machine.makeFile(file(claim));
                machine.flush(pool);
                return claim;
            }
        }
        throw new IOException("all TCP ports from " + FIRST + " to " + (FIRST + COUNT - 1) + " are taken");
    }

    void drop(Claim claim) throws IOException {
        machine.remove(file(claim));
    }

    private Path file(Claim claim) {
        return pool.resolve(claim.volume() + "." + claim.export() + "." + claim.port() + ".port");
    }
}
