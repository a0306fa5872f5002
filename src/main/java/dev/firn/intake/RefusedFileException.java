package dev.firn.intake;

import dev.firn.failure.Failure;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A file that cannot be loaded, or not without a guess. The message gives the place, the cause and the way out. */
public final class RefusedFileException extends Failure {
    private static final long serialVersionUID = 1L;

    /** {@code place} is a file, a file and line, or the option at fault. */
    public RefusedFileException(String place, String id, String cause, String next) {
        super(Kind.BAD_INPUT, new Account(id, Text.printable(place), cause, next), true);
    }

    public RefusedFileException(Path file, long line, String id, String cause, String next) {
        this(file + ":" + line, id, cause, next);
    }

    public static RefusedFileException unreadable(Path file, IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return new RefusedFileException(
                    file.toString(), "missing-file", "There is no such file or folder.", "check the path.");
        }
        String reason = failure instanceof AccessDeniedException ? "permission denied" : failure.getMessage();
        return new RefusedFileException(
                file.toString(),
                "unreadable-file",
                "It cannot be read: " + reason + ".",
                "check that you can open it, and that no other program has locked it.");
    }
}
