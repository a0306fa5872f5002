package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Step;
import dev.firn.schema.diff.ObjectProperties;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Alter;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A graph is changed while its root runs, in a project whose deploys do not suspend it.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/tasks-graphs">Task graphs</a>
 */
final class TaskRunning extends Rule {
    TaskRunning() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.head().setup().usesCallback() ? List.<Step>of() : subject.steps()) {
            boolean suspends = step.statement() instanceof Alter alter
                    && alter.change() instanceof Alter.Verb verb
                    && verb.words().equals("SUSPEND");
            if (step.effect().kind() != ObjectKind.TASK
                    || suspends
                    || step.was().equals(step.now())
                    || step.was()
                            .filter(was -> was.isStarted()
                                    && step.now()
                                            .filter(now -> now.defined().equals(was.defined())
                                                    && ObjectProperties.of(now).equals(ObjectProperties.of(was)))
                                            .isPresent())
                            .isPresent()) {
                continue;
            }
            Id task = step.target().orElseThrow();
            for (DatabaseObject root : step.before().all(ObjectKind.TASK)) {
                boolean isChild = Stream.of(step.before(), step.after())
                        .flatMap(catalog -> catalog.below(root).stream())
                        .anyMatch(member -> member.id().equals(task));
                boolean altersRoot = root.id().equals(task)
                        && step.ended().isEmpty()
                        && !step.before().below(root).isEmpty();
                if (root.isRootTask() && root.isStarted() && (isChild || altersRoot)) {
                    report.accept(new Objection(
                            Place.of(step.action()),
                            task.toString(),
                            "This changes %s while its root, %s, is started.".formatted(task, root),
                            "Snowflake would refuse it, and the deploy would stop here.",
                            "suspend the root first and resume it last; or name Firn's callback, which does both."));
                }
            }
        }
    }
}
