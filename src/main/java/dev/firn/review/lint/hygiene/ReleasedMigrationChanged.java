package dev.firn.review.lint.hygiene;

import dev.firn.project.Replacement;
import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.SourceFile;
import dev.firn.sql.Position;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A versioned file that the base has is edited or renamed, or any file that it has is gone. */
final class ReleasedMigrationChanged extends Rule {
    ReleasedMigrationChanged() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        subject.change().ifPresent(change -> {
            for (SourceFile file : change.edited()) {
                report.accept(new Objection(
                        Place.in(file, firstDifference(file, change.base().counterpart(file))),
                        "edited",
                        "This versioned file has been released, and is edited or renamed here.",
                        "Flyway will not run it again, and refuses to deploy to any database that has the old one.",
                        "restore it, and make the change in a new versioned file."
                                + change.base()
                                        .counterpart(file)
                                        .map(SourceFile::migration)
                                        .filter(old -> old.checksum()
                                                != file.migration().checksum())
                                        .map(old ->
                                                " Only if it cannot run on a new database, correct it and add: %s %d <reason>"
                                                        .formatted(Replacement.MARK, old.checksum()))
                                        .orElse("")));
            }
            for (String path : change.removed()) {
                report.accept(
                        new Objection(
                                new Place(path, Position.START, List.of()),
                                "removed",
                                "This file has been released, and is removed or renamed here.",
                                "Flyway refuses to deploy to a database that has applied a file which is missing.",
                                "restore it. To retire its objects, drop them in a new versioned file, and leave a repeatable in place with only a comment."));
            }
        });
    }

    private static Position firstDifference(SourceFile file, Optional<SourceFile> released) {
        List<String> now = file.migration().source().lines().toList();
        List<String> before =
                released.map(old -> old.migration().source().lines().toList()).orElse(List.of());
        int line = IntStream.range(0, now.size())
                .filter(index -> index >= before.size() || !now.get(index).equals(before.get(index)))
                .findFirst()
                .orElse(0);
        return new Position(0, line + 1, 1);
    }
}
