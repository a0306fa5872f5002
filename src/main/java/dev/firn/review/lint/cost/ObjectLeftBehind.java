package dev.firn.review.lint.cost;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.sql.Position;
import java.util.function.Consumer;

/** A repeatable no longer creates an object, and nothing drops it. */
final class ObjectLeftBehind extends Rule {
    ObjectLeftBehind() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (DatabaseObject object : subject.end().objects()) {
            if (object.born().file().isRepeatable()
                    && !subject.head().objects().has(object.id())
                    && !object.create().modifiers().contains("TEMPORARY")) {
                subject.head()
                        .counterpart(object.born().file())
                        .ifPresent(file -> report.accept(new Objection(
                                Place.in(file, Position.START),
                                object.toString(),
                                "This file no longer creates the %s %s, and nothing drops it."
                                        .formatted(object.kindWords(), object),
                                "It stays in every database that has it, and is missing from a new one.",
                                "drop it, with IF EXISTS, in a versioned migration.")));
            }
        }
    }
}
