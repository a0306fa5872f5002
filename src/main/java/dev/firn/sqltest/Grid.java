package dev.firn.sqltest;

import dev.firn.warehouse.Rows;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A result as a test file writes it: lower-case labels, and one line a row with each cell spelt in one way. */
record Grid(List<String> labels, List<String> rows) {
    private static final String BAR = " | ";
    private static final Pattern CELL = Pattern.compile("\\G\\s*(?:'((?:[^']|'')*+)'|([^|]*?))\\s*(\\||$)");

    static Grid parse(List<String> lines) {
        List<String> labels = cells(lines.get(0).toLowerCase(Locale.ROOT));
        return new Grid(
                labels,
                lines.stream()
                        .skip(1)
                        .map(line -> String.join(BAR, cells(line)))
                        .toList());
    }

    private static List<String> cells(String line) {
        return values(line).stream()
                .map(value -> value.map(Grid::spell).orElse("NULL"))
                .toList();
    }

    /** The text of each cell of a line; empty for NULL. */
    static List<Optional<String>> values(String line) {
        List<Optional<String>> cells = new ArrayList<>();
        Matcher cell = CELL.matcher(line);
        for (boolean more = true; more && cell.find(); more = !cell.group(3).isEmpty()) {
            cells.add(
                    cell.group(1) == null
                            ? Optional.of(cell.group(2)).filter(text -> !text.equals("NULL"))
                            : Optional.of(cell.group(1).replace("''", "'").replace("\\n", "\n")));
        }
        return cells;
    }

    static Grid of(Rows result) {
        return of(result, IntStream.range(0, result.columns().size()).boxed().toList());
    }

    /** Only the columns with these labels, in this order. */
    static Grid select(Rows result, List<String> labels) {
        List<String> all = of(result).labels();
        if (!all.containsAll(labels)) {
            throw new TestFailure("expected the columns " + labels + " among " + all);
        }
        return of(result, labels.stream().map(all::indexOf).toList());
    }

    private static Grid of(Rows result, List<Integer> columns) {
        List<String> labels = columns.stream()
                .map(column -> spell(result.columns().get(column).toLowerCase(Locale.ROOT)))
                .toList();
        List<String> rows = result.rows().stream()
                .map(row -> columns.stream().map(column -> show(row.values().get(column))))
                .map(cells -> String.join(BAR, cells.toList()))
                .toList();
        return new Grid(labels, rows);
    }

    private static String show(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        if (value instanceof OffsetDateTime time) {
            return show(time.toLocalDateTime()) + " Z";
        }
        if (value instanceof LocalDateTime time) {
            return time.toLocalDate() + " " + show(time.toLocalTime());
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return value == null ? "NULL" : spell(value.toString());
    }

    private static String spell(String text) {
        boolean bare = !text.isEmpty()
                && !text.equals("NULL")
                && text.equals(text.strip())
                && !text.startsWith("'")
                && !text.contains("|")
                && !text.contains("\n");
        return bare ? text : "'" + text.replace("'", "''").replace("\n", "\\n") + "'";
    }

    Grid sorted() {
        return new Grid(labels, rows.stream().sorted().toList());
    }

    /** Fails with the rows that are only expected (-) and only found (+). */
    void requireEqualTo(Grid expected) {
        if (equals(expected)) {
            return;
        }
        List<String> lines = new ArrayList<>(List.of("the result differs (- expected, + found):"));
        if (!labels.equals(expected.labels)) {
            lines.add("- " + String.join(BAR, expected.labels));
        }
        lines.add((labels.equals(expected.labels) ? "  " : "+ ") + String.join(BAR, labels));
        for (int index = 0; index < Math.max(rows.size(), expected.rows.size()); index++) {
            String wanted = index < expected.rows.size() ? expected.rows.get(index) : null;
            String found = index < rows.size() ? rows.get(index) : null;
            if (wanted != null && !wanted.equals(found)) {
                lines.add("- " + wanted);
            }
            if (found != null) {
                lines.add((found.equals(wanted) ? "  " : "+ ") + found);
            }
        }
        throw new TestFailure(String.join("\n", lines));
    }
}
