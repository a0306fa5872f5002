package dev.firn.review.lint;

import dev.firn.review.model.SourceFile;
import dev.firn.sql.Position;
import java.util.function.Consumer;

/** Two files have one version, or two repeatables one description. */
final class DuplicateVersion extends Rule {
    DuplicateVersion() {
        super(Severity.ERROR, Basis.HISTORY);
    }

    @Override
    void check(Subject subject, Consumer<Problem> report) {
        for (SourceFile file : subject.files()) {
            subject.head().files().stream()
                    .filter(other -> !other.equals(file) && other.identity().equals(file.identity()))
                    .filter(other ->
                            subject.files().indexOf(other) < subject.files().indexOf(file))
                    .findFirst()
                    .ifPresent(other -> report.accept(new Problem(
                            Place.in(file, Position.START),
                            other.fileName(),
                            "This file has the same %s as %s."
                                    .formatted(file.isRepeatable() ? "name" : "version", other.path()),
                            "Flyway refuses to deploy either.",
                            "give the one that has not been released the next free number.")));
        }
    }
}
