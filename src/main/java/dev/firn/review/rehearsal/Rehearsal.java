package dev.firn.review.rehearsal;

import dev.firn.failure.Failure;
import dev.firn.pipeline.Correction;
import dev.firn.pipeline.RunReport;
import dev.firn.pipeline.Verification;
import dev.firn.pipeline.Verifier;
import dev.firn.project.Environment;
import dev.firn.project.ProjectException;
import dev.firn.review.base.Base;
import dev.firn.review.base.Throwaway;
import dev.firn.review.model.Catalog;
import dev.firn.review.model.Checkout;
import dev.firn.review.model.DatabaseObject;
import dev.firn.review.model.Id;
import dev.firn.review.model.Names;
import dev.firn.review.model.SourceFile;
import dev.firn.review.rehearsal.RehearsalReport.Fault;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.WarehouseException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Deploys the work tree on top of a {@link Baseline}, runs and verifies it, and compares. */
public final class Rehearsal {
    private final Environment environment;
    private final Base base;
    private final Baseline baseline;
    private final Throwaway scratch;
    private final Consumer<String> progress;
    private final List<Fault> faults = new ArrayList<>();
    private final List<String> done = new ArrayList<>();
    private Optional<Correction> reprocessed = Optional.empty();
    private Optional<List<TableDiff>> diff = Optional.empty();
    private boolean builtFromEmpty;

    private Rehearsal(
            Environment environment, Base base, Baseline baseline, Throwaway scratch, Consumer<String> progress) {
        this.environment = environment;
        this.base = base;
        this.baseline = baseline;
        this.scratch = scratch;
        this.progress = progress;
    }

    /** The environment is the work tree's, and must be a local one. */
    public static RehearsalReport run(
            Environment environment, Base base, Baseline baseline, Throwaway scratch, Consumer<String> progress) {
        return new Rehearsal(environment, base, baseline, scratch, progress).run();
    }

    private RehearsalReport run() {
        Deliveries files = baseline.deliveries();
        done.add("Built the base, merged %s, and left %s from %s waiting in its streams, with the tasks started."
                .formatted(
                        Names.count(files.merged().size(), "file"),
                        Names.count(baseline.backlog().total(), "row"),
                        Names.count(files.waiting().size(), "file")));
        try (Sandbox upgraded = sandbox(scratch.copyOf(baseline.inFlight(), "after"))) {
            progress.accept("Deploying the work tree on top");
            if (attempt("deploy", "", upgraded::deploy)) {
                done.add("Deployed %s on top."
                        .formatted(Names.count(base.change().pending().size(), "migration")));
                baseline.backlog()
                        .lostIn(Backlog.of(upgraded.warehouse()), base.change().upgrade())
                        .forEach(loss -> faults.add(new Fault("lost rows", loss)));
                attempt("run", "", () -> exercise(upgraded));
            }
        }
        return new RehearsalReport(
                base.description(),
                List.copyOf(faults),
                List.copyOf(done),
                reprocessed.filter(correction -> faults.isEmpty()),
                diff,
                notChecked());
    }

    private void exercise(Sandbox upgraded) {
        SchemaSnapshot schema = SchemaSnapshot.of(upgraded.warehouse());
        progress.accept("Running and verifying");
        attempt("load", "", () -> upgraded.load(baseline.deliveries().later()));
        boolean needsReprocess = false;
        if (runs(upgraded)) {
            Verification checks = upgraded.verify();
            done.add("Loaded %s, ran the tasks and %s."
                    .formatted(
                            Names.count(baseline.deliveries().later().size(), "more file"),
                            Names.count(checks.checks().size(), "check")));
            // Reprocessing would also bring back lost rows, and so hide their loss.
            needsReprocess = checks.needsReprocess()
                    && faults.isEmpty()
                    && checks.failures().stream()
                            .noneMatch(check -> check.name().equals(Verifier.LOST_FILES));
            if (needsReprocess) {
                progress.accept("Reprocessing");
                reprocessed = Optional.of(upgraded.reprocess());
                checks = runs(upgraded) ? upgraded.verify() : checks;
            }
            report(checks, "");
            compare(upgraded);
        }
        if (faults.isEmpty()) {
            progress.accept("Building the work tree from empty");
            fromEmpty(schema, needsReprocess);
        }
    }

    private void fromEmpty(SchemaSnapshot upgraded, boolean withFiles) {
        builtFromEmpty = true;
        try (Sandbox fresh = sandbox(scratch.folder("fresh"))) {
            if (!attempt("deploy", "On an empty database: ", fresh::deploy)) {
                return;
            }
            upgraded.differencesFrom(SchemaSnapshot.of(fresh.warehouse()))
                    .forEach(difference -> faults.add(new Fault("schema", difference)));
            done.add("Compared the upgraded schema with one built from empty.");
            if (withFiles) {
                // A rebuild also papers over a broken merge. Only a changed rule passes with no rows from before it.
                Deliveries files = baseline.deliveries();
                boolean ran = Stream.of(files.merged(), files.waiting(), files.later())
                        .allMatch(batch -> {
                            fresh.load(batch);
                            return runs(fresh);
                        });
                if (ran) {
                    report(fresh.verify(), " It fails on a new database too, so reprocessing is no cure.");
                }
            }
        }
    }

