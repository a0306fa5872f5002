package dev.firn.review.lint;

import java.util.function.Consumer;

/** An internal stage is dropped or replaced. */
final class StageReplaced extends Rule {
    StageReplaced() {
        super(Severity.ERROR, Basis.HISTORY);
    }

    @Override
    void check(Subject subject, Consumer<Problem> report) {
        for (Losses.Loss loss : Losses.of(subject, (step, object) -> object.isInternalStage())) {
            report.accept(loss.problem(
                    "deletes the files in it.",
                    "They are gone whether or not they were loaded, and a pipe on the stage stops.",
                    "use ALTER STAGE or CREATE OR ALTER STAGE, which keep the files."));
        }
    }
}
