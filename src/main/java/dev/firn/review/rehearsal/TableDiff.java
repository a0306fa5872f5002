package dev.firn.review.rehearsal;

import dev.firn.schema.Names;
import dev.firn.sql.Name;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How one relation's rows differ between the base and the upgrade. Rows are compared in the columns that both have.
 *
 * @param examples the first few rows that differ
 */
record TableDiff(
        Name table,
        Presence presence,
        long rowsBefore,
        long rowsAfter,
        long added,
        long removed,
        long changed,
        List<String> changedColumns,
        List<NewColumn> addedColumns,
        List<String> removedColumns,
        List<Total> totals,
        List<String> examples) {

    /** Which sides have the relation. */
    enum Presence {
        BOTH,
        NEW,
        GONE
    }

    /** A column that only the upgrade has, and the number of rows with a value in it. */
    record NewColumn(String name, long filled) {}

    /** The sum of a numeric column; zero where there is no such column. */
    record Total(String column, BigDecimal before, BigDecimal after) {
        boolean moved() {
            return before.compareTo(after) != 0;
        }
    }

    boolean isEmpty() {
        return added + removed + changed == 0 && addedColumns.isEmpty() && removedColumns.isEmpty();
    }

    /** A new relation or column takes nothing from anyone, so it is none. */
    Optional<Difference> difference() {
        if (presence == Presence.GONE) {
            return Optional.of(Difference.of(table.display(), table.display() + " is gone."));
        }
        List<String> parts = new ArrayList<>();
        if (added + removed + changed > 0) {
            parts.add("%s added, %d removed and %d changed%s"
                    .formatted(
                            Names.count(added, "row"),
                            removed,
                            changed,
                            changed == 0 ? "" : " in " + Names.columns(changedColumns)));
        }
        if (!removedColumns.isEmpty()) {
            parts.add("lost " + Names.columns(removedColumns));
        }
        return presence == Presence.NEW || parts.isEmpty()
                ? Optional.empty()
                : Optional.of(Difference.of(
                        table.display(), "%s has %s.".formatted(table.display(), String.join(", and has ", parts))));
    }
}
