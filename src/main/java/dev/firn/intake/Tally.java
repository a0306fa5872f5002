package dev.firn.intake;

/** How often something was seen in a file, and where first. */
final class Tally {
    private long count;
    private long firstLine;
    private String firstValue = "";

    /** Counts a row. */
    void add(Row row) {
        add(row, -1);
    }

    /** Counts a cell. */
    void add(Row row, int cell) {
        if (count++ == 0) {
            firstLine = row.line;
            firstValue = row.text(cell);
        }
    }

    long count() {
        return count;
    }

    boolean any() {
        return count > 0;
    }

    long firstLine() {
        return firstLine;
    }

    /** Such as "'12,50' on line 3". */
    String first() {
        return (firstValue.isEmpty() ? "" : Text.quoted(firstValue) + " ") + "on line " + firstLine;
    }
}
