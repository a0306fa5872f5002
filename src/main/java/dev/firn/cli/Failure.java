package dev.firn.cli;

import dev.firn.deploy.DeployException;
import dev.firn.project.ProjectException;
import dev.firn.warehouse.WarehouseException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;

/** Ends a command with an exit code and a message that says what happened, where, and what to do next. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The driver's error for a PUT, whose message leaves the reason to its cause. */
    private static final int UPLOAD_FAILED = 200_066;

    private final Exit exit;

    Failure(Exit exit, String message) {
        super(message);
        this.exit = exit;
    }

    /** For an exception whose message is already written for the user. */
    Failure(Exit exit, Throwable cause) {
        super(cause.getMessage(), cause);
        this.exit = exit;
    }

    Failure(Exit exit, String message, Throwable cause) {
        super(message, cause);
        this.exit = exit;
    }

    /** The meaning of the exceptions that any command can meet. */
    static Failure of(Throwable problem) {
        if (problem instanceof UncheckedIOException && problem.getCause() instanceof IOException cause) {
            return of(cause);
        }
        if (problem instanceof ProjectException) {
            return new Failure(Exit.USAGE, problem);
        }
        if (problem instanceof DeployException) {
            return new Failure(Exit.UNFINISHED, problem);
        }
        if (problem instanceof WarehouseException refused && refused.errorCode() == UPLOAD_FAILED) {
            Throwable cause = problem;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            return new Failure(
                    Exit.UNFINISHED,
                    "a file could not be uploaded: " + cause.getMessage() + "\nPut that right and repeat the command.");
        }
        if (problem instanceof WarehouseException refused) {
            return new Failure(refused.isConnectionFailure() ? Exit.UNFINISHED : Exit.FINDING, problem);
        }
        if (problem instanceof SQLException sql) {
            return of(WarehouseException.of(sql));
        }
        if (problem instanceof NoSuchFileException missing) {
            return new Failure(Exit.USAGE, missing.getFile() + " does not exist. Check the path.");
        }
        if (problem instanceof AccessDeniedException denied) {
            return new Failure(Exit.USAGE, "no permission to use " + denied.getFile() + ".");
        }
        if (problem instanceof IOException) {
            return new Failure(Exit.UNFINISHED, "a file could not be read or written: " + problem.getMessage());
        }
        return new Failure(Exit.UNFINISHED, "unexpected " + problem + "\nRun again with --verbose to see where.");
    }

    Exit exit() {
        return exit;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
