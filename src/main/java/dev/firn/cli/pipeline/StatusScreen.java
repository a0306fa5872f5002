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
import dev.firn.review.graph.Lineage;
import dev.firn.review.report.Document;
import dev.firn.review.report.Picture;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A status on one screen. The verdict comes last, where the eye lands. */
record StatusScreen(PrintWriter out, Status status) {
    private static final String NONE = "-";

    /** One of the status's tables. */
    private record Part(String title, List<String> columns, List<List<Object>> rows) {
        static <T> Part of(String title, List<T> items, List<String> columns, Function<T, List<Object>> cells) {
            return new Part(title, columns, items.stream().map(cells).toList());
        }
    }

    private List<Part> parts() {
        return List.of(
                Part.of(
                        "Tasks",
                        status.tasks(),
                        List.of("task", "state", "activity", "last success", "failures in 24 h"),
                        task -> List.of(
                                (task.name().equals(task.root()) ? "" : "  ") + task.name(),
                                task.state(),
                                task.activity(),
                                ago(task.lastSuccess()),
                                task.failuresLastDay())),
                Part.of(
                        "Streams",
                        status.streams(),
                        List.of("stream", "backlog", "stale in"),
                        stream -> List.of(
                                stream.name(),
                                stream.backlog().<Object>map(rows -> rows).orElse(NONE),
                                staleIn(stream))),
                Part.of(
                        "Dynamic tables",
                        status.dynamicTables(),
                        List.of("dynamic table", "state", "lag", "target"),
                        table -> List.of(
                                table.name(),
                                table.state(),
                                table.lagSeconds()
                                        .map(Duration::ofSeconds)
                                        .map(Durations::describe)
                                        .orElse(NONE),
                                table.targetLag())));
    }

    void print() {
        parts().forEach(this::print);
        for (FeedStatus feed : status.feeds()) {
            summary(feed).forEach(out::println);
            print(loads(feed));
        }
        out.println(deploy());
        out.println();
        status.problems().forEach(this::problem);
        out.println(verdict());
    }

    /** The same as a page, where the verdict comes first. */
    Document document(Lineage lineage) {
        Document page = new Document()
                .title(verdict())
                .paragraph("Checked at " + status.checkedAt().truncatedTo(ChronoUnit.SECONDS) + ".", deploy());
        status.problems()
                .forEach(problem -> page.paragraph(
                        new Document.Strong(problem.subject() + ": " + problem.id()),
                        oneLine(problem.cause()),
                        "Next: " + problem.remedy()));
        Set<String> failing = status.problems().stream().map(Problem::subject).collect(Collectors.toSet());
        Set<String> seen = parts().stream()
                .flatMap(part -> part.rows().stream())
                .map(row -> row.get(0).toString().strip())
                .collect(Collectors.toSet());
        page.diagram(
                "Lineage",
                lineage.picture(id -> failing.contains(id.toString())
                        ? Picture.Mark.FAILING
                        : seen.contains(id.toString()) ? Picture.Mark.HEALTHY : Picture.Mark.NONE));
        parts().stream()
                .filter(part -> !part.rows().isEmpty())
                .forEach(part -> page.section(part.title()).table(part.columns(), part.rows()));
        for (FeedStatus feed : status.feeds()) {
            Part loads = loads(feed);
            page.section(loads.title()).paragraph(summary(feed).toArray());
            if (!loads.rows().isEmpty()) {
                page.table(loads.columns(), loads.rows());
            }
        }
        return page;
    }

    private String deploy() {
        return "deploy: " + status.deploy().state()
                + status.deploy()
                        .lockHolder()
                        .map(holder -> ", locked by %s %s"
                                .formatted(oneLine(holder), ago(status.deploy().lockedSince())))
                        .orElse("");
    }

    private String verdict() {
        return status.environment()
                + (status.healthy()
                        ? " is healthy."
                        : " has " + Text.count(status.problems().size(), "problem") + ".");
    }

    private List<String> summary(FeedStatus feed) {
        String rejects = feed.rejects().stream()
                .map(count -> count.rows() + " " + oneLine(count.reason()))
                .collect(joining(", "));
        List<String> lines = new ArrayList<>();
        lines.add("feed %s: %s; %s"
                .formatted(
                        feed.name(),
                        feed.lastArrival().isEmpty() ? "no file yet" : "last arrival " + ago(feed.lastArrival()),
                        rejects.isEmpty() ? "no rejects" : "rejects: " + rejects));
        UnreadColumns.sentences(feed.unreadColumns()).forEach(sentence -> lines.add("  " + sentence));
        return lines;
    }

    private Part loads(FeedStatus feed) {
        return Part.of(
                "Feed " + feed.name(),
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

    private void print(Part part) {
        if (!part.rows().isEmpty()) {
            Format.TABLE.print(out, part.columns(), part.rows());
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
