package dev.firn.intake.check;

import dev.firn.intake.ColumnRules;
import dev.firn.intake.FeedSchema;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import dev.firn.intake.check.Clashes.ClashCount;
import dev.firn.intake.columns.BoundColumn;
import dev.firn.intake.columns.FeedTable;
import dev.firn.intake.columns.Guesses;
import dev.firn.intake.format.FileRow;
import dev.firn.intake.value.PlainForms;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Watches for rows that share a key. Only the last of them will count, which is seldom what the user wants where they
 * are the lines of one order.
 */
final class SharedKeys implements Closeable {
    private final FeedTable table;
    private final List<BoundColumn> columns;
    private final boolean[] isNumber;
    private final int[] keys;
    private final int[] versions;
    private final int[] times;
    private final int[] others;
    private final int[] lineNumbers;
    private final Set<String> numbersInRecord = new HashSet<>();

    /** The cells that tell lines apart, or null if rows that differ in them are no reason to refuse the file. */
    private final @Nullable List<Integer> lineCells;

    private final Clashes repeats = new Clashes();
    private final Clashes lines = new Clashes();

    SharedKeys(FeedTable table, List<BoundColumn> columns) {
        this.table = table;
        this.columns = columns;
        FeedSchema feed = table.feed();
        isNumber = new boolean[columns.size()];
        for (int index : indexes(column -> column.kind().isNumber())) {
            isNumber[index] = true;
        }
        keys = indexes(table::isKey);
        versions = indexes(column -> column.name().equals(feed.version()));
        times = indexes(column -> column.column().role() == ColumnRole.TIME);
        others = indexes(column -> !table.isKey(column) && !column.name().equals(feed.version()));
        lineNumbers = indexes(column -> column.column().role() == ColumnRole.LINE_NUMBER);
        boolean isOpen =
                feed.nameOf(ColumnRole.LINE_NUMBER) != null && table.options().repeats() == null;
        lineCells = !isOpen ? null : versions.length > 0 ? List.of() : Guesses.lineCells(feed, table.header());
    }

    private int[] indexes(Predicate<BoundColumn> wanted) {
        return IntStream.range(0, columns.size())
                .filter(index -> wanted.test(columns.get(index)))
                .toArray();
    }

    boolean hasKey(String[] values) {
        for (int index : keys) {
            if (!Text.isAbsent(values[index])) {
                return true;
            }
        }
        return false;
    }

    /** Takes a converted row. One without a readable key is a reject, and replaces nothing. */
    void add(FileRow row, String[] values, boolean isDeletion) throws IOException {
        if (table.isLines()) {
            requireOwnNumber(row, values);
            return;
        }
        add(row.line(), row.element(), row::text, values, isDeletion);
    }

    void add(PlainRow row) throws IOException {
        add(row.line(), 0, row::cell, row.values(), false);
    }

    private void add(long line, int element, IntFunction<CharSequence> cells, CharSequence[] values, boolean isDeletion)
            throws IOException {
        if (!hasReadableKey(values)) {
            return;
        }
        long identity = hash(hash(1, values, keys), values, versions);
        repeats.add(identity, hash(1, values, others), line);
        if (lineCells != null && !isDeletion && (!lineCells.isEmpty() || element > 0)) {
            long item = element;
            for (int cell : lineCells) {
                CharSequence text = cells.apply(cell);
                item = Clashes.hash(item, text, 0, text.length());
            }
            lines.add(hash(identity, values, times), item, line);
        }
    }

    /** Lines from one record have the same place, so only their numbers tell them apart. */
    private void requireOwnNumber(FileRow row, String[] values) {
        if (row.element() <= 1) {
            numbersInRecord.clear();
        }
        if (row.element() > 0 && !numbersInRecord.add(values[lineNumbers[0]])) {
            BoundColumn column = columns.get(lineNumbers[0]);
            throw new RefusedFileException(
                    table.file().path(),
                    row.line(),
                    "unclear-lines",
                    "Two lines of this record have the " + column.name() + " " + Text.quoted(values[lineNumbers[0]])
                            + ".",
                    "pass " + ColumnRules.mapFlag(column.heading(), ColumnRules.LEAVE_OUT)
                            + " to number them in their order.");
        }
    }

    private boolean hasReadableKey(CharSequence[] values) {
        for (int index : keys) {
            if (columns.get(index).kind() == ValueKind.TEXT
                    ? !Text.isAbsent(values[index])
                    : PlainForms.numberScale(values[index]) != PlainForms.OTHER) {
                return true;
            }
        }
        return false;
    }

    private long hash(long before, CharSequence[] values, int[] indexes) {
        long hash = before;
        for (int index : indexes) {
            CharSequence value = values[index];
            int start = 0;
            int end = Text.isAbsent(value) ? 0 : value.length();
            if (end > 0 && isNumber[index]) {
                // So that 01001.0 is 1001.
                int point = 0;
                while (point < end && value.charAt(point) != '.') {
                    point++;
                }
                while (end > point && (value.charAt(end - 1) == '0' || value.charAt(end - 1) == '.')) {
                    end--;
                }
                while (start + 1 < end && value.charAt(start) == '0') {
                    start++;
                }
            }
            hash = Clashes.hash(hash, value, start, end);
        }
        return hash;
    }

    /** The line for the summary, if rows share a key and a version but not their values. */
    Optional<String> note() throws IOException {
        FeedSchema feed = table.feed();
        String advice = table.options().repeats() != null
                ? ""
                : "; if they are lines of one order, "
                        + (feed.nameOf(ColumnRole.LINE_NUMBER) == null
                                ? "add them up first"
                                : "retract the file and pass --lines");
        return repeats.count()
                .map(count -> describe(count) + ", with different values and no "
                        + Objects.requireNonNullElse(feed.version(), "version") + " to tell them apart (first on line "
                        + count.firstLine() + "). Only the last row of each is kept" + advice);
    }

    Optional<RefusedFileException> ambiguity() throws IOException {
        List<String> differences = Stream.ofNullable(lineCells)
                .flatMap(List::stream)
                .map(cell -> Text.quoted(table.layout().names().get(cell)))
                .toList();
        return lines.count()
                .map(count -> new RefusedFileException(
                        table.file().path(),
                        count.firstLine(),
                        "unclear-lines",
                        describe(count) + " and a time, but differ in "
                                + (differences.isEmpty() ? "their place in an array" : String.join(" or ", differences))
                                + ". They may be lines to add up, or corrections of one another.",
                        "pass --lines to add them up, or --last-wins to keep only the last row of each."));
    }

    private String describe(ClashCount count) {
        return Text.count(count.rows(), "row") + " share "
                + Text.count(count.identities(), table.key().name() + " value");
    }

    @Override
    public void close() throws IOException {
        try (lines) {
            repeats.close();
        }
    }
}
