package dev.firn.review.rehearsal;

import dev.firn.pipeline.Correction;
import dev.firn.pipeline.RunReport;
import dev.firn.pipeline.Verification;
import dev.firn.pipeline.Verifier;
import dev.firn.project.Environment;
import dev.firn.review.base.Base;
import dev.firn.review.base.Throwaway;
import dev.firn.review.graph.Lineage;
import dev.firn.review.model.Change;
import dev.firn.review.plan.Planner;
import dev.firn.review.rehearsal.Baseline.BaseOutcome;
import dev.firn.review.rehearsal.Contents.Unloaded;
import dev.firn.review.rehearsal.MadeUpTrial.Played;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.sql.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Deploys the work tree on top of a {@link Baseline}, runs and verifies it, and compares. */
public final class Rehearsal {
    private final Environment environment;
    private final Base base;
    private final Change change;
    private final Baseline baseline;
    private final EmptyBuild empty;
    private final Throwaway scratch;
    private final Consumer<String> progress;
    private final Faults faults;
    private final Expectations expectations;
    private final List<Difference> differences = new ArrayList<>();
    private final List<String> done = new ArrayList<>();
    private final List<String> notChecked = new ArrayList<>();
    private MadeUpTrial trial = MadeUpTrial.NONE;
    private Optional<Correction> reprocessed = Optional.empty();
    private Optional<List<TableDiff>> diff = Optional.empty();
    private boolean builtFromEmpty;
    private boolean stopsAtUndeclared = true;

    private Rehearsal(
            Environment environment,
            Base base,
            Baseline baseline,
            EmptyBuild empty,
            Throwaway scratch,
            Consumer<String> progress) {
        this.environment = environment;
        this.base = base;
        this.baseline = baseline;
        this.empty = empty;
        this.scratch = scratch;
        this.progress = progress;
        change = base.change();
        faults = new Faults(change);
        expectations = new Expectations(change, environment, base.project().orElseThrow());
    }

    /** The environment is the work tree's. Whatever account it names, only the local engine is used. */
    public static RehearsalReport run(
            Environment environment,
            Base base,
            Baseline baseline,
            EmptyBuild empty,
            Throwaway scratch,
            Consumer<String> progress) {
        return new Rehearsal(environment, base, baseline, empty, scratch, progress).run();
    }

    /** The same, but it goes on past a difference that is not declared, and so finds them all. */
    static RehearsalReport survey(
            Environment environment,
            Base base,
            Baseline baseline,
            EmptyBuild empty,
            Throwaway scratch,
            Consumer<String> progress) {
        Rehearsal rehearsal = new Rehearsal(environment, base, baseline, empty, scratch, progress);
        rehearsal.stopsAtUndeclared = false;
        return rehearsal.run();
    }

    private RehearsalReport run() {
        done.add("Built the base, merged %s, and left %s waiting in its streams, with the tasks started."
                .formatted(
                        Names.count(baseline.deliveries.merged().size(), "file"),
                        Names.count(baseline.backlog.total(), "row")));
        try (Sandbox upgraded = new Sandbox(environment, baseline.copy(scratch))) {
            progress.accept("Deploying the work tree on top");
            if (faults.attempt("deploy", "", upgraded::deploy)) {
                done.add("Deployed %s on top."
                        .formatted(Names.count(change.pending().size(), "migration")));
                baseline.backlog
                        .lostIn(Backlog.of(upgraded.warehouse()), change.upgrade())
                        .forEach(loss -> faults.add("lost rows", loss));
                differences.addAll(baseline.backlog.retiredBy(change.upgrade()));
                faults.attempt("run", "", () -> exercise(upgraded));
            }
        }
        List<Unchecked> statements = Unchecked.in(change);
        if (baseline.isStrict) {
            // Until the end has been reached, a declaration may be for a difference that is still to be found.
            List<RehearsalReport.Fault> undeclared = expectations.undeclared(differences);
            (builtFromEmpty && faults.isEmpty() ? expectations.unneeded() : List.<RehearsalReport.Fault>of())
                    .forEach(faults::add);
            undeclared.forEach(faults::add);
            statements.stream()
                    .filter(Unchecked::isOpen)
                    .forEach(statement -> faults.add(
                            "unchecked",
                            statement.description()
                                    + "\nTo take it on trust, put above it: -- firn:allow unchecked <reason>"));
        }
        return new RehearsalReport(
                base.description(),
                faults.all(),
                List.copyOf(done),
                reprocessed.filter(correction ->
                        faults.all().stream().allMatch(fault -> fault.stage().equals("undeclared"))),
                diff,
                differences.stream()
                        .map(each ->
                                new RehearsalReport.Noted(each.names().get(0), each.what(), expectations.reason(each)))
                        .toList(),
                notChecked(statements),
                Lineage.ofPipeline(change.head()).ofChange(Planner.changedObjects(base)));
    }

