package dev.firn.review.lint.loss;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.sql.ObjectKind;
import java.util.function.Consumer;

/** A pipe is dropped or replaced. */
final class PipeReplaced extends Rule {
    PipeReplaced() {
        super(Basis.HISTORY);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Losses.Loss loss : Losses.of(subject, (step, object) -> object.is(ObjectKind.PIPE))) {
            report.accept(loss.problem(
                    "makes it forget which files it has loaded.",
                    "Files that arrive meanwhile are missed, and a later REFRESH loads old ones twice.",
                    "pause the pipe and let it drain first, then refresh the new one with MODIFIED_AFTER."));
        }
    }
}
