package dev.firn.review.lint;

import dev.firn.review.model.SourceFile;
import java.util.function.Consumer;

/** A statement is not SQL that Snowflake would take. */
final class SyntaxError extends Rule {
    SyntaxError() {
        super(Severity.ERROR, Basis.HISTORY);
    }

    @Override
    void check(Subject subject, Consumer<Problem> report) {
        for (SourceFile file : subject.files()) {
            file.unread().stream()
                    .filter(SourceFile.Unread::isInvalid)
                    .forEach(unread -> report.accept(new Problem(
                            Place.in(file, unread.piece(), unread.position()),
                            unread.reason(),
                            "This cannot be read: " + unread.reason() + ".",
                            "The deploy would stop here, and no other rule has looked at the statement.",
                            "correct it; or, if Snowflake does accept it, mark it -- firn:snowflake-only <reason>.")));
        }
    }
}
