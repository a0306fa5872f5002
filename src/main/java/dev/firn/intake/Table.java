package dev.firn.intake;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** A file's layout seen through a feed: which cell holds which column, and which rows are no records. */
final class Table {
    private static final List<String> TOTALS_PREFIXES = List.of("total", "sub", "grand", "sum", "gesamt");
    private static final Pattern TOTALS =
            Pattern.compile("(?is)((grand|sub)[ -]?)?total[es]?\\b.*|(sum|summe|gesamt|gesamtsumme) ?:?");

    final Source source;
    final Feed feed;
    final Layout layout;

    /** The feed's columns that the file has, in the feed's order. */
    final List<Field> fields;

    private final Field key;
    private final String keyHeading;
    private final int deletionCell;

    /** A column of the feed, and the cell of each row that holds it. */
    record Field(String name, Feed.Kind kind, int cell) {}

    /** What a row is. */
    enum Shape {
        RECORD,
        BLANK,
        RAGGED,
        TOTALS,
        HEADER
    }

    Table(Source source, Feed feed, Layout layout) {
        this.source = source;
        this.feed = feed;
        this.layout = layout;
        Header header = layout.header();
        header.duplicate().filter(cause -> header.matches() > 0).ifPresent(cause -> {
            throw new RefusedFileException(
                    source.file(),
                    layout.headerLine(),
                    "duplicate-header",
                    cause,
                    "rename or remove one. If they are spelt differently, --map can choose between them.");
        });
        // Whether a file with a deletion column needs more than its key depends on its rows.
        if (!header.has(feed.key()) || (!header.missing().isEmpty() && !header.has(feed.deletion()))) {
            throw missingColumns();
        }
        fields = feed.columns().stream()
                .filter(column -> header.has(column.name()))
                .map(column -> new Field(column.name(), column.kind(), header.cellOf(column.name())))
                .toList();
        key = fields.stream()
                .filter(field -> field.name().equals(feed.key()))
                .findFirst()
                .orElseThrow();
        keyHeading = header.names().get(key.cell()).toLowerCase(Locale.ROOT);
        deletionCell = header.cellOf(feed.deletion());
    }

    RefusedFileException missingColumns() {
        Header header = layout.header();
        List<Feed.Column> missing = header.missing();
        List<String> wanted = missing.stream()
                .map(column -> column.alternative().isEmpty()
                        ? column.name()
                        : column.name() + " (or " + String.join(" and ", column.alternative()) + ")")
                .toList();
        List<String> flags = missing.stream()
                .map(column -> header.nearMiss(column.name())
                        .or(() -> column.alternative().stream()
                                .filter(other -> !header.has(other))
                                .flatMap(other -> header.nearMiss(other).stream())
                                .findFirst())
                        .orElse("--map 'Their Column=" + column.name() + "'"))
                .toList();
        return new RefusedFileException(
                source.file(),
                layout.headerLine(),
                "missing-column",
                "The feed " + feed.name() + " needs a column for " + String.join(", ", wanted) + ".\n  The header has "
                        + Text.list(header.names().stream().map(Text::quoted).toList()) + ".",
                "if the file has another name for it, say so: " + String.join(" ", flags)
                        + ". For another feed, pass --feed.");
    }

    Shape shapeOf(Row row) {
        int first = row.firstFilled(0);
        if (first == row.size()) {
            return Shape.BLANK;
        }
        if (isTotals(row, first)) {
            return Shape.TOTALS;
        }
        if (layout.isRagged(row)) {
            return Shape.RAGGED;
        }
        return row.is(key.cell(), keyHeading) ? Shape.HEADER : Shape.RECORD;
    }

    /** A label such as Total, and otherwise nothing but numbers: a customer may well be called Total. */
    private boolean isTotals(Row row, int first) {
        if (row.bytes()[row.start(first)] >= '0' && row.bytes()[row.start(first)] <= '9') {
            return false;
        }
        for (int index = 0; index < TOTALS_PREFIXES.size(); index++) {
            if (row.startsWith(first, TOTALS_PREFIXES.get(index))) {
                return TOTALS.matcher(row.text(first)).matches()
                        && row.texts().stream()
                                .skip(first + 1)
                                .allMatch(text -> text.isEmpty() || WrittenNumber.parse(text, Feed.Kind.MONEY) != null)
                        && fields.stream()
                                .filter(field -> field.kind() == Feed.Kind.TIMESTAMP && field.cell() != first)
                                .allMatch(field -> row.text(field.cell()).isEmpty())
                        && !isDeletion(row);
            }
        }
        return false;
    }

    boolean isKey(Field field) {
        return field.cell() == key.cell();
    }

    boolean isDeletion(Row row) {
        if (deletionCell < 0 || deletionCell >= row.size() || row.isEmpty(deletionCell)) {
            return false;
        }
        return !row.is(deletionCell, "false") && Boolean.TRUE.equals(PlainForms.truth(row.text(deletionCell)));
    }

    /** A deletion reads only its key and version, so its other cells are neither evidence nor faults. */
    boolean isReadByDeletion(Field field) {
        return isKey(field) || field.cell() == deletionCell || field.name().equals(feed.version());
    }
}
