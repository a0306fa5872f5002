package dev.firn.review.rehearsal;

import dev.firn.failure.Failure;
import dev.firn.intake.RefusedFileException;
import dev.firn.pipeline.FeedLedgers;
import dev.firn.pipeline.RunReport;
import dev.firn.pipeline.Verification.CheckResult;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.review.base.Base;
import dev.firn.review.base.Throwaway;
import dev.firn.review.model.Checkout;
import dev.firn.review.rehearsal.MadeUpTrial.Played;
import dev.firn.sql.Name;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The base, built and given its rows. It depends on no work tree, so any number of upgrades can start from it. */
public final class Baseline {
    /** A time before anything that its clock wrote. */
    final Instant start;

    final Deliveries deliveries;
    final Backlog backlog;
    final Arrangement arrangement;
    final boolean isStrict;

    /** Whether rows are made up: when asked to be strict, and when there are no files. */
    final boolean makesUpRows;

    /** The tables that made-up rows go into. */
    final List<InputTable> inputs;

    /** What went wrong in the base itself. */
    final Set<String> notes = new LinkedHashSet<>();

    private final Environment environment;
    private final Checkout checkout;
    private final Throwaway scratch;
    private final Path inFlight;
    private final Set<String> feeds;
    private final boolean isOlder;
    private final Map<Path, Map<String, Long>> offences = new HashMap<>();
    private final Map<MadeUpTrial, BaseOutcome> outcomes = new HashMap<>();

    /**
     * What the base makes of all the rows if it is never upgraded.
     *
     * @param folder its closed warehouse
     * @param failing the tasks and dynamic tables that failed
     */
    record BaseOutcome(
            Path folder,
            Contents contents,
            UnloadedFiles files,
            Played played,
            Set<Name> failing,
            List<String> notes) {}

    public Baseline(Base base, String environmentName, Deliveries files, boolean isStrict, Throwaway scratch) {
        Project project = base.project()
                .orElseThrow(() -> Failure.badInput(
                        "no-base",
                        "the base has no environment %s, so there is no upgrade to rehearse."
                                .formatted(environmentName),
                        "Name a later commit with --base."));
        this.isStrict = isStrict;
        this.scratch = scratch;
        environment = project.environment(environmentName);
        checkout = base.change().base();
        makesUpRows = isStrict || files.all().isEmpty();
        inFlight = scratch.folder("base");
        try (Sandbox sandbox = new Sandbox(environment, inFlight)) {
            start = sandbox.warehouse().now().truncatedTo(ChronoUnit.SECONDS);
            deploy(sandbox);
            arrangement = Arrangement.of(sandbox, environment);
            isOlder = !sandbox.feeds().isEmpty() && FeedLedgers.areOlder(sandbox.warehouse());
            if (isOlder) {
                notes.add(
                        "An upgrade of loaded files: the base has an earlier release's schema, so all were loaded after the deploy.");
            }
            feeds = isOlder ? Set.of() : sandbox.feeds();
            deliveries = files.limitedTo(feeds);
            sandbox.load(deliveries.merged());
            inputs = makesUpRows ? InputTable.of(sandbox.warehouse(), checkout) : List.of();
            sandbox.deliver(inputs, input -> MadeUpRecords.existing(input, ComparedLiterals.in(checkout)));
            sandbox.run().forEach(step -> notes.add(failsAlready(step.name())));
            sandbox.load(deliveries.waiting());
            sandbox.deliver(inputs, input -> MadeUpRecords.waiting(input, ComparedLiterals.in(checkout)));
            backlog = Backlog.of(sandbox.warehouse());
        }
    }

    /** A closed warehouse of the base, with rows waiting in its streams. */
    Path copy(Throwaway into) {
        return into.copyOf(inFlight, "after");
    }

    synchronized BaseOutcome outcome(MadeUpTrial trial) {
        return outcomes.computeIfAbsent(trial, this::play);
    }

    private BaseOutcome play(MadeUpTrial trial) {
        Path folder = scratch.copyOf(inFlight, "before");
        List<String> own = new ArrayList<>();
        try (Sandbox sandbox = new Sandbox(environment, folder)) {
            try {
                sandbox.load(deliveries.later().stream()
                        .filter(sample -> feeds.contains(sample.feed()))
                        .toList());
            } catch (RefusedFileException refused) {
                own.add("The base refuses a file, so its side of the diff lacks those rows: " + refused.getMessage());
            }
            Played played = makesUpRows ? trial.play(sandbox.warehouse(), inputs) : Played.NOTHING;
            Map<Name, RunReport.Step> failing = new LinkedHashMap<>();
            played.failures().forEach(step -> failing.put(step.name(), step));
            sandbox.run().forEach(step -> failing.put(step.name(), step));
            failing.keySet().forEach(name -> own.add(failsAlready(name)));
            played.refused()
                    .forEach((table, error) ->
                            own.add("%s takes no made-up rows: %s".formatted(table.display(), error)));
            return new BaseOutcome(
                    folder,
                    Contents.read(sandbox, checkout, start, scratch.folder("rows")),
                    UnloadedFiles.read(sandbox.warehouse(), checkout, start, scratch.folder("files")),
                    played,
                    failing.keySet(),
                    own);
        }
    }

    /** By name, how many offences each check that fails on an outcome finds. */
    synchronized Map<String, Long> offences(BaseOutcome outcome) {
        return isOlder
                ? Map.of()
                : offences.computeIfAbsent(outcome.folder, folder -> {
                    try (Sandbox sandbox = reopen(outcome, scratch)) {
                        return sandbox.verify().failures().stream()
                                .collect(Collectors.toMap(CheckResult::name, CheckResult::offences));
                    }
                });
    }

    /** A copy of an outcome's warehouse, to ask further questions of. */
    Sandbox reopen(BaseOutcome outcome, Throwaway into) {
        return new Sandbox(environment, into.copyOf(outcome.folder, "again"));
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
                                    + Faults.withoutAdvice(e))
                    .causedBy(e);
        }
    }

    private static String failsAlready(Name name) {
        return "%s already fails in the base, whose side of the diff is incomplete.".formatted(name.display());
    }
}
