package dev.firn.cli.pipeline;

import static dev.firn.cli.pipeline.PipelineReports.oneLine;
import static java.util.stream.Collectors.joining;

import dev.firn.cli.print.Format;
import dev.firn.intake.Text;
import dev.firn.pipeline.Durations;
import dev.firn.pipeline.UnreadColumns;
import dev.firn.pipeline.status.FeedStatus;
import dev.firn.pipeline.status.Problem;
import dev.firn.pipeline.status.Status;
import dev.firn.pipeline.status.StreamStatus;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A status on one screen. The verdict comes last, where the eye lands. */
record StatusScreen(PrintWriter out, Status status) {
    private static final String NONE = "-";

    void print() {
        table(
                status.tasks(),
                List.of("task", "state", "activity", "last success", "failures in 24 h"),
                task -> List.of(
                        (task.name().equals(task.root()) ? "" : "  ") + task.name(),
                        task.state(),
                        task.activity(),
                        ago(task.lastSuccess()),
                        task.failuresLastDay()));
        table(
                status.streams(),
                List.of("stream", "backlog", "stale in"),
                stream -> List.of(
                        stream.name(),
                        stream.backlog().<Object>map(rows -> rows).orElse(NONE),
                        staleIn(stream)));
        table(
                status.dynamicTables(),
                List.of("dynamic table", "state", "lag", "target"),
                table -> List.of(
                        table.name(),
                        table.state(),
                        table.lagSeconds()
                                .map(Duration::ofSeconds)
                                .map(Durations::describe)
                                .orElse(NONE),
                        table.targetLag()));
        status.feeds().forEach(this::feed);
        out.println("deploy: " + status.deploy().state()
                + status.deploy()
                        .lockHolder()
                        .map(holder -> ", locked by %s %s"
                                .formatted(oneLine(holder), ago(status.deploy().lockedSince())))
                        .orElse(""));
        out.println();
        status.problems().forEach(this::problem);
        out.println(status.environment()
                + (status.healthy()
                        ? " is healthy."
                        : " has " + Text.count(status.problems().size(), "problem") + "."));
    }

    private void feed(FeedStatus feed) {
        String rejects = feed.rejects().stream()
                .map(count -> count.rows() + " " + oneLine(count.reason()))
                .collect(joining(", "));
        out.println("feed %s: %s; %s"
                .formatted(
                        feed.name(),
                        feed.lastArrival().isEmpty() ? "no file yet" : "last arrival " + ago(feed.lastArrival()),
                        rejects.isEmpty() ? "no rejects" : "rejects: " + rejects));
        UnreadColumns.sentences(feed.unreadColumns()).forEach(sentence -> out.println("  " + sentence));
        table(
                feed.recentLoads(),
                List.of("file", "arrived", "rows", "state"),
                load -> List.of(load.file(), ago(Optional.of(load.arrivedAt())), load.rows(), load.state()));
    }

    private void problem(Problem problem) {
        out.println("%s: error [%s]".formatted(oneLine(problem.subject()), problem.id()));
        out.println("  " + oneLine(problem.cause()));
        out.println("  Next: " + problem.remedy());
        out.println();
    }

    private <T> void table(List<T> items, List<String> columns, Function<T, List<?>> cells) {
        if (!items.isEmpty()) {
            Format.TABLE.print(out, columns, items.stream().map(cells).toList());
        }
        out.println();
    }

    private String staleIn(StreamStatus stream) {
        return stream.stale()
                ? "stale"
                : stream.staleAfter()
                        .map(time -> Durations.describe(Duration.between(status.checkedAt(), time)))
                        .orElse(NONE);
    }

    private String ago(Optional<Instant> time) {
        return time.map(then -> Durations.describe(Duration.between(then, status.checkedAt())) + " ago")
                .orElse(NONE);
    }
}
