package dev.firn.review.lint.loss;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Severity;
import dev.firn.review.lint.rule.Subject;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import java.util.function.Consumer;

/** A stream is dropped or replaced, and nothing has taken over its position. */
final class StreamReplaced extends Rule {
    StreamReplaced() {
        super(Severity.ERROR, Basis.HISTORY);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Losses.Loss loss : Losses.of(
                subject,
                (step, object) -> object.is(ObjectKind.STREAM) && !step.after().hasHeirOf(object))) {
            report.accept(loss.problem(
                    "discards its position.",
                    "Rows that arrived since %s last ran would never be processed."
                            .formatted(Losses.readers(subject.end(), loss.objects(), "its reader")),
                    "create the new stream AT (STREAM => %s), which takes over the unread rows."
                            .formatted(Quoting.literal(loss.objects().get(0).toString()))));
        }
    }
}
