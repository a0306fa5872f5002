package dev.firn.intake;

/** The bounds that keep memory constant and refusals quick. docs/loading.md states them. */
final class Limits {
    /** A row, and so any field in it. */
    static final int ROW_BYTES = 1 << 20;

    static final int COLUMNS = 2_000;

    /** Rows in which the header is looked for, the header included. */
    static final int HEADER_ROWS = 100;

    /** How many times its size a gzip file may unpack to, once past {@link #FREE_EXPANSION_BYTES}. */
    static final int EXPANSION = 200;

    static final long FREE_EXPANSION_BYTES = 32L << 20;

    private Limits() {}
}
