package dev.firn.review.lint.cost;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Id;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Trees;
import java.util.function.Consumer;

/** A migration starts a task, in a project whose deploys do that themselves. */
final class TaskResumed extends Rule {
    TaskResumed() {
        super(Basis.HISTORY);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            boolean resumesOne = step.statement() instanceof Alter alter
                    && alter.kind() == ObjectKind.TASK
                    && alter.change() instanceof Alter.Verb verb
                    && verb.words().equals("RESUME");
            boolean resumesGraph = Trees.find(step.statement(), Expression.Call.class).stream()
                    .anyMatch(call -> call.name().last().equals("SYSTEM$TASK_DEPENDENTS_ENABLE"));
            if ((resumesOne || resumesGraph) && subject.head().setup().usesCallback()) {
                String task = step.target().map(Id::toString).orElse("a task graph");
                report.accept(new Objection(
                        Place.of(step.action()),
                        task,
                        "This resumes %s in the middle of a deploy.".formatted(task),
                        "It could run against a half-changed schema, even where somebody paused it on purpose.",
                        "remove the statement: the deploy starts new tasks and resumes those that it suspended."));
            }
        }
    }
}
