package dev.firn.review.rehearsal;

import dev.firn.pipeline.Correction;
import dev.firn.pipeline.RunReport;
import dev.firn.pipeline.Verification;
import dev.firn.pipeline.Verification.CheckResult;
import dev.firn.pipeline.Verifier;
import dev.firn.project.Environment;
import dev.firn.review.base.Base;
import dev.firn.review.base.OtherChange;
import dev.firn.review.base.Throwaway;
import dev.firn.review.graph.Lineage;
import dev.firn.review.model.Change;
import dev.firn.review.plan.Planner;
import dev.firn.review.rehearsal.Baseline.BaseState;
import dev.firn.review.rehearsal.MadeUpTrial.Played;
import dev.firn.review.rehearsal.RehearsalReport.Fault;
import dev.firn.review.rehearsal.RehearsalReport.Noted;
import dev.firn.review.setaside.AssumedObjects;
import dev.firn.review.setaside.PartialDeploy;
import dev.firn.review.setaside.StandIns;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.sql.Name;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Deploys the work tree on top of a {@link Baseline}, runs and verifies it, and compares. */
public final class Rehearsal {
    private final Environment environment;
    private final Base base;
    private final Change change;
    private final Baseline baseline;
    private final Throwaway scratch;
    private final Consumer<String> progress;
    private final Faults faults;
    private final SetAside setAside;
    private final Expectations expectations;
    private final FailureJudge judge;
    private final AssumedObjects assumed;
    private final NewNames renames;
    private final Map<Id, Set<String>> edited;
    private final Observations observed;

    private MadeUpTrial trial = MadeUpTrial.NONE;
    private Optional<Correction> reprocessed = Optional.empty();
    private Optional<List<TableDiff>> diff = Optional.empty();
    private Optional<Rehearsal> onFilesAlone = Optional.empty();
    private boolean builtFromEmpty;

    private Rehearsal(
            Environment environment, Base base, Baseline baseline, Throwaway scratch, Consumer<String> progress) {
        this.environment = base.change().head().located(environment);
        this.base = base;
        this.baseline = baseline;
        this.scratch = scratch;
        this.progress = progress;
        change = base.change();
        faults = new Faults(change, environment.fileName());
        observed = new Observations(faults);
        assumed = AssumedObjects.of(change, environment.historyTable());
        setAside = new SetAside(change, baseline.build, assumed, faults);
        expectations = new Expectations(change, environment, base.project().orElseThrow());
        renames = NewNames.in(change);
        edited = Planner.changedObjects(base);
        judge = new FailureJudge(change, edited.keySet(), baseline, setAside, this::holdsOnFiles);
    }

    /** The environment is the work tree's. Whatever account it names, only the local engine is used. */
    public static RehearsalReport run(
            Environment environment,
            Base base,
            Baseline baseline,
            EmptyBuild empty,
            Throwaway scratch,
            Consumer<String> progress) {
        Rehearsal rehearsal = new Rehearsal(environment, base, baseline, scratch, progress);
        rehearsal.upgrade(Optional.of(empty));
        return rehearsal.report();
    }

    private void upgrade(Optional<EmptyBuild> empty) {
        faults.attempt("deploy", () -> {
            try (BackgroundTask<BaseState> surveyed = new BackgroundTask<>("firn-base", baseline::survey);
                    Sandbox upgraded = new Sandbox(environment, baseline.copy(scratch))) {
                progress.accept("Deploying the work tree on top");
                PartialDeploy deploy = PartialDeploy.run(
                        upgraded.environment(),
                        change.head(),
                        change.pending(),
                        change.upgrade(),
                        StandIns.forUpgrade(assumed));
                Backlog backlog = surveyed.result().backlog();
                observed.done()
                        .add("Built the base, merged %s, and left %s waiting in its streams, with the tasks started."
                                .formatted(
                                        Names.count(
                                                surveyed.result()
                                                        .deliveries()
                                                        .merged()
                                                        .size(),
                                                "file"),
                                        Names.count(backlog.total(), "row")));
                if (setAside.ofUpgrade(deploy, upgraded.environment())) {
                    observed.done()
                            .add("Deployed %s on top."
                                    .formatted(Names.count(change.pending().size(), "migration")));
                    backlog.lostIn(Backlog.of(upgraded.warehouse()), change.upgrade())
                            .forEach(loss -> faults.add("lost rows", loss));
                    observed.differences().addAll(backlog.retiredBy(change.upgrade()));
                    faults.attempt("run", () -> exercise(upgraded, empty));
                }
            }
        });
    }

