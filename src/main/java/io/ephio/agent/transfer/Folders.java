package io.ephio.agent.transfer;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The folders of a destination. One that was there before keeps its mode. */
final class Folders {
    private static final int OWNER_BITS = 0700;
    private static final int SET_GROUP = 02000;

    private final Route route;
    private final TreeMap<Integer, List<Entry>> byDepth;
    private final Map<Path, Integer> modesOfNew = new ConcurrentHashMap<>();
    private final Map<Object, Path> byFileSystem = new ConcurrentHashMap<>();

    Folders(Route route, List<Entry> entries) {
        this.route = route;
        byDepth = entries.stream()
                .filter(entry -> entry.type() == Entry.Type.FOLDER)
                .collect(Collectors.groupingBy(
                        entry -> route.to(entry).getNameCount(), TreeMap::new, Collectors.toList()));
    }

    void make() throws IOException {
        Path parent = route.destination().resolve("..").normalize();
        Files.createDirectories(parent);
        if (byDepth.isEmpty()) {
            byFileSystem.put(Stat.device(parent), parent);
        }
        for (List<Entry> level : byDepth.values()) {
            Crew.each(level, this::make);
        }
    }

    private void make(Entry entry) throws IOException {
        Path folder = route.to(entry);
        try {
            Files.createDirectory(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            // A project's folder hands its group down through this bit, and its quota often with it.
            int mode = entry.mode() | (Stat.mode(folder) & SET_GROUP);
            Stat.setMode(folder, mode | OWNER_BITS);
            modesOfNew.put(folder, mode);
        } catch (FileAlreadyExistsException e) {
            if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
                throw new IOException(folder + " is a file or a link, and is not replaced by a folder", e);
            }
        }
        byFileSystem.merge(Stat.device(folder), folder, (first, later) -> first);
    }

    /** Returns when every file system of the destination has stored all that it was given. */
    void flush() throws IOException {
        for (Path folder : byFileSystem.values()) {
            Tool.run("sync", folder, List.of("--file-system"), output -> {});
        }
    }

    /** Comes last, because each new name changes a folder's time, and a folder's mode may forbid new names. */
    void finish(long uid) throws IOException {
        for (List<Entry> level : byDepth.descendingMap().values()) {
            Crew.each(level, entry -> {
                Path folder = route.to(entry);
                Integer mode = modesOfNew.get(folder);
                if (mode != null || Integer.toUnsignedLong((int) Files.getAttribute(folder, "unix:uid")) == uid) {
                    Stat.setTimes(folder, entry);
                }
                if (mode != null && (mode & OWNER_BITS) != OWNER_BITS) {
                    Stat.setMode(folder, mode);
                }
            });
        }
    }
}
