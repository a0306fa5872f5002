package dev.firn.review.lint.loss;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import java.util.function.Consumer;

/** A table is dropped or replaced. One under a stream is left to {@link StreamSourceReplaced}. */
final class TableDropped extends Rule {
    TableDropped() {
        super(Basis.HISTORY);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Losses.Loss loss : Losses.of(subject, (step, object) -> holdsRows(subject, step, object))) {
            report.accept(loss.problem(
                    "destroys its rows.",
                    "Only Time Travel could bring them back, and only within the retention period.",
                    "change it with ALTER TABLE; or rename it now, and drop it once nobody has missed it."));
        }
    }

    private static boolean holdsRows(Subject subject, Step step, DatabaseObject object) {
        return object.is(ObjectKind.TABLE)
                && step.after().streamsOver(object.id()).isEmpty()
                && !object.isRebuiltByItsFile()
                && !step.before().isWorkTable(object)
                && !subject.end().isWorkTable(object);
    }
}
