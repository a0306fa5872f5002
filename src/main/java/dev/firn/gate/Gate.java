package dev.firn.gate;

import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.review.base.Base;
import dev.firn.review.base.BaseCache;
import dev.firn.review.base.FolderTexts;
import dev.firn.review.base.OtherChange;
import dev.firn.review.base.Throwaway;
import dev.firn.review.lint.LintReport;
import dev.firn.review.model.Change;
import dev.firn.review.plan.Plan;
import dev.firn.review.plan.Planner;
import dev.firn.review.rehearsal.BackgroundTask;
import dev.firn.review.rehearsal.Baseline;
import dev.firn.review.rehearsal.Deliveries;
import dev.firn.review.rehearsal.EmptyBuild;
import dev.firn.review.rehearsal.FileLine;
import dev.firn.review.rehearsal.Rehearsal;
import dev.firn.review.rehearsal.RehearsalReport;
import dev.firn.review.rehearsal.RehearsalReport.Fault;
import dev.firn.review.schemafolder.SchemaFolder;
import dev.firn.schema.Names;
import dev.firn.schema.SourceFile;
import dev.firn.sqltest.ProjectTests;
import dev.firn.sqltest.ProjectTests.TestResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Judges a change. What lint or the plan stops is not rehearsed or tested, since that would only tell the same again.
 *
 * @param files what the rehearsal loads
 */
public record Gate(Environment environment, Base base, Deliveries files, boolean isStrict, BaseCache cache) {
    public CheckReport run(Throwaway scratch, Consumer<String> progress) {
        try (EmptyBuild empty = new EmptyBuild(environment, base.change(), scratch)) {
            if (!base.change().pending().isEmpty()) {
                empty.start();
            }
            return run(empty, scratch, progress);
        }
    }

    private CheckReport run(EmptyBuild empty, Throwaway scratch, Consumer<String> progress) {
        Change change = base.change();
        Plan plan = Planner.plan(environment, base);
        LintReport lint = plan.lint().with(GeneratedFiles.findings(environment.project(), change.head()));
        List<Fault> faults = new ArrayList<>();
        plan.obstacles().forEach(obstacle -> faults.add(new Fault("plan", firstPlace(), obstacle)));
        if (!lint.passed() || !faults.isEmpty()) {
            staleSchemaFolder().ifPresent(faults::add);
            return new CheckReport(
                    plan,
                    lint,
                    faults,
                    List.of(),
                    0,
                    Optional.empty(),
                    List.of("The tests and the rehearsal, which run once these errors are mended."));
        }
        boolean deploys = !change.pending().isEmpty()
                || !change.corrected().isEmpty()
                || !plan.settings().isEmpty()
                || hasOtherSamples()
                || plan.others().stream().anyMatch(OtherChange::bearsOnDeploy);
        TestChoice choice = new TestChoice(environment, base, plan);
        List<Path> tests = choice.reached();
        Optional<RehearsalReport> rehearsal = Optional.empty();
        List<String> notes = new ArrayList<>();
        List<TestResult> results;
        try (BackgroundTask<List<TestResult>> testing = new BackgroundTask<>(
                        "firn-tests",
                        () -> ProjectTests.run(change.head().located(environment), tests, empty::copy, scratch));
                BackgroundTask<Optional<Fault>> stale = new BackgroundTask<>("firn-schema", this::staleSchemaFolder)) {
            if (deploys && base.project().isPresent()) {
                empty.start();
                progress.accept("Building the base");
                Baseline baseline = new Baseline(base, environment.name(), files, isStrict, cache, scratch);
                rehearsal = Optional.of(Rehearsal.run(environment, base, baseline, empty, scratch, progress));
                faults.addAll(rehearsal.get().faults());
                faults.addAll(UntestedRoutines.in(base, environment.project(), notes));
            } else if (deploys) {
                faults.addAll(empty.faults());
                notes.add(
                        "An upgrade: the base has no such project, so the work tree was deployed to an empty database.");
            }
            stale.result().ifPresent(faults::add);
            if (!tests.isEmpty()) {
                progress.accept("Running " + Names.count(tests.size(), "test"));
            }
            results = testing.result();
        }
        return new CheckReport(plan, lint, faults, results, choice.count() - tests.size(), rehearsal, notes);
    }

    /** A sample that cannot be loaded would otherwise be blamed on the next change. */
    private boolean hasOtherSamples() {
        Function<Project, Map<String, String>> samples =
                project -> FolderTexts.under(project, List.of(project.samples()));
        return base.project()
                .map(samples)
                .filter(before -> !before.equals(samples.apply(environment.project())))
                .isPresent();
    }

    private FileLine firstPlace() {
        return new FileLine(
                base.change().pending().stream()
                        .map(SourceFile::path)
                        .findFirst()
                        .orElse(environment.fileName()),
                1);
    }

    /** The folder is written with the default environment's settings, whichever one is being judged. */
    private Optional<Fault> staleSchemaFolder() {
        Environment usual = environment.project().environment("local");
        if (!SchemaFolder.isKept(usual)) {
            return Optional.empty();
        }
        SchemaFolder folder = new SchemaFolder(usual);
        List<String> stale = folder.outOfDate();
        return stale.stream()
                .findFirst()
                .map(path -> new Fault(
                        "schema folder",
                        new FileLine(path, 1),
                        "schema/ is out of date in %s.\n%s"
                                .formatted(Names.count(stale.size(), "file"), folder.remedy())));
    }
}
