package dev.firn.review.lint.loss;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Names;
import java.util.function.Consumer;

/** What a stream is on is dropped or replaced, and the stream stays. */
final class StreamSourceReplaced extends Rule {
    StreamSourceReplaced() {
        super(Basis.HISTORY);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Losses.Loss loss : Losses.of(
                subject,
                (step, object) -> !step.after().streamsOver(object.id()).isEmpty())) {
            String streams = Names.list(loss.objects().stream()
                    .flatMap(source -> loss.step().after().streamsOver(source.id()).stream())
                    .toList());
            report.accept(loss.problem(
                    "destroys its rows and breaks " + streams + " for good.",
                    "Every read of the stream would fail, and a new one would not have its unread rows.",
                    "change %s in place, with ALTER or CREATE OR ALTER.".formatted(loss.names())));
        }
    }
}
