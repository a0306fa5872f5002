package dev.firn.pipeline;

import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;

/** A standing file of which Bronze has fewer rows than a ledger recorded. A rebuild would take them out of Silver. */
public record BronzeLoss(String feed, String file, long recorded, long left) {
    public static final String REMEDY = "Put the rows back from Time Travel, or load the file again with --force."
            + " To let Silver lose them too, give reprocess --accept-loss.";

    // A file that has been loaded again, whole, has made good its earlier copy.
    private static final String SHORT_FILES = """
            with present as (select source_file, count(*) as row_count from %s group by source_file),
            recorded as (
                select source_file, row_count from ops.loads where feed = ?
                union all
                select source_file, %s from ops.merged_files where feed = ?
            ),
            whole as (
                select loads.fingerprint from ops.standing_loads as loads
                inner join present on loads.source_file = present.source_file
                where present.row_count >= loads.row_count
            )
            select recorded.source_file, max(recorded.row_count) as recorded_rows,
                coalesce(max(present.row_count), 0) as rows_left
            from recorded
            left join present on recorded.source_file = present.source_file
            where recorded.source_file not in (select source_file from ops.retractions where feed = ?)
                and recorded.source_file not in (
                    select source_file from ops.loads where fingerprint in (select fingerprint from whole))
            group by recorded.source_file
            having rows_left < recorded_rows
            order by recorded.source_file\
            """;

    /** Those that nobody has accepted. */
    public static List<BronzeLoss> find(Warehouse warehouse, List<Feed> feeds) {
        List<BronzeLoss> losses = new ArrayList<>();
        if (feeds.isEmpty()) {
            return losses;
        }
        // A merged file whose rows were not counted had at least one.
        String counted = warehouse
                        .run("select * from ops.merged_files limit 0")
                        .columns()
                        .contains("ROW_COUNT")
                ? "coalesce(row_count, 1)"
                : "1";
        for (Feed feed : feeds) {
            String name = feed.name();
            for (Row row : warehouse.query(SHORT_FILES.formatted(feed.rawTable().sql(), counted), name, name, name)) {
                losses.add(new BronzeLoss(
                        name, row.text("source_file"), row.number("recorded_rows"), row.number("rows_left")));
            }
        }
        if (!losses.isEmpty()) {
            for (Row row : warehouse.queryIfExists("select feed, source_file, rows_left from ops.accepted_losses")) {
                losses.removeIf(loss -> loss.feed.equals(row.text("feed"))
                        && loss.file.equals(row.text("source_file"))
                        && loss.left >= row.number("rows_left"));
            }
        }
        return losses;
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
