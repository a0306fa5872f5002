package dev.firn.review.lint.hygiene;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.review.model.Change;
import dev.firn.schema.SourceFile;
import dev.firn.sql.Position;
import java.util.function.Consumer;

/** A new file's version is not above the newest that the base has, and Flyway is not set to take such files. */
final class VersionOutOfOrder extends Rule {
    VersionOutOfOrder() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        subject.change().flatMap(Change::newest).ifPresent(newest -> {
            for (SourceFile file : subject.files()) {
                boolean isDuplicate =
                        subject.change().orElseThrow().base().counterpart(file).isPresent();
                file.migration()
                        .version()
                        .filter(version -> (subject.head().setup().outOfOrder()
                                        ? version.equals(newest)
                                        : version.compareTo(newest) <= 0)
                                && !isDuplicate)
                        .ifPresent(version -> report.accept(new Objection(
                                Place.in(file, Position.START),
                                "",
                                "Version %s is new, and the base has already reached %s.".formatted(version, newest),
                                "Flyway would run it on an empty database, and refuse it on one that is up to date.",
                                "give it a version above %s.".formatted(newest))));
            }
        });
    }
}
