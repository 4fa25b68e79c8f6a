package io.ephio.agent.transfer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Resolves the two ends of a transfer, and refuses those that lead where it must not go. It creates nothing. */
final class Bounds {
    private static final Path TOP = Path.of("/");

    private final Assignment assignment;

    Bounds(Assignment assignment) {
        this.assignment = assignment;
    }

    Path inside() throws IOException {
        String written = assignment.order().inside();
        Path root = Path.of(assignment.volumeRoot()).toRealPath();
        Path path = resolve(root, Path.of(written));
        if (!path.startsWith(root)) {
            throw new IOException(written + " leads out of the volume");
        }
        return path;
    }

    Path outside() throws IOException {
        Path path = resolve(TOP, Path.of(assignment.order().outside()));
        Path root = rootOf(path);
        Path folder = path;
        while (!Files.isDirectory(folder)) {
            folder = folder.resolve("..").normalize();
        }
        // Only a look inside a folder wakes the automounter.
        Stat.of(folder.resolve("."));
        if (!folder.startsWith(root)
                || Stat.device(folder).equals(Stat.device(TOP))
                || !Mounts.read().isSiteStorage(folder, Path.of(assignment.pool()))) {
            throw new IOException("the staging root " + root + " is not mounted on the data node, so "
                    + assignment.order().outside() + " is out of reach");
        }
        return path;
    }

    private Path rootOf(Path path) throws IOException {
        List<Path> roots = assignment.stagingRoots().stream().map(Path::of).toList();
        // By name first: a look at a root that hangs must not hold up transfers to the others.
        for (Path root : roots) {
            if (path.startsWith(root)) {
                return root;
            }
        }
        for (Path root : roots) {
            if (Files.exists(root) && path.startsWith(root.toRealPath())) {
                return root.toRealPath();
            }
        }
        String written = assignment.order().outside();
        throw new IOException(written + (Path.of(written).equals(path) ? "" : " leads to " + path + ", which")
                + " is not below a staging root ("
                + (roots.isEmpty() ? "this site has none" : String.join(", ", assignment.stagingRoots())) + ")");
    }

    /** Follows links and {@code ..} as the kernel would, once the folders that are missing had been made. */
    private static Path resolve(Path start, Path written) throws IOException {
        Path path = start;
        for (Path name : written) {
            path = path.resolve(name).normalize();
            if (Stat.of(path) != null) {
                try {
                    path = path.toRealPath();
                } catch (NoSuchFileException e) {
                    throw new IOException(path.getFileName() + " in " + written + " is a link that leads nowhere", e);
                }
            }
        }
        return path;
    }
}
