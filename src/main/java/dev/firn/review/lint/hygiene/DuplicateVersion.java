package dev.firn.review.lint.hygiene;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.SourceFile;
import dev.firn.sql.Position;
import java.util.function.Consumer;

/** Two files have one version, or two repeatables one description. */
final class DuplicateVersion extends Rule {
    DuplicateVersion() {
        super(Basis.HISTORY);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (SourceFile file : subject.files()) {
            subject.head().files().stream()
                    .filter(other -> !other.equals(file) && other.identity().equals(file.identity()))
                    .filter(other ->
                            subject.files().indexOf(other) < subject.files().indexOf(file))
                    .findFirst()
                    .ifPresent(other -> report.accept(new Objection(
                            Place.in(file, Position.START),
                            other.fileName(),
                            "This file has the same %s as %s."
                                    .formatted(file.isRepeatable() ? "name" : "version", other.path()),
                            "Flyway refuses to deploy either.",
                            "give the one that has not been released the next free number.")));
        }
    }
}