    private void exercise(Sandbox upgraded, Optional<EmptyBuild> empty) {
        List<InputTable> inputs = inputs(upgraded);
        if (baseline.makesUpRows) {
            trial = MadeUpTrial.of(
                    baseline.survey().inputs(), inputs, ComparedLiterals.in(change.base(), change.head()), renames);
        }
        try (BackgroundTask<BaseOutcome> notUpgraded =
                new BackgroundTask<>("firn-base", () -> baseline.outcome(trial))) {
            Arrangement arrangement = Arrangement.of(upgraded, environment);
            Visibility visibility =
                    new Visibility(baseline.survey().arrangement().schema(), arrangement.schema(), renames);
            observed.differences()
                    .addAll(arrangement.differencesFrom(baseline.survey().arrangement()));
            observed.differences().addAll(visibility.differences());
            observed.differences().addAll(FileReading.ofCopies(change));
            CheckProbe checks = new CheckProbe(change);
            observed.differences().addAll(checks.removed());

            progress.accept("Running and verifying");
            Instant since = upgraded.warehouse().now();
            if (!play(upgraded, inputs, notUpgraded)) {
                return;
            }
            BaseOutcome before = notUpgraded.result();
            boolean needsReprocess = verify(upgraded, before);
            Set<Name> started = new HashSet<>(before.ran());
            started.addAll(IdleTasks.ran(upgraded.warehouse(), since));
            faults.ofSteps(judge.newAmong(IdleTasks.run(upgraded, arrangement.schema(), started), before), "");
            diff = Optional.of(new DataStep(change, edited, renames, assumed, baseline, setAside, observed)
                    .compare(upgraded, before, trial, scratch));
            observed.differences()
                    .addAll(visibility.answers(
                            before.views(),
                            RoleViews.read(
                                    upgraded,
                                    arrangement.schema(),
                                    baseline.survey().arrangement().schema())));
            if (baseline.isStrict && faults.areAllUnchecked()) {
                probe(checks, upgraded, before);
            }
            // This program cannot load into such a base, so the files would all count as differences.
            if (baseline.build.hasOlderSchema()
                    && faults.attempt(
                            "load",
                            () -> upgraded.load(baseline.survey().deliveries().later()))
                    && faults.ofSteps(judge.newAmong(upgraded.run(), before), "")) {
                faults.ofChecks(judge.newAmong(upgraded.verify(), before), "");
            }
            if (baseline.isStrict && faults.areAllUnchecked()) {
                tryWidest(upgraded, inputs, before);
            }
            if (faults.areAllUnchecked()) {
                empty.ifPresent(build -> fromEmpty(build, arrangement, needsReprocess, before));
            }
        }
    }

    private List<InputTable> inputs(Sandbox sandbox) {
        return baseline.makesUpRows ? InputTable.of(sandbox.warehouse(), change.head(), assumed) : List.of();
    }

