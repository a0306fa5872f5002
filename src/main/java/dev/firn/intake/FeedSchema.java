package dev.firn.intake;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a file may hold.
 *
 * @param keyColumns those that together identify what a row describes, divided by commas; empty for events
 * @param version the column that tells rows with one key apart
 * @param deletion the column that marks a row as a deletion, which needs only its key and version
 * @param deletionWord what that column holds in a deletion, if it is no flag
 * @param statuses the words that a column of statuses may hold
 */
public record FeedSchema(
        String name,
        List<FeedColumn> columns,
        String keyColumns,
        @Nullable String version,
        @Nullable String deletion,
        @Nullable String deletionWord,
        Statuses statuses) {
    /** How a column's text is read. */
    public enum ValueKind {
        TEXT,
        WHOLE,
        DECIMAL,
        MONEY,
        TIMESTAMP,
        BOOLEAN,
        VARIANT,
        CURRENCY;

        public boolean isNumber() {
            return this == WHOLE || this == DECIMAL || this == MONEY;
        }
    }

    /** What a column means to the loader, which knows no column by its name. */
    public enum ColumnRole {
        NONE,
        /** Stands in for the key where ids are text. */
        TEXT_KEY,
        CURRENCY,
        /** Never NULL in a file of lines, and always NULL in any other. */
        LINE_NUMBER,
        /** What a line is of. */
        LINE_ITEM,
        /** Stands in for a required sum of money. */
        TOTAL,
        /** When it happened, which the lines of one order share. */
        TIME,
        /** One of the words in {@link FeedSchema#statuses}. */
        STATUS,
        /** Names the source whose own ids the keys are. */
        SOURCE,
        /** Only some exports have it. */
        OCCASIONAL
    }

    /** A column of the feed. Its {@code alternative} lists the columns that together can stand in for it. */
    public record FeedColumn(
            String name,
            ValueKind kind,
            boolean required,
            List<String> alternative,
            ColumnRole role,
            List<String> formerNames) {
        public FeedColumn {
            alternative = List.copyOf(alternative);
            formerNames = List.copyOf(formerNames);
        }

        /** One that has never been renamed. */
        public FeedColumn(String name, ValueKind kind, boolean required, List<String> alternative, ColumnRole role) {
            this(name, kind, required, alternative, role, List.of());
        }

        /** What files and profiles may call it. */
        public Stream<String> names() {
            return Stream.concat(Stream.of(name), formerNames.stream());
        }

        /** Whether it is the sum of money that every row must have. */
        public boolean isRequiredSum() {
            return required && kind == ValueKind.MONEY;
        }

        /** Whether only some kinds of export have it, so that its absence is not worth a word. */
        public boolean isOccasional() {
            return role != ColumnRole.NONE
                    && role != ColumnRole.LINE_ITEM
                    && role != ColumnRole.TIME
                    && role != ColumnRole.STATUS;
        }
    }

    public FeedSchema {
        columns = List.copyOf(columns);
    }

    /** A feed without a list of statuses. */
    public FeedSchema(
            String name,
            List<FeedColumn> columns,
            String keyColumns,
            @Nullable String version,
            @Nullable String deletion) {
        this(name, columns, keyColumns, version, deletion, null, Statuses.NONE);
    }

    /** The key's first column, which is its only one in most feeds. Without a key, the feed's first column. */
    public String key() {
        return (keyColumns.isEmpty() ? columnNames() : keys())
                .stream().findFirst().orElse("");
    }

    public List<String> keys() {
        return keyColumns.isEmpty() ? List.of() : List.of(keyColumns.split(" *, *", -1));
    }

    public List<String> columnNames() {
        return columns.stream().map(FeedColumn::name).toList();
    }

    /** The column with this name, in any case, spacing or punctuation. */
    public Optional<FeedColumn> column(String written) {
        return columns.stream()
                .filter(column -> column.names().map(Text::letters).anyMatch(Text.letters(written)::equals))
                .findFirst();
    }

    /** The name of the first column with this role. */
    public @Nullable String nameOf(ColumnRole role) {
        return columns.stream()
                .filter(column -> column.role() == role)
                .map(FeedColumn::name)
                .findFirst()
                .orElse(null);
    }

    /** The sets of columns that each satisfy the need for this one, itself first. */
    public List<List<String>> waysToFill(FeedColumn column) {
        String total = column.isRequiredSum() ? nameOf(ColumnRole.TOTAL) : null;
        return Stream.of(
                        List.of(column.name()),
                        column.alternative(),
                        Stream.ofNullable(total).toList())
                .filter(way -> !way.isEmpty())
                .toList();
    }
}
