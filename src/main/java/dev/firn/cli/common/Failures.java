package dev.firn.cli.common;

import dev.firn.failure.Failure;
import dev.firn.warehouse.WarehouseException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;

/** Gives the exceptions of libraries a meaning for the user. */
public final class Failures {
    /** The driver's error for a PUT, whose message leaves the reason to its cause. */
    private static final int UPLOAD_FAILED = 200_066;

    private Failures() {}

    public static Failure of(Throwable problem) {
        if (problem instanceof UncheckedIOException && problem.getCause() instanceof IOException cause) {
            return of(cause);
        } else if (problem instanceof WarehouseException refused && refused.errorCode() == UPLOAD_FAILED) {
            Throwable cause = problem;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            return Failure.unfinished(
                    "upload-failed",
                    "a file could not be uploaded: " + cause.getMessage(),
                    "Put that right and repeat the command.");
        } else if (problem instanceof Failure known) {
            return known;
        } else if (problem instanceof SQLException sql) {
            return of(WarehouseException.of(sql));
        } else if (problem instanceof NoSuchFileException missing) {
            return Failure.badInput("missing-file", missing.getFile() + " does not exist.", "Check the path.");
        } else if (problem instanceof AccessDeniedException denied) {
            return Failure.badInput("unreadable-file", "no permission to use " + denied.getFile() + ".", "");
        } else if (problem instanceof IOException) {
            return Failure.unfinished(
                    "file-failed", "a file could not be read or written: " + problem.getMessage(), "");
        }
        return Failure.unfinished("unexpected", "unexpected " + problem, "Run again with --verbose to see where.");
    }
}
