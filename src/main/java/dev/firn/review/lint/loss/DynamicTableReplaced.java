package dev.firn.review.lint.loss;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import java.util.function.Consumer;

/** A dynamic table whose rows are state is dropped or replaced. */
final class DynamicTableReplaced extends Rule {
    DynamicTableReplaced() {
        super(Basis.HISTORY);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Losses.Loss loss : Losses.of(subject, (step, object) -> object.isStatefulDynamicTable())) {
            report.accept(loss.problem(
                    "discards rows that cannot be computed again.",
                    "A custom incremental, frozen or backfilled table holds history that its sources no longer have.",
                    "use CREATE OR ALTER DYNAMIC TABLE, which keeps the rows and the position."));
        }
    }
}
