package dev.firn.intake;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A file that cannot be loaded, or not without a guess. The message gives the place, the cause and the way out. */
public final class RefusedFileException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String id;

    /** {@code place} is a file, a file and line, or the option at fault. */
    public RefusedFileException(String place, String id, String cause, String next) {
        super(Text.printable(place) + ": error [" + id + "]\n  " + cause + "\n  Next: " + next);
        this.id = id;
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

    /** The kind of refusal, as the documentation lists it. */
    public String id() {
        return id;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