    private boolean runs(Sandbox sandbox) {
        List<RunReport.Step> failures = sandbox.run();
        for (RunReport.Step step : failures) {
            faults.add(new Fault(
                    "run",
                    "%s failed: %s\n%s".formatted(step.name().display(), step.detail(), whereToLook(step.name()))));
        }
        return failures.isEmpty();
    }

    private void report(Verification checks, String afterword) {
        for (Verification.CheckResult check : checks.failures()) {
            boolean isLoss = check.name().equals(Verifier.LOST_FILES);
            if (isLoss && faults.stream().anyMatch(fault -> fault.stage().equals("lost rows"))) {
                continue;
            }
            String count = check.offences() > 0 ? " found " + Names.count(check.offences(), "row") : " failed";
            String files = Names.parse(check.name()).map(this::whereToLook).orElse("");
            faults.add(new Fault(
                    isLoss ? "lost rows" : "check",
                    "%s%s: %s%s\n%s".formatted(check.name(), count, check.remedy(), afterword, files)));
        }
    }

    /** The files that define a task or a relation and all that it calls; only the changed ones, if there are any. */
    private String whereToLook(Name name) {
        Catalog catalog = base.change().upgrade().end();
        List<SourceFile> files =
                catalog.find(Id.of(ObjectKind.TASK, name)).or(() -> catalog.find(Id.relation(name))).stream()
                        .flatMap(object -> catalog.reach(object).stream())
                        .map(object -> object.defined().file())
                        .distinct()
                        .toList();
        List<SourceFile> changed =
                files.stream().filter(base.change().pending()::contains).toList();
        if (!changed.isEmpty()) {
            return "Look in %s, which this change edits.".formatted(Names.list(changed));
        }
        return files.isEmpty()
                ? ""
                : "It is defined in %s. This change runs %s."
                        .formatted(
                                Names.list(files),
                                base.change().pending().isEmpty()
                                        ? "nothing"
                                        : Names.list(base.change().pending()));
    }

    private void compare(Sandbox upgraded) {
        Checkout head = base.change().head();
        Contents before = baseline.outcome();
        Contents after = Contents.read(upgraded, head, baseline.start());
        after.unreadable()
                .forEach((name, error) -> faults.add(new Fault(
                        "run", "%s cannot be read: %s\n%s".formatted(name.display(), error, whereToLook(name)))));
        Set<Name> names = new TreeSet<>(before.tables().keySet());
        names.addAll(after.tables().keySet());
        names.removeAll(after.unreadable().keySet());
        names.removeAll(before.unreadable().keySet());
        Contents.Table absent = new Contents.Table(List.of(), List.of());
        diff = Optional.of(names.stream()
                .map(name -> TableDiff.between(
                        name,
                        before.tables().getOrDefault(name, absent),
                        after.tables().getOrDefault(name, absent),
                        head.objects()
                                .find(Id.relation(name))
                                .map(DatabaseObject::primaryKey)
                                .orElse(List.of())))
                .toList());
    }

    private List<String> notChecked() {
        List<String> items = new ArrayList<>(baseline.notes());
        items.addAll(baseline.deliveries().notes());
        baseline.outcome()
                .unreadable()
                .keySet()
                .forEach(name ->
                        items.add("The rows of %s, which cannot be read in the base.".formatted(name.display())));
        if (!builtFromEmpty) {
            items.add("The schema against one built from empty: that comes once the failures above are mended.");
        }
        if (baseline.deliveries().merged().isEmpty()) {
            items.add("An upgrade of tables that already have rows: that takes two files of one feed.");
        }
        if (baseline.deliveries().later().isEmpty()) {
            items.add("Loading after the deploy: that takes three files of one feed.");
        }
        for (SourceFile file : base.change().pending()) {
            file.pieces()
                    .forEach(piece -> piece.snowflakeOnly()
                            .ifPresent(reason -> items.add("%s:%d, which is left to Snowflake: %s"
                                    .formatted(file.path(), piece.position().line(), reason))));
        }
        items.addAll(base.caveats());
        if (!base.project().orElseThrow().environment(environment.name()).enforcesPrivileges()
                || !environment.enforcesPrivileges()) {
            items.add("Privileges in the upgrade: they are enforced only if both sides name a bootstrap script.");
        }
        items.add("Snowflake itself: this ran on the local engine.");
        return items;
    }

    /** False, with the reason among the faults, if the work tree cannot do it. */
    private boolean attempt(String stage, String preface, Runnable action) {
        try {
            action.run();
            return true;
        } catch (Failure e) {
            if (e instanceof ProjectException
                    || (e instanceof WarehouseException failure && failure.isConnectionFailure())) {
                throw e;
            }
            faults.add(new Fault(stage, preface + withoutAdvice(e)));
            return false;
        }
    }

    /** What a failed deploy left suspended, and how to repair it, does not matter in a warehouse that is thrown away. */
    static String withoutAdvice(Failure failure) {
        String remedy =
                failure.id().equals("migration-failed") ? "" : failure.account().remedy();
        return (failure.diagnosis() + (remedy.isEmpty() ? "" : "\nNext: " + remedy))
                .lines()
                .map(String::strip)
                .collect(Collectors.joining("\n"));
    }

    private Sandbox sandbox(Path folder) {
        return new Sandbox(environment.project(), environment.name(), folder);
    }
}
