package dev.firn.gate;

import dev.firn.feed.GeneratedSql;
import dev.firn.project.Project;
import dev.firn.review.base.Base;
import dev.firn.review.model.Change;
import dev.firn.review.plan.Planner;
import dev.firn.review.rehearsal.FileLine;
import dev.firn.review.rehearsal.RehearsalReport.Fault;
import dev.firn.review.rehearsal.Unchecked;
import dev.firn.schema.Action;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Schema;
import dev.firn.schema.Usage;
import dev.firn.sqltest.ProjectTests;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The functions and procedures of a change that nothing in the gate runs. */
public final class UntestedRoutines {
    private UntestedRoutines() {}

    /** An edited one fails. A new one takes nothing from anyone, and is only noted. A generated one is Firn's to test. */
    public static List<Fault> in(Base base, Project project, List<String> notes) {
        Change change = base.change();
        Schema schema = change.upgrade().end();
        List<DatabaseObject> edited = Planner.changedObjects(base).keySet().stream()
                .flatMap(id -> schema.find(id).stream())
                .filter(object -> object.isRoutine()
                        && !GeneratedSql.isGenerated(
                                project.root().resolve(object.defined().file().path())))
                .toList();
        if (edited.isEmpty()) {
            return List.of();
        }
        Set<Id> called = change.upgrade().steps().stream()
                .flatMap(step -> step.usage().ids(Usage.Access.CALL).stream())
                .collect(Collectors.toSet());
        String elsewhere = String.join("\n", TestChoice.texts(project).values()).toUpperCase(Locale.ROOT);
        Set<Id> run = schema.objects().stream()
                .filter(object -> !object.isRoutine()
                        || called.contains(object.id())
                        || elsewhere.contains(object.name().last() + "("))
                .flatMap(object -> schema.reach(object).stream())
                .map(DatabaseObject::id)
                .collect(Collectors.toSet());
        List<Fault> faults = new ArrayList<>();
        for (DatabaseObject routine :
                edited.stream().filter(routine -> !run.contains(routine.id())).toList()) {
            Action action = routine.defined();
            if (!change.base().objects().has(routine.id()) || Unchecked.isAllowed(action.piece())) {
                notes.add("The %s %s, which nothing calls.".formatted(routine.kindWords(), routine));
            } else {
                faults.add(new Fault(
                        "unchecked",
                        FileLine.of(action),
                        "The %s %s changes, and no task, view or test calls it, so it did not run.\nCall it in a .sqltest file under %s, or put above it: -- firn:allow unchecked <reason>"
                                .formatted(routine.kindWords(), routine, ProjectTests.FOLDER)));
            }
        }
        return faults;
    }
}
