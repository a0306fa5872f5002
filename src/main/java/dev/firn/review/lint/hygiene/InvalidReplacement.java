package dev.firn.review.lint.hygiene;

import dev.firn.project.Replacement;
import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.SourceFile;
import dev.firn.sql.Position;
import java.util.List;
import java.util.function.Consumer;

/** A declaration of a replaced checksum that no deploy would accept. */
final class InvalidReplacement extends Rule {
    InvalidReplacement() {
        super(Basis.HISTORY);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (SourceFile file : subject.head().files()) {
            List<Integer> lines = Replacement.attempts(file.migration());
            if (lines.isEmpty() || Replacement.in(file.migration()).isPresent()) {
                continue;
            }
            String what = "This declaration needs the earlier checksum, a whole number, and then a reason.";
            String instead =
                    "write " + Replacement.MARK + " <checksum> <reason>. `firn lint --base` gives the checksum.";
            if (file.isRepeatable()) {
                what = "A repeatable file has no released checksum to replace.";
                instead = "remove the line: an edited repeatable simply runs again.";
            } else if (lines.size() > 1) {
                what = "A file can replace only one checksum.";
                instead = "keep the line for the text that your databases have applied.";
            }
            report.accept(new Objection(
                    new Place(file.path(), new Position(0, lines.get(lines.size() - 1), 1), List.of()),
                    "declaration",
                    what,
                    "A deploy passes over it, and accepts no other checksum for this file.",
                    instead));
        }
    }
}
