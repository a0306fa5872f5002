package dev.firn.review.lint.loss;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A repeatable replaces an object with state. That is harmless once, and a loss whenever the file runs again. */
final class ReplacedByRepeatable extends Rule {
    ReplacedByRepeatable() {
        super(Basis.END_STATE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            Losses.replacedOnEveryRun(subject, step)
                    .ifPresent(object -> report.accept(new Objection(
                            Place.of(step.action()),
                            object.toString(),
                            "The %s %s is replaced whenever this file runs.".formatted(object.kindWords(), object),
                            "Any edit, even of a comment or a placeholder's value, would discard %s."
                                    .formatted(state(object, subject.end())),
                            "write CREATE OR ALTER, or create it in a versioned migration.")));
        }
    }

    private static String state(DatabaseObject object, Schema schema) {
        List<DatabaseObject> streams = schema.streamsOn(object.id());
        if (!streams.isEmpty()) {
            return "the unread rows of " + Names.list(streams);
        }
        return Map.of(
                        ObjectKind.STREAM, "its unread rows",
                        ObjectKind.STAGE, "its files",
                        ObjectKind.PIPE, "its memory of the files that it has loaded",
                        ObjectKind.SCHEMA, "everything in it")
                .getOrDefault(object.kind(), "its rows");
    }
}
