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
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Watches for rows that share a key. Only the last of them would count, which is wrong where they are the lines of one
 * order. In a feed that can have lines, such a file is refused until an option says what they are.
 */
final class SharedKeys implements Closeable {
    private static final Pattern ABOVE_ZERO = Pattern.compile("[+0.]*[1-9]");

    private final FeedTable table;
    private final List<BoundColumn> columns;
    private final boolean[] isNumber;
    private final int[] keys;
    private final int[] versions;
    private final int[] times;
    private final int[] others;
    private final int[] lineNumbers;
    private final Set<String> numbersInRecord = new HashSet<>();

    private final int[] sources;
    private final int[] sums;

    /** Whether no option has said what they are. */
    private final boolean isOpen;

    /** The cells that tell lines apart. Without a version, so do all the others. */
    private final List<Integer> lineCells;

    private final List<Integer> unreadCells;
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
        times = indexes(column -> column.role() == ColumnRole.TIME);
        others = indexes(column -> !table.isKey(column) && !column.name().equals(feed.version()));
        lineNumbers = indexes(column -> column.role() == ColumnRole.LINE_NUMBER);
        sources = indexes(column -> column.role() == ColumnRole.SOURCE);
        sums = indexes(column -> column.column().isRequiredSum());
        isOpen = feed.nameOf(ColumnRole.LINE_NUMBER) != null && table.options().repeats() == null;
        lineCells = Guesses.lineCells(feed, table.header());
        unreadCells = Stream.concat(lineCells.stream(), table.unreadCells().stream())
                .distinct()
                .toList();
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
    void add(FileRow row, String[] values, boolean isDeletion, boolean isRefund) throws IOException {
        if (table.isLines()) {
            requireOwnNumber(row, values);
        } else if (!isRefund || !isPartial(values)) {
            add(row, values, isDeletion || isRefund);
        }
    }

    /** A refund with no amount above zero replaces no row, wherever it stands. */
    private boolean isPartial(String[] values) {
        return IntStream.of(sums)
                .anyMatch(index -> !ABOVE_ZERO.matcher(values[index]).lookingAt());
    }

    /** A deletion or a refund {@code saysWhatItIs}, if it comes after the row that it is about. */
    private void add(FileRow row, String[] values, boolean saysWhatItIs) throws IOException {
        if (!hasReadableKey(values)) {
            return;
        }
        long identity = hash(hash(hash(1, values, keys), values, sources), values, versions);
        long rest = hash(1, values, others);
        if (isOpen && (versions.length == 0 || Text.isAbsent(values[versions[0]]))) {
            lines.add(identity, hash(rest + row.element(), row, unreadCells), row.line(), saysWhatItIs);
            return;
        }
        repeats.add(identity, rest, row.line(), false);
        if (isOpen && (!lineCells.isEmpty() || row.element() > 0)) {
            lines.add(hash(identity, values, times), hash(row.element(), row, lineCells), row.line(), saysWhatItIs);
        }
    }

    private static long hash(long before, FileRow row, List<Integer> wanted) {
        long hash = before;
        for (int cell : wanted) {
            hash = Clashes.hash(hash, row.text(cell));
        }
        return hash;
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

    private boolean hasReadableKey(String[] values) {
        for (int index : keys) {
            if (columns.get(index).kind() == ValueKind.TEXT
                    ? !Text.isAbsent(values[index])
                    : PlainForms.numberScale(values[index]) != PlainForms.OTHER) {
                return true;
            }
        }
        return false;
    }

    private long hash(long before, String[] values, int[] indexes) {
        long hash = before;
        for (int index : indexes) {
            String value = values[index];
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
            hash = Clashes.hash(hash, value.substring(start, end));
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
        // Change records are successive versions, in the order of their rows.
        return repeats.count()
                .filter(count -> feed.deletionWord() == null)
                .map(count -> describe(count) + ", with different values and no "
                        + Objects.requireNonNullElse(feed.version(), "version") + " to tell them apart (first on line "
                        + count.firstLine() + "). Only the last row of each is kept" + advice);
    }

    Optional<RefusedFileException> ambiguity() throws IOException {
        return lines.count()
                .map(count -> new RefusedFileException(
                        table.file().path(),
                        count.firstLine(),
                        "unclear-lines",
                        describe(count) + " and differ, with no " + table.feed().version()
                                + " to tell them apart. They may be lines to add up"
                                + (lineCells.isEmpty()
                                        ? ""
                                        : ", each with its own "
                                                + Text.quoted(
                                                        table.layout().names().get(lineCells.get(0))))
                                + ", or corrections of one another.",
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
