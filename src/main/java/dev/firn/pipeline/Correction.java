package dev.firn.pipeline;

import java.util.List;

/**
 * What a correction changed in Silver or, in a dry run, would change.
 *
 * @param tables only those with a difference, in name order
 * @param notes what else it did, as sentences
 */
public record Correction(List<TableChange> tables, List<String> notes) {
    /** Counts of rows. */
    public record TableChange(String name, long added, long changed, long removed) {}
}
