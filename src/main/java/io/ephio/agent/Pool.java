package io.ephio.agent;

import com.google.common.math.LongMath;
import io.ephio.protocol.VolumeOrder;
import io.ephio.units.Sizes;
import java.io.IOException;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Semaphore;

/** The folder that holds each volume as one file. A file has its final name only once it is allocated and formatted. */
final class Pool {
    /** The sector of a namespace that a file backs. */
    static final int BLOCK_BYTES = 4096;
    /** Room for ext4's own structures, whatever a site's mke2fs.conf says. */
    private static final long LEAST_BYTES = 1 << 20;
    /** So many volumes are made at a time. */
    private static final int MAKERS = 8;

    private final Machine machine;
    private final Ext4 ext4;
    private final Path folder;
    private final Semaphore makers = new Semaphore(MAKERS);

    Pool(Machine machine, Path folder) {
        this.machine = machine;
        this.ext4 = new Ext4(machine);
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
        makers.acquireUninterruptibly();
        try {
            machine.makeFile(draft(id));
            machine.run("fallocate", "--length", Long.toString(bytes), draft(id).toString());
            ext4.format(draft(id), bytes, order);
            machine.rename(draft(id), file(id));
        } finally {
            makers.release();
            discardDraft(id);
        }
    }

    /** Whether there was anything to repair. */
    boolean repair(UUID id) throws IOException {
        return ext4.repair(file(id));
    }

    /** Marks a volume as complete and never to be written again, so that the mark survives a power cut. */
    void seal(UUID id) throws IOException {
        machine.flush(file(id));
        machine.permit(file(id), "r--------");
        machine.flush(file(id));
    }

    boolean isSealed(UUID id) throws IOException {
        return !Files.getPosixFilePermissions(file(id)).contains(PosixFilePermission.OWNER_WRITE);
    }

    /** A draft never held anyone's data. */
    void discardDraft(UUID id) throws IOException {
        machine.remove(draft(id));
    }

    void delete(UUID id) throws IOException {
        machine.remove(file(id));
    }
}
