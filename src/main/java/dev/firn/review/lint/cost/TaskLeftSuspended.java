package dev.firn.review.lint.cost;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Alter;
import java.util.List;
import java.util.function.Consumer;

/** A change stops a task that ran and does not start it again, in a project whose deploys do not either. */
final class TaskLeftSuspended extends Rule {
    TaskLeftSuspended() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.head().setup().usesCallback() ? List.<Step>of() : subject.steps()) {
            boolean stops = step.was()
                            .filter(was -> was.is(ObjectKind.TASK) && was.isStarted())
                            .isPresent()
                    && step.now().filter(now -> !now.isStarted()).isPresent();
            // A SUSPEND with no change after it is there to stop the task.
            if (stops
                    && step.target().filter(subject.end()::has).isPresent()
                    && !isResumedLater(subject, step)
                    && (!step.ended().isEmpty() || isChangedLater(subject, step))) {
                Id task = step.target().orElseThrow();
                report.accept(new Objection(
                        Place.of(step.action()),
                        task.toString(),
                        "This %s %s, and nothing resumes it."
                                .formatted(step.ended().isEmpty() ? "suspends" : "replaces", task),
                        "It never runs again, and nothing reports an error.",
                        "end with alter task %s resume.".formatted(task)));
            }
        }
    }

    private static boolean isChangedLater(Subject subject, Step step) {
        return subject.deploy().following(step).stream()
                .anyMatch(later -> later.file().equals(step.file())
                        && later.effect().kind() == ObjectKind.TASK
                        && !(later.statement() instanceof Alter alter && alter.change() instanceof Alter.Verb));
    }

    private static boolean isResumedLater(Subject subject, Step step) {
        return subject.deploy().following(step).stream()
                .anyMatch(later -> step.target()
                        .flatMap(later.after()::find)
                        .filter(DatabaseObject::isStarted)
                        .isPresent());
    }
}
