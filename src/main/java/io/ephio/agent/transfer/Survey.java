package io.ephio.agent.transfer;

import static io.ephio.agent.transfer.Piece.BLOCK_BYTES;

import io.ephio.protocol.TransferReport;
import io.ephio.protocol.TransferReport.State;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** Measures the ext4 volume that a source needs: 4096-byte blocks, 256-byte inodes, no journal, none reserved. */
final class Survey {
    private static final int INODE_BYTES = 256;
    private static final int EXTENTS_IN_INODE = 4;
    private static final int EXTENT_BYTES = 12;
    private static final int LONGEST_LINK_IN_INODE = 59;
    private static final int SPARE_INODES = 128;
    private static final long SPARE_BYTES = 2 << 20;
    private static final long MOST_KEPT_BY_KERNEL = 16 << 20;

    private final Path source;
    private final LongAdder bytes;

    private Survey(Path source, Progress progress) {
        this.source = source;
        this.bytes = progress.totalBytes();
    }

    static TransferReport of(Path source, Progress progress) throws IOException {
        List<Entry> entries = new ArrayList<>();
        String fingerprint = Listing.read(source, entry -> {
            entries.add(entry);
            progress.entries().increment();
        });
        var survey = new Survey(source, progress);
        Crew.each(entries, survey::count);

        long inodes = entries.stream().filter(entry -> entry.original() == null).count();
        long needed = survey.bytes.sum() + inodes * INODE_BYTES;
        // mkfs rounds the inodes of each group of 128 MiB down to a multiple of 8.
        inodes += inodes / 100 + SPARE_INODES + 8 * (needed >> 27);
        // 1% is for bitmaps, group descriptors and scattered files; the kernel keeps 2% to itself, up to a limit.
        long size = needed + needed / 100 + Math.min(needed / 40, MOST_KEPT_BY_KERNEL) + SPARE_BYTES;
        return new TransferReport(progress.id(), State.DONE, 0, roundUp(size, 1 << 20), inodes, fingerprint, "");
    }

    private void count(Entry entry) throws IOException {
        // A folder's blocks may be half empty, have an index above them, and never shrink.
        bytes.add(3 * (record(entry.nameBytes()) + (entry.isCopiedInPieces() ? record(Drafts.NAME_BYTES) : 0)));
        if (entry.hasContents()) {
            countContents(entry);
        } else if (entry.type() == Entry.Type.FOLDER
                || (entry.type() == Entry.Type.LINK && entry.size() > LONGEST_LINK_IN_INODE)) {
            bytes.add(BLOCK_BYTES);
        }
    }

    private void countContents(Entry file) throws IOException {
        Path path = source.resolve(file.path());
        path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
        if (!file.mayHaveHoles() || file.storedBytes() > file.size() / 4 * 3) {
            // Holes add extents; each saves a block, which pays for more than its own.
            bytes.add(roundUp(file.size(), BLOCK_BYTES));
            return;
        }
        // Only reading tells holes from compression, which would not survive the copy.
        var extents = new LongAdder();
        try (var in = FileChannel.open(path)) {
            new Piece(file, 0, file.size()).scan(in, (position, data) -> {
                bytes.add(roundUp(data.remaining(), BLOCK_BYTES));
                extents.increment();
            });
        } catch (IOException e) {
            throw Causes.naming(path, e);
        }
        if (extents.sum() > EXTENTS_IN_INODE) {
            bytes.add(roundUp(3 * EXTENT_BYTES * extents.sum(), BLOCK_BYTES));
        }
    }

    private static long record(int nameBytes) {
        return roundUp(8L + nameBytes, 4);
    }

    private static long roundUp(long value, int unit) {
        return (value + unit - 1) / unit * unit;
    }
}
