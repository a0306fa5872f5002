package dev.firn.review.rehearsal;

import dev.firn.failure.Failure;
import dev.firn.intake.RefusedFileException;
import dev.firn.pipeline.Feed;
import dev.firn.pipeline.RunReport;
import dev.firn.project.Project;
import dev.firn.review.base.Base;
import dev.firn.review.base.Throwaway;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The base, built and given its files. It depends on no work tree, so any number of upgrades can start from it.
 *
 * @param inFlight the folder of a closed warehouse with rows waiting in its streams
 * @param start a time before anything that its clock wrote
 * @param outcome what the base makes of all the files if it is never upgraded
 * @param notes what went wrong in the base itself
 */
public record Baseline(
        Path inFlight, Instant start, Deliveries deliveries, Backlog backlog, Contents outcome, List<String> notes) {
    public static Baseline build(Base base, String environment, Deliveries files, Throwaway scratch) {
        Project project = base.project()
                .orElseThrow(() -> Failure.badInput(
                        "no-base",
                        "the base has no env/%s.toml, so there is no upgrade to rehearse.".formatted(environment),
                        "Name a later commit with --base."));
        Path inFlight = scratch.folder("base");
        Set<String> notes = new LinkedHashSet<>();
        Instant start;
        Set<String> feeds;
        Deliveries deliveries;
        Backlog backlog;
        try (Sandbox sandbox = new Sandbox(project, environment, inFlight)) {
            start = sandbox.warehouse().now().truncatedTo(ChronoUnit.SECONDS);
            deploy(sandbox);
            feeds = Feed.all(sandbox.warehouse()).stream().map(Feed::name).collect(Collectors.toSet());
            deliveries = files.limitedTo(feeds);
            sandbox.load(deliveries.merged());
            note(sandbox.run(), notes);
            sandbox.load(deliveries.waiting());
            backlog = Backlog.of(sandbox.warehouse());
        }
        try (Sandbox sandbox = new Sandbox(project, environment, scratch.copyOf(inFlight, "before"))) {
            try {
                sandbox.load(deliveries.later().stream()
                        .filter(sample -> feeds.contains(sample.feed()))
                        .toList());
            } catch (RefusedFileException refused) {
                notes.add("The base refuses a file, so its side of the diff lacks those rows: " + refused.getMessage());
            }
            note(sandbox.run(), notes);
            return new Baseline(
                    inFlight,
                    start,
                    deliveries,
                    backlog,
                    Contents.read(sandbox, base.change().base(), start),
                    List.copyOf(notes));
        }
    }

    private static void deploy(Sandbox sandbox) {
        try {
            sandbox.deploy();
        } catch (Failure e) {
            if (e.kind() != Failure.Kind.UNFINISHED) {
                throw e;
            }
            throw Failure.badInput(
                            "no-base",
                            "the base itself cannot be deployed, so there is no upgrade to rehearse.",
                            "Name the last commit that deployed with --base. Its deploy said:\n"
                                    + Rehearsal.withoutAdvice(e))
                    .causedBy(e);
        }
    }

    private static void note(List<RunReport.Step> failures, Set<String> notes) {
        failures.forEach(step -> notes.add("%s already fails in the base, whose side of the diff is incomplete."
                .formatted(step.name().display())));
    }
}
