package io.ephio.agent;

import com.google.common.math.LongMath;
import io.ephio.protocol.VolumeOrder;
import io.ephio.units.Sizes;
import java.io.IOException;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** The folder that holds each volume as one file. A file has its final name only once it is allocated and formatted. */
final class Pool {
    /** The sector of a namespace that a file backs. */
    static final int BLOCK_BYTES = 4096;
    /** Room for ext4's own structures, whatever a site's mke2fs.conf says. */
    private static final long LEAST_BYTES = 1 << 20;

    private final Machine machine;
    private final Path folder;

    Pool(Machine machine, Path folder) {
        this.machine = machine;
        this.folder = folder;
    }

    Path file(UUID id) {
        return folder.resolve(id + ".img");
    }

    private Path draft(UUID id) {
        return folder.resolve(id + ".part");
    }

    /** The size of a volume's file, or 0 if it has none. */
    long bytes(UUID id) {
        return file(id).toFile().length();
    }

    /** The bytes of each volume, half-made ones too. Files with other names are not ours. */
    Map<UUID, Long> volumes() throws IOException {
        Map<UUID, Long> found = new HashMap<>();
        for (Path entry : Folders.entries(folder)) {
            Folders.volumeIn(Folders.name(entry))
                    .filter(id -> entry.equals(file(id)) || entry.equals(draft(id)))
                    .ifPresent(id -> found.merge(id, entry.toFile().length(), Long::sum));
        }
        return found;
    }

    long freeBytes() throws IOException {
        return Files.getFileStore(folder).getUsableSpace();
    }

    /** Makes a volume that reads as zeros but for an empty file system. A failure leaves nothing. */
    void make(VolumeOrder order) throws IOException {
        UUID id = order.id();
        discardDraft(id);
        long blocks = LongMath.divide(Math.max(order.sizeBytes(), LEAST_BYTES), BLOCK_BYTES, RoundingMode.CEILING);
        long bytes = LongMath.saturatedMultiply(blocks, BLOCK_BYTES);
        // An allocation that cannot succeed would first take the space that other volumes are being made in.
        long free = freeBytes();
        if (bytes > free) {
            throw new IOException("the pool has " + Sizes.format(free) + " free, not " + Sizes.format(bytes));
        }
        try {
            machine.makeFile(draft(id));
            machine.run("fallocate", "--length", Long.toString(bytes), draft(id).toString());
            format(draft(id).toString(), order);
            machine.rename(draft(id), file(id));
        } finally {
            discardDraft(id);
        }
    }

    private void format(String file, VolumeOrder order) throws IOException {
        // A discard would undo the allocation. Inode tables are zeros already, and are mounted with noinit_itable.
        String extended = "-Enodiscard,lazy_itable_init=1,root_owner=" + order.uid() + ":" + order.gid();
        String features = "-O^has_journal,^resize_inode";
        machine.run("mkfs.ext4", "-qF", "-m0", "-b" + BLOCK_BYTES, "-U" + order.id(), features, extended, file);
        edit(file, "rmdir lost+found");
        edit(file, "set_inode_field / mode 040700");
    }

    /** debugfs ends with status 0 whatever happens; a success prints only the line with its version. */
    private void edit(String file, String request) throws IOException {
        String output = machine.run("debugfs", "-w", "-R", request, file);
        if (output.lines().count() > 1) {
            throw new IOException("cannot " + request + ": " + output);
        }
    }

    /** A draft never held anyone's data. */
    void discardDraft(UUID id) throws IOException {
        machine.remove(draft(id));
    }

    void delete(UUID id) throws IOException {
        machine.remove(file(id));
    }
}
