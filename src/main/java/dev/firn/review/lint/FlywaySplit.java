package dev.firn.review.lint;

import dev.firn.deploy.SplitCheck;
import dev.firn.review.model.SourceFile;
import java.util.function.Consumer;

/** Flyway would cut a script into other statements than Snowflake sees in it. */
final class FlywaySplit extends Rule {
    FlywaySplit() {
        super(Severity.ERROR, Basis.HISTORY);
    }

    @Override
    void check(Subject subject, Consumer<Problem> report) {
        for (SourceFile file : subject.files()) {
            // A file with no statements at all has an unclosed string or comment, which is a syntax error.
            SplitCheck.of(file.migration().sql())
                    .filter(split -> !file.pieces().isEmpty())
                    .ifPresent(split -> report.accept(new Problem(
                            Place.in(file, split.position()),
                            "",
                            split.what(),
                            "The deploy refuses such a script, since a part of it could run or be skipped unnoticed.",
                            split.remedy())));
        }
    }
}