    private void exercise(Sandbox upgraded) {
        List<InputTable> inputs = baseline.makesUpRows ? InputTable.of(upgraded.warehouse(), change.head()) : List.of();
        trial = baseline.makesUpRows
                ? MadeUpTrial.of(baseline.inputs, inputs, ComparedLiterals.in(change.base(), change.head()))
                : MadeUpTrial.NONE;
        try (BackgroundTask<BaseOutcome> notUpgraded =
                new BackgroundTask<>("firn-base", () -> baseline.outcome(trial))) {
            exercise(upgraded, inputs, notUpgraded);
        }
    }

    private void exercise(Sandbox upgraded, List<InputTable> inputs, BackgroundTask<BaseOutcome> notUpgraded) {
        Arrangement arrangement = Arrangement.of(upgraded, environment);
        differences.addAll(arrangement.differencesFrom(baseline.arrangement));
        CheckProbe checks = new CheckProbe(change);
        differences.addAll(checks.removed());

        progress.accept("Running and verifying");
        faults.attempt("load", "", () -> upgraded.load(baseline.deliveries.later()));
        Played played = Played.NOTHING;
        if (baseline.makesUpRows) {
            played = trial.play(upgraded.warehouse(), inputs);
            done.add("Made up %s for %s, and let the schedules take them by the clock."
                    .formatted(
                            Names.count(trial.count(), "row"),
                            Names.count(trial.rows().size(), "table")));
        }
        List<RunReport.Step> failures = new ArrayList<>(played.failures());
        failures.addAll(upgraded.run());
        BaseOutcome before = notUpgraded.result();
        notChecked.addAll(before.notes());
        if (baseline.makesUpRows) {
            differences.addAll(new ClockFindings(change, before.played(), played).find(notChecked));
        }
        if (!faults.ofSteps(newAmong(failures, before), "")) {
            return;
        }
        boolean needsReprocess = verify(upgraded, before);
        compare(upgraded, before);
        if (baseline.isStrict && isClean()) {
            probe(checks, upgraded, before);
            tryWidest(upgraded, inputs, before);
        }
        if (isClean()) {
            progress.accept("Building the work tree from empty");
            fromEmpty(arrangement, needsReprocess, before);
        }
    }

    private boolean isClean() {
        return faults.isEmpty()
                && (!baseline.isStrict
                        || !stopsAtUndeclared
                        || expectations.undeclared(differences).isEmpty());
    }

    /** Made-up rows may be more than the base can take, which is not the change's fault. */
    private List<RunReport.Step> newAmong(List<RunReport.Step> failures, BaseOutcome before) {
        return failures.stream()
                .filter(step -> !baseline.makesUpRows || !before.failing().contains(step.name()))
                .toList();
    }

    private List<Verification.CheckResult> newAmong(Verification checks, BaseOutcome before) {
        if (checks.passed() || !baseline.makesUpRows) {
            return checks.failures();
        }
        Map<String, Long> already = baseline.offences(before);
        already.keySet()
                .forEach(name -> notChecked.add("What %s finds in the base too, given made-up rows.".formatted(name)));
        return checks.failures().stream()
                .filter(check -> check.offences() > already.getOrDefault(check.name(), -1L))
                .toList();
    }

    /** Returns whether the rows from before the deploy had to be reprocessed. */
    private boolean verify(Sandbox upgraded, BaseOutcome before) {
        Verification checks = upgraded.verify();
        done.add("Loaded %s, ran the tasks and %s."
                .formatted(
                        Names.count(baseline.deliveries.later().size(), "more file"),
                        Names.count(checks.checks().size(), "check")));
        List<Verification.CheckResult> failures = newAmong(checks, before);
        // Reprocessing would also bring back lost rows, and so hide their loss.
        boolean needsReprocess = !failures.isEmpty()
                && checks.needsReprocess()
                && faults.isEmpty()
                && failures.stream().noneMatch(check -> check.name().equals(Verifier.LOST_FILES));
        if (needsReprocess) {
            progress.accept("Reprocessing");
            reprocessed = Optional.of(upgraded.reprocess());
            failures = faults.ofSteps(newAmong(upgraded.run(), before), "")
                    ? newAmong(upgraded.verify(), before)
                    : failures;
        }
        faults.ofChecks(failures, "");
        return needsReprocess;
    }

