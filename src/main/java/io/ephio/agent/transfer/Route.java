package io.ephio.agent.transfer;

import java.nio.file.Files;
import java.nio.file.Path;

/** Where the entries of a copy come from and go to. Both ends are free of links. */
record Route(Path source, Path destination) {
    /** A single file goes into a destination that is a folder or is written like one, and otherwise takes its name. */
    static Route of(Path source, Path destination, String asWritten) {
        boolean into = !Files.isDirectory(source)
                && (Files.isDirectory(destination) || asWritten.endsWith("/") || asWritten.endsWith("/."));
        return new Route(source, into ? destination.resolve(source.getFileName()) : destination);
    }

    Path from(Entry entry) {
        return source.resolve(entry.path());
    }

    Path to(Entry entry) {
        return destination.resolve(entry.path());
    }
}
