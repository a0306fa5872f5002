package dev.firn.review.lint.loss;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import java.util.function.Consumer;

/** An internal stage is dropped or replaced. */
final class StageReplaced extends Rule {
    StageReplaced() {
        super(Basis.HISTORY);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Losses.Loss loss : Losses.of(subject, (step, object) -> object.isInternalStage())) {
            report.accept(loss.problem(
                    "deletes the files in it.",
                    "They are gone whether or not they were loaded, and a pipe on the stage stops.",
                    "use ALTER STAGE or CREATE OR ALTER STAGE, which keep the files."));
        }
    }
}
