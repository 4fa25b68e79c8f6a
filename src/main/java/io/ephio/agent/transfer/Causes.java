package io.ephio.agent.transfer;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Failures in words for the user. */
final class Causes {
    static final int LONGEST = 2000;

    private Causes() {}

    /** One line of bounded length: it ends up in Slurm's comments and on terminals, and file names may hold anything. */
    static String of(Throwable failure) {
        String text = failure instanceof IOException ? failure.getMessage() + reason(failure) : failure.toString();
        if (text.length() > LONGEST) {
            text = text.substring(0, LONGEST / 2) + "..." + text.substring(text.length() - LONGEST / 2);
        }
        return text.replaceAll("\\p{Cc}", "?");
    }

    /** The JDK names the file when it cannot open one, but not when a read or a write fails. */
    static IOException naming(Path path, IOException failure) {
        return failure instanceof FileSystemException
                ? failure
                : new IOException(path + ": " + failure.getMessage(), failure);
    }

    private static String reason(Throwable failure) {
        if (failure instanceof NoSuchFileException) {
            return ": No such file or directory";
        }
        if (failure instanceof AccessDeniedException) {
            return ": Permission denied";
        }
        return failure instanceof FileAlreadyExistsException ? ": File exists" : "";
    }
}
