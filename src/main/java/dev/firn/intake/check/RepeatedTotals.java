package dev.firn.intake.check;

import dev.firn.intake.ColumnRules;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.Occurrences;
import dev.firn.intake.Text;
import dev.firn.intake.columns.BoundColumn;
import dev.firn.intake.columns.FeedTable;
import dev.firn.intake.format.FileRow;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Notices a line's amount that is really the order's total, which adding up would multiply. */
final class RepeatedTotals {
    private final FeedTable table;
    private final List<BoundColumn> columns;
    private final @Nullable String total;
    private final int amount;
    private final Occurrences repeats = new Occurrences();
    private boolean possible;
    private String lastKey = "";
    private String lastAmount = "";

    RepeatedTotals(FeedTable table, List<BoundColumn> columns) {
        this.table = table;
        this.columns = columns;
        total = table.feed().nameOf(ColumnRole.TOTAL);
        amount = columns.stream()
                .map(column -> column.column().isRequiredSum())
                .toList()
                .indexOf(true);
        possible = table.isLines() && amount >= 0 && table.column(total).isEmpty();
    }

    /** Compares a converted row with the one before it. */
    void add(FileRow row, String[] values) {
        if (!possible) {
            return;
        }
        String key = table.key().text(row);
        if (key.equals(lastKey) && !values[amount].isEmpty()) {
            possible = values[amount].equals(lastAmount);
            repeats.add(row.line(), values[amount]);
        }
        lastKey = key;
        lastAmount = values[amount];
    }

    Optional<String> note() {
        if (!possible || total == null || repeats.count() < 2) {
            return Optional.empty();
        }
        String heading = columns.get(amount).heading();
        return Optional.of("each order's lines all have the same " + Text.quoted(heading) + " (first " + repeats.first()
                + "), and will be added up; if that is the order's total, retract the file and pass "
                + ColumnRules.mapFlag(heading, total));
    }
}
