package dev.firn.intake;

/** How often something was seen in a file, and where first. */
public final class Occurrences {
    private long count;
    private long firstLine;
    private String firstValue = "";

    /** Counts a value, or with empty text a whole row. */
    public void add(long line, String value) {
        if (count++ == 0) {
            firstLine = line;
            firstValue = value;
        }
    }

    public long count() {
        return count;
    }

    public boolean any() {
        return count > 0;
    }

    public long firstLine() {
        return firstLine;
    }

    /** Such as "'12,50' on line 3". */
    public String first() {
        return (firstValue.isEmpty() ? "" : Text.quoted(firstValue) + " ") + "on line " + firstLine;
    }
}
