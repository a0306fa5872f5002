package dev.firn.review.rehearsal;

import dev.firn.failure.Failure;
import dev.firn.pipeline.RunReport;
import dev.firn.pipeline.Verification;
import dev.firn.pipeline.Verifier;
import dev.firn.project.ProjectException;
import dev.firn.review.model.Change;
import dev.firn.review.rehearsal.RehearsalReport.Fault;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.WarehouseException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Gathers what fails a rehearsal, and says in which files to look. */
final class Faults {
    private final Change change;
    private final List<Fault> found = new ArrayList<>();

    Faults(Change change) {
        this.change = change;
    }

    List<Fault> all() {
        return found.stream().distinct().toList();
    }

    boolean isEmpty() {
        return found.isEmpty();
    }

    void add(Fault fault) {
        found.add(fault);
    }

    void add(String stage, String message) {
        found.add(new Fault(stage, message));
    }

    /** False, with the reason among the faults, if the work tree cannot do it. */
    boolean attempt(String stage, String preface, Runnable action) {
        try {
            action.run();
            return true;
        } catch (Failure e) {
            if (e instanceof ProjectException
                    || (e instanceof WarehouseException failure && failure.isConnectionFailure())) {
                throw e;
            }
            add(stage, preface + withoutAdvice(e));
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

    /** Returns whether there were none. A step that fails again and again is told of once. */
    boolean ofSteps(List<RunReport.Step> failures, String circumstance) {
        failures.stream()
                .map(RunReport.Step::name)
                .distinct()
                .forEach(name -> add(
                        "run",
                        "%s failed%s: %s\n%s"
                                .formatted(
                                        name.display(),
                                        circumstance,
                                        failures.stream()
                                                .filter(step -> step.name().equals(name))
                                                .findFirst()
                                                .orElseThrow()
                                                .detail(),
                                        whereToLook(name))));
        return failures.isEmpty();
    }

    void ofChecks(List<Verification.CheckResult> failures, String afterword) {
        for (Verification.CheckResult check : failures) {
            boolean isLoss = check.name().equals(Verifier.LOST_FILES);
            if (isLoss && found.stream().anyMatch(fault -> fault.stage().equals("lost rows"))) {
                continue;
            }
            String count = check.offences() > 0 ? " found " + Names.count(check.offences(), "row") : " failed";
            String files = Names.parse(check.name()).map(this::whereToLook).orElse("");
            add(
                    isLoss ? "lost rows" : "check",
                    "%s%s: %s%s\n%s".formatted(check.name(), count, check.remedy(), afterword, files));
        }
    }

    /** The files that define a task or a relation and all that it calls; only the changed ones, if there are any. */
    String whereToLook(Name name) {
        Schema schema = change.upgrade().end();
        List<SourceFile> files =
                schema.find(Id.of(ObjectKind.TASK, name)).or(() -> schema.find(Id.relation(name))).stream()
                        .flatMap(object -> schema.reach(object).stream())
                        .map(object -> object.defined().file())
                        .distinct()
                        .toList();
        List<SourceFile> changed =
                files.stream().filter(change.pending()::contains).toList();
        if (!changed.isEmpty()) {
            return "Look in %s, which this change edits.".formatted(Names.list(changed));
        }
        return files.isEmpty()
                ? ""
                : "It is defined in %s. This change runs %s."
                        .formatted(
                                Names.list(files),
                                change.pending().isEmpty() ? "nothing" : Names.list(change.pending()));
    }
}
