package dev.firn.review.lint.loss;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Schema;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A stream is dropped or replaced, and nothing has taken over its position. */
final class StreamReplaced extends Rule {
    StreamReplaced() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Losses.Loss loss : Losses.of(
                subject,
                (step, object) -> object.is(ObjectKind.STREAM)
                        && !step.after().hasHeirOf(object)
                        && !isRetired(subject, step, object))) {
            report.accept(loss.problem(
                    "discards its position.",
                    "Rows that arrived since %s last ran would never be processed."
                            .formatted(Losses.readers(subject.end(), loss.objects(), "its reader")),
                    "create the new stream AT (STREAM => %s), which takes over the unread rows."
                            .formatted(Quoting.literal(loss.objects().get(0).toString()))));
        }
    }

    /** Whether what read the stream was removed by an earlier file, and the stream does not come back. */
    private static boolean isRetired(Subject subject, Step step, DatabaseObject stream) {
        Predicate<Schema> isRead = schema -> schema.objects().stream()
                .anyMatch(object -> schema.usage(object).inputs().contains(stream.id()));
        Stream<Step> ofBase = subject.change().stream().flatMap(change -> change.base().fromEmpty().steps().stream());
        List<Step> earlier = Stream.concat(
                        ofBase,
                        subject.steps().stream()
                                .takeWhile(other -> !other.file().equals(step.file())))
                .toList();
        return !subject.end().has(stream.id())
                && !earlier.isEmpty()
                && !isRead.test(earlier.get(earlier.size() - 1).after())
                && earlier.stream()
                        .anyMatch(other -> other.now()
                                .filter(now -> other.after().usage(now).inputs().contains(stream.id()))
                                .isPresent());
    }
}
