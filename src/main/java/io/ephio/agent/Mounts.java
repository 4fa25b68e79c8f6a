package io.ephio.agent;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** The agent's own mounts of volumes, which NFS serves and transfers work in. */
final class Mounts {
    /** A discard, or the zeroing of inode tables, would hand the volume's space back to the pool. */
    private static final String OPTIONS = "nosuid,nodev,nodiscard,noinit_itable,errors=remount-ro";

    private final Machine machine;
    private final Pool pool;
    private final LoopDevices loops;
    private final Nfsd nfsd;
    private final Path folder;
    private final Path table;

    Mounts(Machine machine, Pool pool, LoopDevices loops, Nfsd nfsd, Path system) {
        this.machine = machine;
        this.pool = pool;
        this.loops = loops;
        this.nfsd = nfsd;
        this.folder = system.resolve("run/ephio-volumes");
        this.table = system.resolve("proc/self/mounts");
    }

    Path root(UUID id) {
        return folder.resolve(id.toString());
    }

    /** From the kernel's table, which no hung mount holds up. */
    Set<UUID> mounted() throws IOException {
        return Folders.value(table)
                .lines()
                .map(line -> Splitter.on(' ').splitToList(line).get(1))
                .flatMap(path -> Folders.volumeIn(path).filter(id -> path.equals(root(id).toString())).stream())
                .collect(Collectors.toSet());
    }

    boolean has(UUID id) throws IOException {
        return mounted().contains(id);
    }

    Path mount(UUID id) throws IOException {
        if (has(id)) {
            return root(id);
        }
        // With a device, others may have it mounted. Without, a crash or a client that was cut off may have harmed it.
        boolean repaired = !loops.attached().contains(id) && pool.repair(id);
        makeFolder();
        machine.makeFolder(root(id));
        machine.run("mount", "-t", "ext4", "-o", OPTIONS, loops.attach(id).toString(), root(id).toString());
        // A repair makes this folder, which the user could neither read nor stage out.
        if (repaired) {
            String root = root(id).toString();
            machine.run("find", root, "-maxdepth", "1", "-name", "lost+found", "-uid", "0", "-empty", "-delete");
        }
        return root(id);
    }

    /** Transfers and NFS clients must pass through it, as their users, but nobody may list it. */
    private synchronized void makeFolder() throws IOException {
        machine.makeFolder(folder);
        machine.permit(folder, "rwx--x--x");
    }

    /** Fails unless all that was written to the volume is on the drives. */
    void flush(UUID id) throws IOException {
        if (has(id)) {
            machine.run("sync", "--file-system", root(id).toString());
        }
    }

    /** Never lazily: the caller relies on the file system being clean. The device stays. */
    void unmount(UUID id) throws IOException {
        if (has(id) && !tryUnmount(id)) {
            nfsd.letGo(root(id));
            if (!Patience.await(Patience.MOMENT, () -> tryUnmount(id))) {
                throw new StillInUse(root(id).toString());
            }
        }
        machine.remove(root(id));
    }

    private boolean tryUnmount(UUID id) throws IOException {
        try {
            machine.run("umount", "--no-canonicalize", root(id).toString());
            return true;
        } catch (IOException e) {
            if (String.valueOf(e.getMessage()).contains("busy")) {
                return false;
            }
            throw e;
        }
    }
}
