package dev.firn.pipeline.load;

import dev.firn.intake.FeedSchema;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.FeedSchema.FeedColumn;
import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Statuses;
import dev.firn.intake.check.StandingCurrencies;
import dev.firn.sql.Name;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A feed as the deployed migrations describe it.
 *
 * @param stagePath the folder that COPY reads, such as {@code @bronze.landing/orders/}
 * @param originalsPath the folder for the originals of converted files, which nothing reads
 * @param hasErasures whether anyone must be kept out of its files
 * @param isSnapshot whether each file is the whole table
 */
record Destination(
        FeedSchema feed,
        Name rawTable,
        String stagePath,
        String originalsPath,
        boolean hasErasures,
        boolean isSnapshot,
        boolean isRetired) {
    static Destination of(Warehouse warehouse, String feed) {
        List<Row> all = warehouse.query("""
                select feeds.*, feed_columns.* exclude (feed)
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
                new FeedSchema(
                        first.text("feed"),
                        rows.stream().map(Destination::column).toList(),
                        first.text("key_column"),
                        first.optionalText("version_column").orElse(null),
                        first.optionalText("deletion_column").orElse(null),
                        first.optionalText("deletion_word").orElse(null),
                        Statuses.NONE),
                Name.parse(first.text("raw_table")),
                first.text("stage_path"),
                first.text("originals_path"),
                first.isTrue("has_erasures"),
                first.text("feed_mode").equals("snapshot"),
                first.isTrue("is_retired"));
    }

    /** A date is spelled as a time is. The rules tell them apart. */
    private static FeedColumn column(Row row) {
        return new FeedColumn(
                row.text("column_name"),
                row.text("kind").equalsIgnoreCase("date")
                        ? ValueKind.TIMESTAMP
                        : choice(row, "kind", ValueKind.values()),
                row.isTrue("is_required"),
                row.optionalText("alternative")
                        .map(names -> List.of(names.strip().split(" *, *")))
                        .orElse(List.of()),
                row.value("role").isPresent() ? choice(row, "role", ColumnRole.values()) : ColumnRole.NONE,
                row.optionalText("former_names")
                        .map(names -> List.of(names.split(",")))
                        .orElse(List.of()));
    }

    private static <T extends Enum<T>> T choice(Row row, String column, T[] choices) {
        List<String> words = Stream.of(choices)
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList();
        int index = words.indexOf(row.text(column).toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw new RefusedFileException(
                    "ops.feed_columns",
                    "unknown-" + column,
                    "The column " + row.text("column_name") + " has the " + column + " " + row.text(column) + ".",
                    "give it one of " + String.join(", ", words) + ", and deploy again.");
        }
        return choices[index];
    }

    /** The feed, with the words that its column of statuses may hold. */
    FeedSchema withStatuses(Warehouse warehouse) {
        if (feed.nameOf(ColumnRole.STATUS) == null) {
            return feed;
        }
        Map<String, String> classes = new HashMap<>();
        warehouse
                .query("select status_word, status_class from ops.feed_statuses where feed = ?", feed.name())
                .forEach(row -> classes.put(row.text("status_word"), row.text("status_class")));
        return new FeedSchema(
                feed.name(),
                feed.columns(),
                feed.keyColumns(),
                feed.version(),
                feed.deletion(),
                feed.deletionWord(),
                new Statuses(classes));
    }

    /** Only a feed with a column for its currency can say which it holds. */
    StandingCurrencies currencies(Warehouse warehouse) {
        if (feed.nameOf(ColumnRole.CURRENCY) == null) {
            return StandingCurrencies.NONE;
        }
        List<Row> rows = warehouse.queryIfExists("select currency, is_setting from ops.feed_currencies where feed = "
                + Quoting.literal(feed.name()) + " and currency is not null order by currency");
        return new StandingCurrencies(
                rows.stream()
                        .map(row -> row.text("currency").toUpperCase(Locale.ROOT))
                        .toList(),
                rows.stream().anyMatch(row -> row.isTrue("is_setting")));
    }

    /** A staged file's name as METADATA$FILENAME gives it: its path below the stage. */
    String sourceFile(String stagedName) {
        int slash = stagePath.indexOf('/');
        return (slash < 0 ? "" : stagePath.substring(slash + 1)) + stagedName;
    }
}
