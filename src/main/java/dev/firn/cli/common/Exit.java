package dev.firn.cli.common;

import dev.firn.failure.Failure;

/** How a command ended, as scripts see it. */
public enum Exit {
    OK(0),
    /** A finding, a failed check, a failed task or an SQL error. */
    FINDING(1),
    /** Bad usage, configuration or input file. */
    USAGE(2),
    /** The command could not finish: a connection, a lock, a failed migration. */
    UNFINISHED(3);

    private final int code;

    Exit(int code) {
        this.code = code;
    }

    public int code() {
        return code;
    }

    public static Exit of(Failure failure) {
        return switch (failure.kind()) {
            case FINDING -> FINDING;
            case BAD_INPUT -> USAGE;
            case UNFINISHED -> UNFINISHED;
        };
    }
}
