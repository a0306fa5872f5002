package dev.firn.pipeline.load;

import static java.util.stream.Collectors.joining;

import dev.firn.intake.FeedSchema;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.FeedSchema.FeedColumn;
import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.check.SeenTimes.RepeatedHour;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Queries on {@code ops.known_<feed>}: the records in Silver, and the rows that wait for the merge, this load's too. */
final class KnownRows {
    private static final String SETTLED =
            "(select source_file from ops.merged_files union all select source_file from ops.retractions)";

    private final Warehouse warehouse;
    private final FeedSchema feed;
    private final String arrival;
    private final List<String> columns;
    private final String view;
    private final String rows;

    /**
     * The rows of one file that would take the place of another's.
     *
     * @param rowsWithValue by column, how many of those that go have a value in it, if any do
     * @param withOtherTime the id of one whose time would change
     * @param differing the id of one that would change at all
     */
    record Replacement(
            String file,
            String earlierFile,
            Map<String, Long> rowsWithValue,
            Optional<String> withOtherTime,
            Optional<String> differing) {}

    /** An order of a file that is there already, once with a shop and once without. */
    record Doubled(String file, String id, String shop) {}

    /** {@code arrival} is this load's time, as SQL. */
    KnownRows(Warehouse warehouse, Destination destination, String arrival) {
        this.warehouse = warehouse;
        this.feed = destination.feed();
        this.arrival = arrival;
        view = feed.deletion() == null ? plainView(feed) : "ops.known_" + feed.name();
        // Only a feed with lines or statuses has the columns about those.
        this.columns = warehouse.run("select * from " + view + " limit 0").columns().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
        // As a constant, the first arrival spares the parsing of all that came before.
        String firstWaiting = warehouse
                .queryOne(
                        "select to_varchar(min(arrived_at), 'YYYY-MM-DD HH24:MI:SS') as first_arrival from %s where source_file not in %s"
                                .formatted(destination.rawTable().sql(), SETTLED))
                .text("first_arrival");
        rows = """
                select * from %1$s where is_merged
                union all
                select * from %1$s
                where not is_merged and arrived_at >= %2$s::timestamp_ntz and source_file not in %3$s\
                """.formatted(view, Quoting.literal(firstWaiting), SETTLED);
    }

    /** Without deletions, Silver itself says where each record came from, so the feed has no such view. */
    private static String plainView(FeedSchema feed) {
        return """
                (select true as is_merged, %1$s from silver.%2$s
                union all select false, %1$s from bronze.parsed_%2$s where reject_reason is null)\
                """.formatted(
                "source_file, arrived_at, source_row, false as is_removal, " + String.join(", ", feed.columnNames()),
                feed.name());
    }

    /** Sets each row of this load beside the version before it. {@code atRisk} are the columns to count values in. */
    List<Replacement> replacements(List<FeedColumn> atRisk) {
        List<FeedColumn> counted = atRisk.stream()
                .filter(column -> columns.contains(column.name()))
                .toList();
        List<String> terms = new ArrayList<>();
        List<String> totals = new ArrayList<>();
        for (FeedColumn column : counted) {
            terms.add("iff(is_removal or %s, null, %s) as earlier_%s"
                    .formatted(staysWithLines(column), earlier(column.name()), column.name()));
            totals.add("count(earlier_%s) as earlier_%<s".formatted(column.name()));
        }
        String content = Stream.concat(
                        Stream.of("is_removal"), feed.columnNames().stream().filter(columns::contains))
                .collect(joining(", ", "hash(", ")"));
        terms.add("iff(%s <> %s, %s, null) as differing".formatted(content, earlier(content), id()));
        String time = feed.nameOf(ColumnRole.TIME);
        // A refund may have a time of its own, and some exports leave out the seconds.
        String sold = time == null || !columns.contains("status_class")
                ? "null::timestamp_ntz"
                : "iff(is_removal or status_class = 'REFUNDED' and not is_line, null, " + time + ")";
        terms.add("iff(abs(datediff(second, %s, %s)) >= 60, %s, null) as other_time"
                .formatted(sold, earlier(sold), id()));
        totals.add("min(differing) as differing, min(other_time) as other_time");
        String sql = """
                with known as (%s),
                paired as (
                    select source_file, arrived_at, %s as earlier_file, %s
                    from known
                    where (%s) in (select %4$s from %s where not is_merged and arrived_at = %s)
                )
                select source_file, earlier_file, %s
                from paired
                where arrived_at = %6$s and source_file <> earlier_file
                group by source_file, earlier_file
                order by source_file, earlier_file\
                """.formatted(
                        rows,
                        earlier("source_file"),
                        String.join(", ", terms),
                        keys(),
                        view,
                        arrival,
                        String.join(", ", totals));
        return warehouse.query(sql).stream()
                .map(row -> replacement(row, counted))
                .toList();
    }

