package dev.firn.review.lint.cost;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A task that consumes a stream runs whether or not the stream has rows. */
final class StreamTaskWithoutWhen extends Rule {
    StreamTaskWithoutWhen() {
        super(Basis.END_STATE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        Schema end = subject.end();
        for (DatabaseObject task : end.all(ObjectKind.TASK)) {
            List<Id> streams = end.streamsConsumedBy(task);
            // A child runs only when its root has, and has a warehouse awake by then.
            boolean isRoot = task.parents().isEmpty() && task.finalizes().isEmpty();
            if (isRoot && task.conditioned().isEmpty() && task.options().has("SCHEDULE") && !streams.isEmpty()) {
                report.accept(new Objection(
                        Place.of(task.defined())
                                .orAt(end.reach(task))
                                .orAtSteps(subject.steps().stream()
                                        .filter(step -> step.target().equals(Optional.of(task.id())))),
                        task.toString(),
                        "%s consumes %s and has no WHEN.".formatted(task, Names.list(streams)),
                        "It would wake a warehouse on every tick of its schedule, with or without new rows.",
                        "add when %s."
                                .formatted(streams.stream()
                                        .map(stream ->
                                                "system$stream_has_data(" + Quoting.literal(stream.toString()) + ")")
                                        .collect(Collectors.joining(" or ")))));
            }
        }
    }
}
