package dev.firn.review.rehearsal;

import dev.firn.pipeline.Samples.Sample;
import dev.firn.review.base.Base;
import dev.firn.review.base.BaseCache;
import dev.firn.review.base.Throwaway;
import dev.firn.schema.Id;
import dev.firn.schema.diff.SchemaDiff;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The base, built and given its rows. Any number of upgrades can start from it. */
public final class Baseline {
    final boolean isStrict;

    /** Whether rows are made up: when asked to be strict, and when there are no files. */
    final boolean makesUpRows;

    final BaseBuild build;

    private final Deliveries files;
    private final Throwaway scratch;
    private final Path inFlight;
    private final Object surveying = new Object();
    private final Map<MadeUpTrial, BaseOutcome> outcomes = new HashMap<>();
    private @Nullable BaseState survey;
    private @Nullable Baseline withFilesAlone;
    private @Nullable Set<Id> changedByRunning;

    /**
     * What the base holds just before the deploy.
     *
     * @param inputs the tables that made-up rows go into
     */
    record BaseState(
            Arrangement arrangement,
            Set<String> feeds,
            Deliveries deliveries,
            List<InputTable> inputs,
            Backlog backlog) {}

    public Baseline(
            Base base, String environmentName, Deliveries files, boolean isStrict, BaseCache cache, Throwaway scratch) {
        this(new BaseBuild(base, environmentName, cache, scratch), files, isStrict, scratch);
    }

    private Baseline(BaseBuild build, Deliveries files, boolean isStrict, Throwaway scratch) {
        this.build = build;
        this.files = files;
        this.isStrict = isStrict;
        this.scratch = scratch;
        makesUpRows = isStrict || files.all().isEmpty();
        inFlight = build.extended(
                build.deployed,
                files.contentOf(files.merged())
                        .map(merged ->
                                List.of(merged, files.contentOf(files.waiting()).orElseThrow(), makesUpRows)),
                (sandbox, own) -> fill(sandbox));
    }

    /** It is read when first asked for, which an upgrade need not wait for. */
    BaseState survey() {
        synchronized (surveying) {
            if (survey == null) {
                try (Sandbox sandbox = new Sandbox(build.environment, copy(scratch))) {
                    Set<String> feeds = feeds(sandbox);
                    survey = new BaseState(
                            Arrangement.of(sandbox, build.environment),
                            feeds,
                            files.limitedTo(feeds),
                            inputs(sandbox),
                            Backlog.of(sandbox.warehouse()));
                }
            }
            return survey;
        }
    }

    /** What fails here fails again with the later rows, and is noted then. */
    private void fill(Sandbox sandbox) {
        Deliveries known = files.limitedTo(feeds(sandbox));
        List<InputTable> tables = inputs(sandbox);
        ComparedLiterals literals = ComparedLiterals.in(build.checkout);
        sandbox.load(known.merged());
        sandbox.deliver(tables, input -> MadeUpRecords.existing(input, literals));
        sandbox.run();
        sandbox.load(known.waiting());
        sandbox.deliver(tables, input -> MadeUpRecords.waiting(input, literals));
    }

    /** Those that this program can load into. */
    private Set<String> feeds(Sandbox sandbox) {
        return build.hasOlderSchema() ? Set.of() : sandbox.feeds();
    }

    private List<InputTable> inputs(Sandbox sandbox) {
        return makesUpRows ? InputTable.of(sandbox.warehouse(), build.checkout, build.assumed) : List.of();
    }

    /** The same base with the files and no made-up row. */
    synchronized Baseline withFilesAlone() {
        if (withFilesAlone == null) {
            withFilesAlone = new Baseline(build, files, false, scratch);
        }
        return withFilesAlone;
    }

    /** What its tasks have created, replaced or altered, and a new database therefore has otherwise. */
    synchronized Set<Id> changedByRunning() {
        if (changedByRunning == null) {
            try (Sandbox deployed = new Sandbox(build.environment, build.copy())) {
                changedByRunning =
                        SchemaDiff.between(
                                        Arrangement.of(deployed, build.environment)
                                                .schema(),
                                        survey().arrangement().schema())
                                .stream()
                                .map(change -> change.object().id())
                                .collect(Collectors.toSet());
            }
        }
        return changedByRunning;
    }

    /** What a rehearsal from this base cannot show. */
    List<String> limits() {
        Deliveries deliveries = survey().deliveries();
        List<String> items = new ArrayList<>(deliveries.notes());
        if (build.hasOlderSchema()) {
            items.add(
                    "An upgrade of loaded files: the base has an earlier release's schema, so they were loaded last, and are not in the diff.");
        }
        if (!makesUpRows && deliveries.merged().isEmpty()) {
            items.add("An upgrade of tables that already have rows: that takes two files of one feed.");
        }
        if (!makesUpRows && deliveries.later().isEmpty()) {
            items.add("Loading after the deploy: that takes three files of one feed.");
        }
        if (!isStrict) {
            items.add(
                    "Whether the differences are meant, and whether edited checks still notice damage: --no-strict leaves that out.");
        }
        return items;
    }

    /** A closed warehouse of the base, with rows waiting in its streams. */
    Path copy(Throwaway into) {
        return into.copyOf(inFlight, "after");
    }

    synchronized BaseOutcome outcome(MadeUpTrial trial) {
        return outcomes.computeIfAbsent(trial, unseen -> play(trial, true));
    }

    /** The rows of another run of the same, which show what differs from one run to the next. */
    Contents replay(MadeUpTrial trial) {
        return play(trial, false).contents();
    }

    private BaseOutcome play(MadeUpTrial trial, boolean mayBeKept) {
        List<Sample> later = survey().deliveries().later().stream()
                .filter(sample -> survey().feeds().contains(sample.feed()))
                .toList();
        return BaseOutcome.read(build.extended(
                inFlight,
                mayBeKept
                        ? files.contentOf(later).map(content -> List.of(content, trial.toString()))
                        : Optional.empty(),
                (sandbox, own) -> BaseOutcome.of(sandbox, own, this, later, trial, scratch)
                        .write()));
    }

    /** A copy of an outcome's warehouse, to ask further questions of. */
    Sandbox reopen(BaseOutcome outcome, Throwaway into) {
        return new Sandbox(build.environment, into.copyOf(outcome.folder(), "again"));
    }
}
