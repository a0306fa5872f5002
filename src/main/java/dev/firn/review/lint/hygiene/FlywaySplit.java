package dev.firn.review.lint.hygiene;

import dev.firn.deploy.SplitCheck;
import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.SourceFile;
import java.util.function.Consumer;

/** Flyway would cut a script into other statements than Snowflake sees in it. */
final class FlywaySplit extends Rule {
    FlywaySplit() {
        super(Basis.HISTORY);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (SourceFile file : subject.files()) {
            // A file with no statements at all has an unclosed string or comment, which is a syntax error.
            SplitCheck.of(file.migration().sql())
                    .filter(split -> !file.pieces().isEmpty())
                    .ifPresent(split -> report.accept(new Objection(
                            Place.in(file, split.position()),
                            "",
                            split.what(),
                            "The deploy refuses such a script, since a part of it could run or be skipped unnoticed.",
                            split.remedy())));
        }
    }
}