    private static Replacement replacement(Row row, List<FeedColumn> counted) {
        Map<String, Long> values = new LinkedHashMap<>();
        counted.forEach(column -> values.put(column.name(), row.number("earlier_" + column.name())));
        values.values().removeIf(count -> count == 0);
        return new Replacement(
                row.text("source_file"),
                row.text("earlier_file"),
                values,
                row.optionalText("other_time"),
                row.optionalText("differing"));
    }

    /** A version without lines keeps those of the one before, and with them what they say. */
    private String staysWithLines(FeedColumn column) {
        boolean isOfLines = column.role() == ColumnRole.LINE_ITEM
                || column.role() == ColumnRole.TOTAL
                || feed.columns().stream().anyMatch(sum -> sum.alternative().contains(column.name()));
        if (!isOfLines || !columns.contains("is_line")) {
            return "false";
        }
        return "not is_line and %s%s"
                .formatted(
                        earlier("is_line"),
                        column.role() == ColumnRole.TOTAL
                                ? ""
                                : " and " + feed.nameOf(ColumnRole.LINE_ITEM) + " is null");
    }

    Optional<Doubled> doubled(String source) {
        String sale = feed.columns().stream()
                .filter(column -> column.required() && !feed.keys().contains(column.name()))
                .filter(column -> column.kind() == ValueKind.MONEY || column.role() == ColumnRole.TIME)
                .map(FeedColumn::name)
                .collect(joining(", "));
        return warehouse.query("""
                        select max(iff(arrived_at = %s, source_file, null)) as own_file, %s as own_id, max(%s) as own_source
                        from (%s) as known
                        where not is_removal
                        group by own_id, %s
                        having own_file is not null and count(%3$s) between 1 and count(*) - 1
                        limit 1\
                        """.formatted(arrival, id(), source, rows, sale)).stream()
                .map(row -> new Doubled(row.text("own_file"), row.text("own_id"), row.text("own_source")))
                .findFirst();
    }

    /** The id of a record of this file that has several versions in that hour. */
    Optional<String> withTwoVersionsIn(RepeatedHour hour, String file) {
        String sql = """
                select min(%s) as own_id
                from (%s) as known
                where %s >= ?::timestamp_ntz and %3$s < ?::timestamp_ntz
                group by %s
                having count(distinct %3$s) > 1 and count_if(source_file = ?) > 0
                limit 1\
                """.formatted(id(), rows, feed.version(), keys());
        return warehouse.query(sql, hour.start().toString(), hour.end().toString(), file).stream()
                .map(row -> row.text("own_id"))
                .findFirst();
    }

    /** The value in the version before this one. */
    private String earlier(String value) {
        return "lag(%s) over (partition by %s order by %sarrived_at, source_file, source_row)"
                .formatted(value, keys(), feed.version() == null ? "" : feed.version() + " nulls first, ");
    }

    private String keys() {
        return String.join(", ", feed.keys());
    }

    /** A record's id, as its files write it. */
    private String id() {
        String key = feed.keys().stream().map("to_varchar(%s)"::formatted).collect(joining(" || ':' || "));
        String textKey = feed.nameOf(ColumnRole.TEXT_KEY);
        return textKey == null ? key : "coalesce(" + textKey + ", " + key + ")";
    }
}
