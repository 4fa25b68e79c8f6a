package io.ephio.agent.transfer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;

/** Holds the destination against the source's listing. It takes nothing from the copy on trust, and reads both anew. */
record Verification(Route route, Drafts drafts) {
    /** Every entry is there, with its type, size, link target and hard links. */
    void checkEntries(List<Entry> entries) throws IOException {
        Crew.each(entries, this::check);
    }

    /** Compares byte for byte: with both ends at hand, that is cheaper than two checksums, and surer. */
    void checkContents(List<Entry> entries) throws IOException {
        Crew.each(Piece.of(entries.stream().filter(Entry::hasContents).toList()), piece -> {
            Entry entry = piece.entry();
            require(piece.isSame(route.from(entry), current(entry)), entry, "differs from its source");
        });
    }

    private void check(Entry entry) throws IOException {
        BasicFileAttributes there = Stat.of(current(entry));
        if (there == null) {
            throw failure(entry, "is missing");
        }
        switch (entry.type()) {
            case FOLDER -> require(there.isDirectory(), entry, "is not a folder");
            case LINK ->
                require(
                        there.isSymbolicLink() && isSameLink(route.from(entry), current(entry)),
                        entry,
                        "is not the link that its source is");
            case FILE -> {
                require(there.isRegularFile(), entry, "is not a file");
                if (there.size() != entry.size()) {
                    throw failure(entry, "has " + there.size() + " bytes, not " + entry.size());
                }
                // Of a file that grew after it was listed, the pieces would hold only the start.
                require(
                        !entry.isCopiedInPieces() || Files.size(route.from(entry)) == entry.size(),
                        entry,
                        "is of a source that has changed meanwhile");
            }
        }
        if (entry.original() != null) {
            require(isSameInode(there, current(entry.original())), entry, "is not the hard link that its source is");
        }
    }

    static boolean isSameLink(Path one, Path other) throws IOException {
        return Files.readSymbolicLink(one).equals(Files.readSymbolicLink(other));
    }

    static boolean isSameInode(BasicFileAttributes one, Path other) throws IOException {
        BasicFileAttributes attributes = Stat.of(other);
        return attributes != null && attributes.fileKey().equals(one.fileKey());
    }

    private Path current(Entry entry) {
        return drafts.current(route.to(entry));
    }

    private void require(boolean holds, Entry entry, String otherwise) throws IOException {
        if (!holds) {
            throw failure(entry, otherwise);
        }
    }

    private IOException failure(Entry entry, String fault) {
        return new IOException("verification failed: the copy " + route.to(entry) + " " + fault);
    }
}