    /** Returns whether no task or refresh failed that the change must answer for. */
    private boolean play(Sandbox upgraded, List<InputTable> inputs, BackgroundTask<BaseOutcome> notUpgraded) {
        upgraded.signInOperator();
        if (!baseline.build.hasOlderSchema()) {
            faults.attempt(
                    "load", () -> upgraded.load(baseline.survey().deliveries().later()));
        }
        Played played = Played.NOTHING;
        if (baseline.makesUpRows) {
            played = trial.after(renames)
                    .play(upgraded.warehouse(), inputs, change.base().objects());
            observed.done()
                    .add("Made up %s for %s, and let the schedules take them by the clock."
                            .formatted(
                                    Names.count(trial.count(), "row"),
                                    Names.count(trial.rows().size(), "table")));
        }
        List<RunReport.Step> failures = new ArrayList<>(played.failures());
        failures.addAll(upgraded.run());
        BaseOutcome before = notUpgraded.result();
        observed.notChecked().addAll(before.notes());
        if (!faults.ofSteps(judge.newAmong(failures, before), "")) {
            return false;
        }
        if (baseline.makesUpRows) {
            observed.differences()
                    .addAll(new ClockFindings(change, before.played(), played)
                            .find(setAside::isSetAside, observed.notChecked()));
        }
        return true;
    }

    private boolean holdsOnFiles(String check) {
        return onFilesAlone().stream().noneMatch(other -> other.faults.concern(check) || other.diff.isEmpty());
    }

    /** The same upgrade without the made-up rows, if there are both those and files. It is run when first asked for. */
    private Optional<Rehearsal> onFilesAlone() {
        if (onFilesAlone.isEmpty()
                && baseline.makesUpRows
                && !baseline.build.hasOlderSchema()
                && !baseline.survey().deliveries().all().isEmpty()) {
            progress.accept("Rehearsing with the files alone");
            onFilesAlone =
                    Optional.of(new Rehearsal(environment, base, baseline.withFilesAlone(), scratch, step -> {}));
            onFilesAlone.get().upgrade(Optional.empty());
        }
        return onFilesAlone;
    }

    /** Returns whether the rows from before the deploy had to be reprocessed. */
    private boolean verify(Sandbox upgraded, BaseOutcome before) {
        Verification checks = upgraded.verify();
        observed.done()
                .add("Loaded %s, ran the tasks and %s."
                        .formatted(
                                Names.count(
                                        baseline.survey().deliveries().later().size(), "more file"),
                                Names.count(checks.checks().size(), "check")));
        List<CheckResult> failures = judge.newAmong(checks, before);
        // Reprocessing would also bring back lost rows, and so hide their loss.
        boolean needsReprocess = !failures.isEmpty()
                && checks.needsReprocess()
                && faults.areAllUnchecked()
                && failures.stream().noneMatch(check -> check.name().equals(Verifier.LOST_FILES));
        if (needsReprocess) {
            progress.accept("Reprocessing");
            reprocessed = Optional.of(upgraded.reprocess());
            failures = faults.ofSteps(judge.newAmong(upgraded.run(), before), "")
                    ? judge.newAmong(upgraded.verify(), before)
                    : failures;
        }
        faults.ofChecks(failures, "");
        return needsReprocess;
    }

    private void probe(CheckProbe checks, Sandbox upgraded, BaseOutcome before) {
        List<DatabaseObject> probed = checks.edited();
        if (!probed.isEmpty()) {
            progress.accept("Trying the edited checks on damaged tables");
            try (Sandbox old = baseline.reopen(before, scratch)) {
                probed.forEach(
                        check -> checks.weakening(check, old.warehouse(), upgraded.warehouse(), observed.notChecked())
                                .ifPresent(observed.differences()::add));
            }
            observed.done().add("Tried %s on damaged tables.".formatted(Names.count(probed.size(), "edited check")));
        }
    }

    private void tryWidest(Sandbox upgraded, List<InputTable> inputs, BaseOutcome before) {
        trial.after(renames).deliverWidest(upgraded.warehouse(), inputs);
        List<RunReport.Step> failures = judge.newAmong(upgraded.run(), before);
        if (!failures.isEmpty()) {
            try (Sandbox old = baseline.reopen(before, scratch)) {
                trial.deliverWidest(old.warehouse(), baseline.survey().inputs());
                Set<Name> already = old.run().stream().map(RunReport.Step::name).collect(Collectors.toSet());
                faults.ofSteps(
                        failures.stream()
                                .filter(step -> !already.contains(step.name()))
                                .toList(),
                        " on the widest values");
            }
        }
    }

