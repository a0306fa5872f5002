package dev.firn.pipeline;

import dev.firn.pipeline.ArrivedFile.State;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Streams;
import dev.firn.warehouse.Warehouse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The files of one feed: those in Bronze, and those that never got there. */
public final class FeedFiles {
    // One statement, so that a merge cannot commit between the look at its ledger and the look at the stream.
    private static final String ARRIVED = """
            with arrived as (
                select source_file, arrived_at, count(*) as row_count from %s group by source_file, arrived_at
            ),
            waiting as (%s),
            files as (
                select arrived.source_file, arrived.arrived_at, arrived.row_count, loads.original_name,
                    case
                        when retractions.source_file is not null then 'RETRACTED'
                        when merged.source_file is not null then 'MERGED'
                        when waiting.source_file is not null then 'WAITING'
                        else 'LOST'
                    end as state
                from arrived
                left join ops.loads as loads on arrived.source_file = loads.source_file
                left join ops.retractions as retractions
                    on arrived.source_file = retractions.source_file and arrived.arrived_at = retractions.arrived_at
                left join ops.merged_files as merged
                    on arrived.source_file = merged.source_file and arrived.arrived_at = merged.arrived_at
                left join waiting
                    on arrived.source_file = waiting.source_file and arrived.arrived_at = waiting.arrived_at
            )
            select source_file, arrived_at, row_count, original_name, state from files
            where %s order by arrived_at desc, source_file desc %s\
            """;

    // https://docs.snowflake.com/en/sql-reference/functions/copy_history keeps 14 days.
    private static final String FAILED = """
            select copies.file_name, copies.last_load_time, copies.first_error_message
            from table(information_schema.copy_history(
                table_name => %s, start_time => dateadd(hour, -335, current_timestamp()))) as copies
            where copies.status in ('Load failed', 'Partially loaded')
            order by copies.last_load_time, copies.file_name\
            """;

    private final Warehouse warehouse;
    private final Feed feed;
    private final boolean streamIsReadable;

    /** A file that COPY or a pipe could not load, or not all of. */
    public record FailedFile(String path, Instant failedAt, String error) {}

    /** The streams are all that the role can see; one that is missing or stale holds no file. */
    public FeedFiles(Warehouse warehouse, Feed feed, List<Streams.Stream> streams) {
        this.warehouse = warehouse;
        this.feed = feed;
        this.streamIsReadable =
                streams.stream().anyMatch(stream -> stream.name().equals(feed.rawStream()) && isReadable(stream));
    }

    public static boolean isReadable(Streams.Stream stream) {
        return !stream.stale() && stream.invalidReason().isEmpty();
    }

    /** Newest first. */
    public List<ArrivedFile> recent(int count) {
        return arrived("true", "limit " + count);
    }

    public List<ArrivedFile> lost() {
        return arrived("state = 'LOST'", "");
    }

    /** The lost and the waiting, newest first. */
    public List<ArrivedFile> unmerged() {
        return arrived("state in ('LOST', 'WAITING')", "");
    }

    /** Those with this path in the stage, and those whose own or original name is this name. */
    List<ArrivedFile> called(String path, String name) {
        return arrived(
                "source_file in (?, ?) or original_name = ? or endswith(source_file, ?)",
                "",
                path,
                name,
                name,
                "/" + name);
    }

    /** The failures of the last 14 days that nobody has dealt with, by loading or retracting the file. */
    public List<FailedFile> failed() {
        String table = warehouse.database().sql() + "." + feed.rawTable().sql();
        List<FailedFile> failures = new ArrayList<>();
        warehouse
                .query(FAILED.formatted(Quoting.literal(table)))
                .forEach(row -> failures.add(new FailedFile(
                        row.text("file_name"),
                        row.instant("last_load_time"),
                        row.optionalText("first_error_message").orElse("no reason was given"))));
        failures.removeIf(this::isDealtWith);
        return failures;
    }

    private boolean isDealtWith(FailedFile file) {
        // The history may give a path without the folders that the COPY named.
        return warehouse.query("""
                        select retracted_at as dealt_with_at from ops.retractions where feed = ? and source_file = ?
                        union all
                        select merged_at from ops.merged_files where feed = ? and endswith('/' || source_file, ?)\
                        """, feed.name(), file.path(), feed.name(), "/" + file.path()).stream()
                .anyMatch(row -> !row.instant("dealt_with_at").isBefore(file.failedAt()));
    }

    private List<ArrivedFile> arrived(String condition, String limit, Object... binds) {
        String waiting = "select distinct source_file, arrived_at from "
                + (streamIsReadable ? feed.rawStream().sql() : feed.rawTable().sql() + " where false");
        return warehouse.query(ARRIVED.formatted(feed.rawTable().sql(), waiting, condition, limit), binds).stream()
                .map(row -> new ArrivedFile(
                        row.text("source_file"),
                        row.optionalText("original_name"),
                        row.instant("arrived_at"),
                        row.number("row_count"),
                        State.valueOf(row.text("state"))))
                .toList();
    }
}
