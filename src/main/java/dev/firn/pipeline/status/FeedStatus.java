package dev.firn.pipeline.status;

import dev.firn.failure.Failure;
import dev.firn.pipeline.ArrivedFile;
import dev.firn.pipeline.BronzeLoss;
import dev.firn.pipeline.Durations;
import dev.firn.pipeline.Feed;
import dev.firn.pipeline.FeedFiles;
import dev.firn.pipeline.FeedLedgers;
import dev.firn.pipeline.UnreadColumns;
import dev.firn.warehouse.Streams;
import dev.firn.warehouse.Task;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * One feed.
 *
 * @param recentLoads newest first
 * @param rejects commonest first
 */
public record FeedStatus(
        String name,
        Optional<Instant> lastArrival,
        List<Load> recentLoads,
        List<Rejects> rejects,
        List<UnreadColumns.Unread> unreadColumns) {
    private static final int RECENT = 5;

    /**
     * A file in Bronze.
     *
     * @param state {@code waiting}, {@code merged}, {@code retracted} or {@code lost}
     */
    public record Load(String file, Optional<String> originalName, Instant arrivedAt, long rows, String state) {
        static Load of(ArrivedFile file) {
            String state = file.state().name().toLowerCase(Locale.ROOT);
            return new Load(file.path(), file.originalName(), file.arrivedAt(), file.rows(), state);
        }
    }

    /** How many rows stand rejected for one reason. */
    public record Rejects(String reason, long rows) {}

    static List<FeedStatus> read(Inspection inspection, List<Task> tasks, List<Streams.Stream> streams) {
        List<Feed> feeds;
        try {
            feeds = Feed.of(inspection.warehouse(), inspection.environment());
            if (feeds.isEmpty()) {
                return List.of();
            }
            FeedLedgers.requireCurrent(inspection.warehouse());
        } catch (Failure failure) {
            // The rest of the status still stands, and a failed deploy may be the cause.
            switch (failure.id()) {
                case "not-deployed" ->
                    inspection.report(
                            "no-feeds",
                            "feeds",
                            "The view ops.feeds cannot be seen.",
                            "Run %s, or check the role's grants.".formatted(inspection.command("migrate")));
                case FeedLedgers.OLDER_SCHEMA ->
                    inspection.report(
                            failure.id(),
                            "feeds",
                            "Not inspected, since " + failure.account().reason(),
                            failure.account().remedy());
                default -> throw failure;
            }
            return List.of();
        }
        List<BronzeLoss> losses = BronzeLoss.find(inspection.warehouse());
        return feeds.stream()
                .filter(feed -> !feed.isRetired())
                .map(feed -> {
                    inspectWiring(inspection, feed, tasks);
                    if (feed.isSnapshot()) {
                        inspectSnapshots(inspection, feed);
                    }
                    FeedFiles files = new FeedFiles(inspection.warehouse(), feed, streams);
                    FeedStatus status = read(inspection, feed, files);
                    new FileHealth(inspection, feed)
                            .inspect(files, tasks, !status.rejects().isEmpty(), losses);
                    return status;
                })
                .toList();
    }

    private static FeedStatus read(Inspection inspection, Feed feed, FeedFiles files) {
        List<Load> loads = files.recent(RECENT).stream().map(Load::of).toList();
        Optional<Instant> lastArrival = loads.stream().findFirst().map(Load::arrivedAt);
        inspectSilence(inspection, feed, lastArrival);
        List<Rejects> rejects = inspection
                .warehouse()
                .query("""
                        select reason, count(*) as row_count from %s
                        group by reason order by row_count desc, reason\
                        """.formatted(feed.rejectsTable().sql()))
                .stream()
                .map(row -> new Rejects(row.text("reason"), row.number("row_count")))
                .toList();
        return new FeedStatus(
                feed.name(), lastArrival, loads, rejects, UnreadColumns.of(inspection.warehouse(), feed.name()));
    }

    /** A root that tests other streams only is skipped, however much is waiting in this one. */
    private static void inspectWiring(Inspection inspection, Feed feed, List<Task> tasks) {
        String stream = feed.rawStream().display();
        List<String> conditions = tasks.stream()
                .filter(Task::isRoot)
                .flatMap(root -> root.condition().stream())
                .map(condition -> condition.toLowerCase(Locale.ROOT))
                .toList();
        if (!conditions.isEmpty() && conditions.stream().noneMatch(condition -> condition.contains(stream))) {
            inspection.report(
                    "feed-unwatched",
                    feed.name(),
                    "No task's WHEN tests %s, so its files wait until another feed wakes the task.".formatted(stream),
                    "Add the stream to the root's condition in a migration.");
        }
    }

    private static void inspectSnapshots(Inspection inspection, Feed feed) {
        inspection
                .warehouse()
                .query("select source_file, refusal from ops.check_%s_snapshots".formatted(feed.name()))
                .forEach(
                        latest -> inspection.report(
                                "snapshot-refused",
                                latest.text("source_file"),
                                "Silver keeps the snapshot before this one. " + latest.text("refusal"),
                                "Retract it. If it is the whole table, load it with --force, or send it again as NAME.force.csv."));
    }

    private static void inspectSilence(Inspection inspection, Feed feed, Optional<Instant> lastArrival) {
        feed.maxSilence().filter(limit -> !inspection.environment().isClone()).ifPresent(limit -> {
            Instant since = lastArrival.orElseGet(() -> createdAt(inspection, feed));
            if (inspection.since(since).compareTo(limit) > 0) {
                inspection.report(
                        "feed-silent",
                        feed.name(),
                        "No file has arrived for %s, and this environment allows %s."
                                .formatted(Durations.describe(inspection.since(since)), Durations.describe(limit)),
                        "Ask its sender. If the files are in a bucket, check the bucket's notification.");
            }
        });
    }

    private static Instant createdAt(Inspection inspection, Feed feed) {
        return inspection
                .warehouse()
                .queryOne(
                        "select created from information_schema.tables where table_schema = ? and table_name = ?",
                        feed.rawTable().parent().last(),
                        feed.rawTable().last())
                .instant("created");
    }
}