    private void fromEmpty(EmptyBuild empty, Arrangement upgraded, boolean withRows, BaseOutcome before) {
        progress.accept("Building the work tree from empty");
        builtFromEmpty = true;
        if (!setAside.ofEmptyBuild(empty.finish())) {
            return;
        }
        NewDatabaseStep step = new NewDatabaseStep(environment, change, baseline, observed);
        step.compareSchemas(empty.arrangement(), upgraded, setAside);
        // A rebuild also papers over a broken merge. Only a changed rule passes with no rows from before it.
        if (withRows) {
            try (Sandbox fresh = new Sandbox(environment, empty.copy())) {
                if (faults.ofSteps(
                        judge.newAmong(step.replay(fresh, inputs(fresh), trial.after(renames)), before), "")) {
                    faults.ofChecks(
                            judge.newAmong(fresh.verify(), before),
                            " It fails on a new database too, so reprocessing is no cure.");
                }
            }
        }
    }

    private RehearsalReport report() {
        setAside.requireOf(edited);
        List<Unchecked> statements = Unchecked.in(change);
        for (OtherChange other : OtherChange.between(base, environment)) {
            if (other.kind() == OtherChange.Kind.TO_DECLARE) {
                observed.differences().add(Difference.of(other.name(), "setting", other.what()));
            } else if (other.kind() == OtherChange.Kind.UNCHECKED) {
                faults.add(
                        "unchecked",
                        new FileLine(other.path(), 1),
                        other.what() + "\nTo take it on trust, put in a comment there: firn:allow unchecked <reason>");
            }
        }
        observed.differences().addAll(judge.differences());
        List<Noted> noted = expectations.of(observed.differences());
        if (baseline.isStrict) {
            // Until the end has been reached, a declaration may be for a difference that is still to be found.
            (builtFromEmpty && faults.isEmpty() ? expectations.unneeded() : List.<Fault>of()).forEach(faults::add);
            faults.ofUndeclared(noted);
            faults.ofStatements(statements);
        }
        boolean totalsMoved = diff.stream().flatMap(List::stream).anyMatch(TableDiff::movesTotals);
        return new RehearsalReport(
                base.description(),
                faults.all(),
                List.copyOf(observed.done()),
                reprocessed.filter(correction ->
                        faults.all().stream().allMatch(fault -> fault.stage().equals("undeclared"))),
                diff.map(tables -> new DataChange(
                        tables,
                        baseline.makesUpRows
                                ? (totalsMoved ? onFilesAlone().flatMap(other -> other.diff) : Optional.empty())
                                : diff,
                        baseline.makesUpRows)),
                noted,
                setAside.setAsideList(),
                setAside.assumedList(),
                notChecked(statements),
                Lineage.ofPipeline(change.head()).ofChange(edited));
    }

    private List<String> notChecked(List<Unchecked> statements) {
        List<String> items = new ArrayList<>(observed.notChecked());
        items.addAll(judge.notes());
        if (!builtFromEmpty) {
            items.add("The schema against one built from empty: that comes once the failures above are mended.");
        }
        items.addAll(baseline.limits());
        if (!environment.onEngine().enforcesPrivileges()) {
            items.add(
                    "Whether the role that deploys to %s may do all this: no script in the project says what it holds."
                            .formatted(environment.name()));
        }
        statements.stream()
                .filter(statement -> !baseline.isStrict || !statement.isOpen())
                .forEach(statement -> items.add(statement.description()));
        items.addAll(base.caveats());
        items.add("Snowflake itself: this ran on the local engine.");
        return items.stream().distinct().toList();
    }
}
