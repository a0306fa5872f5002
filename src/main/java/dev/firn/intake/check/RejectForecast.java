package dev.firn.intake.check;

import dev.firn.intake.ColumnRules;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.FeedSchema.FeedColumn;
import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.Occurrences;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import dev.firn.intake.columns.BoundColumn;
import dev.firn.intake.columns.FeedTable;
import dev.firn.intake.columns.RowShape;
import dev.firn.intake.format.FileRow;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Foresees that every row of a file would be rejected, which is a mistake about the file and not about its rows. It
 * stops looking at the first row, or in a file of lines the first run of lines, that may count.
 */
final class RejectForecast {
    private static final int FEWEST_ROWS = 10;

    private final FeedTable table;
    private final List<BoundColumn> columns;
    private final List<String> names;
    private final Map<Obstacle, Occurrences> obstacles = new LinkedHashMap<>();
    private boolean hopeful;
    private long rows;
    private long line;

    // Of the current row, or run of lines.
    private String key = "";
    private boolean spoiled;
    private boolean complete;

    private record Obstacle(String cause, String next) {}

    RejectForecast(FeedTable table, List<BoundColumn> columns) {
        this.table = table;
        this.columns = columns;
        names = columns.stream().map(BoundColumn::name).toList();
    }

    void startRow(FileRow row, RowShape shape) {
        if (hopeful) {
            return;
        }
        rows++;
        line = row.line();
        if (!table.isLines() || !key.equals(table.key().text(row))) {
            hopeful = complete && !spoiled;
            key = table.key().text(row);
            spoiled = complete = false;
        }
        if (shape != RowShape.RECORD) {
            spoiled = true;
            add(
                    "have other fields than the header's "
                            + table.layout().names().size() + ", such as",
                    "check the header, and that values with a separator are quoted. --columns names a file without a header.",
                    String.join(String.valueOf(table.layout().source().separator()), row.cells()));
        }
    }

    void addUnreadable(BoundColumn column, String text) {
        if (hopeful) {
            return;
        }
        spoiled = true;
        String textKey = table.feed().nameOf(ColumnRole.TEXT_KEY);
        String replace = "--value " + Text.shellWord(column.name() + ":" + text + "=...") + " replaces a word.";
        String advice = switch (column.kind()) {
            case TIMESTAMP ->
                "check --date-order, and --timezone for a name such as CST. A count of seconds is not read.";
            case MONEY, DECIMAL -> "check --decimal.";
            case WHOLE, TEXT ->
                table.isKey(column) && textKey != null && !text.contains("E+")
                        ? "if the ids are text, pass " + ColumnRules.mapFlag(column.heading(), textKey) + "."
                        : "export it as whole numbers, with all their digits.";
            case BOOLEAN, CURRENCY, VARIANT -> replace;
        };
        add("have an unreadable " + describe(column) + ", such as", advice + " " + redirect(column), text);
    }

    /** A reversal, which cancels or refunds, needs no money. */
    void endRow(String[] values, boolean isDeletion, boolean isReversal) {
        if (hopeful || spoiled) {
            return;
        }
        for (FeedColumn column : table.feed().columns()) {
            if (column.required()
                    && (!isDeletion || column.name().equals(table.feed().key()))
                    && !(isReversal && column.kind() == ValueKind.MONEY)
                    && !isMet(column, values)) {
                return;
            }
        }
        complete = true;
    }

    /** Whether the row has a value for a required column, which for money has to be above zero. */
    private boolean isMet(FeedColumn required, String[] values) {
        List<List<Integer>> ways = table.feed().waysToFill(required).stream()
                .filter(names::containsAll)
                .map(way -> way.stream().map(names::indexOf).toList())
                .toList();
        boolean money = required.kind() == ValueKind.MONEY;
        Predicate<Integer> counts =
                index -> !Text.isAbsent(values[index]) && (!money || values[index].matches("[0.]*[1-9].*"));
        if (ways.isEmpty() || ways.stream().anyMatch(way -> way.stream().allMatch(counts))) {
            return true;
        }
        int index = ways.get(0).stream().filter(counts.negate()).findFirst().orElseThrow();
        BoundColumn column = columns.get(index);
        add(
                "have no " + describe(column) + (money ? " above zero" : "") + ", such as",
                redirect(column),
                values[index]);
        return false;
    }

    private static String describe(BoundColumn column) {
        return column.name() + (column.cells().isEmpty() ? "" : " in " + Text.quoted(column.heading()));
    }

    private static String redirect(BoundColumn column) {
        if (column.cells().isEmpty()) {
            return "Correct --set " + column.name() + ".";
        }
        return ColumnRules.mapFlag("Their Column", column.name()) + " reads another column, and "
                + ColumnRules.mapFlag(column.heading(), ColumnRules.LEAVE_OUT) + " leaves this one out.";
    }

    private void add(String cause, String next, String value) {
        obstacles
                .computeIfAbsent(
                        obstacles.keySet().stream()
                                .filter(known -> known.cause.equals(cause))
                                .findFirst()
                                .orElse(new Obstacle(cause, next)),
                        unused -> new Occurrences())
                .add(line, value);
    }

    Optional<RefusedFileException> refusal() {
        if (hopeful || (complete && !spoiled) || rows < FEWEST_ROWS) {
            return Optional.empty();
        }
        return obstacles.entrySet().stream()
                .max(Comparator.comparingLong(entry -> entry.getValue().count()))
                .map(worst -> new RefusedFileException(
                        table.file().path(),
                        worst.getValue().firstLine(),
                        "all-rejected",
                        "All " + Text.count(rows, "row") + " would be rejected. "
                                + worst.getValue().count() + " " + worst.getKey().cause + " "
                                + worst.getValue().first() + ".",
                        worst.getKey().next + " --force loads the file as it is."));
    }
}
