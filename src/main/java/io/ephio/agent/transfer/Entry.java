package io.ephio.agent.transfer;

import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A file, folder or link of the source.
 *
 * @param path below the source, which itself has the empty path
 * @param nameBytes the length of the path's last name
 * @param storedBytes what it occupies, which is less than its size if it has holes or is compressed
 * @param original the entry, listed earlier, of which this one is a hard link
 */
record Entry(
        Path path,
        int nameBytes,
        Type type,
        int mode,
        long owner,
        long size,
        long storedBytes,
        Instant modified,
        @Nullable Entry original) {
    private static final int SMALL_BYTES = 1 << 20;

    enum Type {
        FILE,
        FOLDER,
        LINK
    }

    /** True for one name of each file. */
    boolean hasContents() {
        return type == Type.FILE && original == null;
    }

    boolean mayHaveHoles() {
        return size >= Piece.BLOCK_BYTES && storedBytes < size;
    }

    boolean isCopiedInPieces() {
        return hasContents() && (size > SMALL_BYTES || mayHaveHoles());
    }

    /** The permissions that its owner needs to read it. */
    int readBits() {
        return type == Type.FOLDER ? 0500 : 0400;
    }
}
