package dev.firn.review.lint.hygiene;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.sql.Position;
import java.util.List;
import java.util.function.Consumer;

/** Flyway takes a file for no migration, and by default says nothing. */
final class MisnamedFile extends Rule {
    MisnamedFile() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (String path : subject.head().setup().misnamed()) {
            report.accept(
                    new Objection(
                            new Place(path, Position.START, List.of()),
                            "",
                            "This file is not named like a migration.",
                            "Flyway passes over it, and so does this review.",
                            "name it V<number>__<description>.sql or R__<description>.sql, with two underscores; or move it out."));
        }
    }
}
