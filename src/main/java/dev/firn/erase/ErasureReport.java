package dev.firn.erase;

import java.util.List;

/**
 * What an erasure did or, before it is confirmed, would do.
 *
 * @param tables those that held the person
 * @param stagedFiles the files that it removes
 * @param isPastGone whether Time Travel has been ended, which only the local engine can do
 * @param beyondReach where the person may still be, and until when
 * @param failures the steps that did not succeed
 */
public record ErasureReport(
        List<Holding> tables,
        List<String> stagedFiles,
        boolean isPastGone,
        List<Remnant> beyondReach,
        List<String> failures) {
    /** How many of a table's rows named the person, and how many still do. */
    public record Holding(String table, long found, long left) {}

    /** A place that Firn cannot erase. */
    public record Remnant(String place, String until) {}

    public boolean isComplete() {
        return failures.isEmpty() && tables.stream().allMatch(table -> table.left() == 0);
    }
}