    private void compare(Sandbox upgraded, BaseOutcome outcome) {
        Contents before = outcome.contents();
        Contents after = Contents.read(upgraded, change.head(), baseline.start, scratch.folder("rows"));
        before.unreadable()
                .keySet()
                .forEach(name ->
                        notChecked.add("The rows of %s, which cannot be read in the base.".formatted(name.display())));
        after.unreadable().forEach((name, error) -> {
            if (!baseline.makesUpRows || !before.unreadable().containsKey(name)) {
                faults.add(
                        "run", "%s cannot be read: %s\n%s".formatted(name.display(), error, faults.whereToLook(name)));
            }
        });
        Set<Name> names = new TreeSet<>(before.tables().keySet());
        names.addAll(after.tables().keySet());
        names.removeAll(after.unreadable().keySet());
        names.removeAll(before.unreadable().keySet());
        try (DataDiff data = new DataDiff(scratch.folder("spill"))) {
            diff = Optional.of(names.stream()
                    .map(name -> data.between(
                            name,
                            before.tables().getOrDefault(name, Unloaded.ABSENT),
                            after.tables().getOrDefault(name, Unloaded.ABSENT),
                            change.head()
                                    .objects()
                                    .find(Id.relation(name))
                                    .map(DatabaseObject::primaryKey)
                                    .orElse(List.of())))
                    .toList());
        }
        diff.orElseThrow().forEach(table -> table.difference().ifPresent(differences::add));
        differences.addAll(
                UnloadedFiles.read(upgraded.warehouse(), change.head(), baseline.start, scratch.folder("files"))
                        .differencesFrom(outcome.files()));
    }

    private void probe(CheckProbe checks, Sandbox upgraded, BaseOutcome before) {
        List<DatabaseObject> edited = checks.edited();
        if (!edited.isEmpty()) {
            progress.accept("Trying the edited checks on damaged tables");
            try (Sandbox old = baseline.reopen(before, scratch)) {
                edited.forEach(check -> checks.weakening(check, old.warehouse(), upgraded.warehouse(), notChecked)
                        .ifPresent(differences::add));
            }
            done.add("Tried %s on damaged tables.".formatted(Names.count(edited.size(), "edited check")));
        }
    }

    private void tryWidest(Sandbox upgraded, List<InputTable> inputs, BaseOutcome before) {
        trial.deliverWidest(upgraded.warehouse(), inputs);
        List<RunReport.Step> failures = upgraded.run();
        if (!failures.isEmpty()) {
            try (Sandbox old = baseline.reopen(before, scratch)) {
                trial.deliverWidest(old.warehouse(), baseline.inputs);
                Set<Name> already = old.run().stream().map(RunReport.Step::name).collect(Collectors.toSet());
                faults.ofSteps(
                        failures.stream()
                                .filter(step -> !already.contains(step.name()))
                                .toList(),
                        " on the widest values");
            }
        }
    }

    private void fromEmpty(Arrangement upgraded, boolean withRows, BaseOutcome before) {
        builtFromEmpty = true;
        if (!faults.attempt("deploy", "On an empty database: ", empty::finish)) {
            return;
        }
        try (Sandbox fresh = empty.open()) {
            Arrangement built = Arrangement.of(fresh, environment);
            upgraded.definitionsApartFrom(built).forEach(difference -> faults.add("schema", difference));
            differences.addAll(built.grantsApartFrom(upgraded));
            done.add("Compared the upgraded schema with one built from empty.");
            // A rebuild also papers over a broken merge. Only a changed rule passes with no rows from before it.
            if (withRows && faults.ofSteps(newAmong(replay(fresh), before), "")) {
                faults.ofChecks(
                        newAmong(fresh.verify(), before),
                        " It fails on a new database too, so reprocessing is no cure.");
            }
        }
    }

    private List<RunReport.Step> replay(Sandbox fresh) {
        List<InputTable> inputs = baseline.makesUpRows ? InputTable.of(fresh.warehouse(), change.head()) : List.of();
        fresh.deliver(inputs, input -> MadeUpRecords.existing(input, ComparedLiterals.in(change.base())));
        List<RunReport.Step> failures = new ArrayList<>();
        Deliveries files = baseline.deliveries;
        for (var batch : List.of(files.merged(), files.waiting(), files.later())) {
            fresh.load(batch);
            failures.addAll(fresh.run());
        }
        if (baseline.makesUpRows) {
            failures.addAll(trial.play(fresh.warehouse(), inputs).failures());
            failures.addAll(fresh.run());
        }
        return failures;
    }

    private List<String> notChecked(List<Unchecked> statements) {
        List<String> items = new ArrayList<>(baseline.notes);
        items.addAll(baseline.deliveries.notes());
        items.addAll(notChecked);
        if (!builtFromEmpty) {
            items.add("The schema against one built from empty: that comes once the failures above are mended.");
        }
        if (!baseline.makesUpRows && baseline.deliveries.merged().isEmpty()) {
            items.add("An upgrade of tables that already have rows: that takes two files of one feed.");
        }
        if (!baseline.makesUpRows && baseline.deliveries.later().isEmpty()) {
            items.add("Loading after the deploy: that takes three files of one feed.");
        }
        if (!baseline.isStrict) {
            items.add(
                    "Whether the differences are meant, and whether edited checks still notice damage: that takes --strict.");
        }
        statements.forEach(statement -> items.add(statement.description()));
        items.addAll(base.caveats());
        items.add("Snowflake itself: this ran on the local engine.");
        return items.stream().distinct().toList();
    }
}
