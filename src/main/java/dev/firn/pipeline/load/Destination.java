package dev.firn.pipeline.load;

import dev.firn.intake.Feed;
import dev.firn.intake.RefusedFileException;
import dev.firn.sql.Name;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.List;
import java.util.Locale;

/**
 * A feed as the deployed migrations describe it.
 *
 * @param stagePath the folder that COPY reads, such as {@code @bronze.landing/orders/}
 * @param originalsPath the folder for the originals of converted files, which nothing reads
 */
record Destination(Feed feed, Name rawTable, String stagePath, String originalsPath) {
    static Destination of(Warehouse warehouse, String feed) {
        List<Row> all = warehouse.query("""
                select feeds.feed, feeds.raw_table, feeds.stage_path, feeds.originals_path, feeds.key_column,
                    feeds.version_column, feeds.deletion_column, feed_columns.column_name, feed_columns.kind,
                    feed_columns.is_required, feed_columns.alternative
                from ops.feeds as feeds
                inner join ops.feed_columns as feed_columns on feed_columns.feed = feeds.feed
                order by feeds.feed, feed_columns.column_position""");
        List<Row> rows = all.stream()
                .filter(row -> row.text("feed").equalsIgnoreCase(feed))
                .toList();
        if (rows.isEmpty()) {
            List<String> known =
                    all.stream().map(row -> row.text("feed")).distinct().toList();
            throw new RefusedFileException(
                    "--feed " + feed,
                    "unknown-feed",
                    "The view ops.feeds has no such feed.",
                    "choose one of " + String.join(", ", known) + ".");
        }
        Row first = rows.get(0);
        return new Destination(
                new Feed(
                        first.text("feed"),
                        rows.stream().map(Destination::column).toList(),
                        first.text("key_column"),
                        first.optionalText("version_column").orElse(null),
                        first.optionalText("deletion_column").orElse(null)),
                Name.parse(first.text("raw_table")),
                first.text("stage_path"),
                first.text("originals_path"));
    }

    private static Feed.Column column(Row row) {
        return new Feed.Column(
                row.text("column_name"),
                kind(row),
                row.isTrue("is_required"),
                row.optionalText("alternative")
                        .map(names -> List.of(names.strip().split(" *, *")))
                        .orElse(List.of()));
    }

    private static Feed.Kind kind(Row row) {
        try {
            return Feed.Kind.valueOf(row.text("kind").toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException unknown) {
            throw new RefusedFileException(
                    "ops.feed_columns",
                    "unknown-kind",
                    "The column " + row.text("column_name") + " has the kind " + row.text("kind") + ".",
                    "give it one of text, whole, money, timestamp and boolean, and deploy again.");
        }
    }

    /** A staged file's name as METADATA$FILENAME gives it: its path below the stage. */
    String sourceFile(String stagedName) {
        int slash = stagePath.indexOf('/');
        return (slash < 0 ? "" : stagePath.substring(slash + 1)) + stagedName;
    }
}
