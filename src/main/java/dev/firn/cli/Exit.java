package dev.firn.cli;

/** How a command ended, as scripts see it. */
enum Exit {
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

    int code() {
        return code;
    }
}
