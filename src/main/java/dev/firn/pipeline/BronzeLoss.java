package dev.firn.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.firn.sql.Quoting;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** A row of {@code ops.bronze_losses}: a standing file of which Bronze has fewer rows than a ledger recorded. */
public record BronzeLoss(String feed, String file, long recorded, long left) {
    public static final String REMEDY = "Put the rows back from Time Travel, or load the file again with --force."
            + " To let Silver lose them too, give reprocess --accept-loss.";

    private static final String MIGRATION = "/dev/firn/bundle/migrations/repeatable/recovery/R__155_bronze_losses.sql";

    /** Those that nobody has accepted. */
    public static List<BronzeLoss> find(Warehouse warehouse, List<Feed> feeds) {
        if (feeds.isEmpty()) {
            return List.of();
        }
        String query = "select * from %s where feed in ("
                + feeds.stream().map(feed -> Quoting.literal(feed.name())).collect(joining(", "))
                + ") order by feed, source_file";
        String losses = has(warehouse, "ops.bronze_losses") ? "ops.bronze_losses" : shippedQuery(warehouse);
        return warehouse.query(query.formatted(losses)).stream()
                .map(row -> new BronzeLoss(
                        row.text("feed"),
                        row.text("source_file"),
                        row.number("recorded_rows"),
                        row.number("rows_left")))
                .toList();
    }

    /** A project that an earlier {@code init} wrote lacks the view, and the first ones also what V022 adds. */
    private static String shippedQuery(Warehouse warehouse) {
        try (InputStream migration = Objects.requireNonNull(BronzeLoss.class.getResourceAsStream(MIGRATION))) {
            String view = new String(migration.readAllBytes(), UTF_8);
            String query = "(" + view.substring(view.indexOf("with present"), view.lastIndexOf(';')) + ")";
            return has(warehouse, "ops.accepted_losses")
                    ? query
                    : query.replace("coalesce(row_count, 1)", "1")
                            .replace("ops.accepted_losses", "(select '' as feed, '' as source_file, 0 as rows_left)");
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private static boolean has(Warehouse warehouse, String relation) {
        return !warehouse
                .queryIfExists("select count(*) from " + relation + " where false")
                .isEmpty();
    }

    /** One sentence about the first of these, and how many more there are. */
    public static String describe(List<BronzeLoss> losses) {
        BronzeLoss first = losses.get(0);
        return "Bronze has %d of the %d rows recorded for %s%s."
                .formatted(
                        first.left,
                        first.recorded,
                        first.file,
                        losses.size() > 1 ? ", and is short in " + (losses.size() - 1) + " more" : "");
    }

    /** Records the decision, if the project has a table for that. */
    void accept(Warehouse warehouse) {
        warehouse.queryIfExists("insert into ops.accepted_losses (feed, source_file, rows_left) values (%s, %s, %d)"
                .formatted(Quoting.literal(feed), Quoting.literal(file), left));
    }
}
