package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Schema;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import java.util.List;
import java.util.function.Consumer;

/**
 * A stream is on a dynamic table that is recomputed in full, and so tracks no changes.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/create-stream">CREATE STREAM</a>
 */
final class StreamOnFullRefresh extends Rule {
    StreamOnFullRefresh() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            for (DatabaseObject stream : step.statement() instanceof Create
                    ? step.after().all(ObjectKind.STREAM)
                    : List.<DatabaseObject>of()) {
                boolean isNew = stream.born().equals(step.action());
                // Replacing the table breaks the stream whatever its mode, which has a rule of its own.
                if ((isNew
                                || (step.is(Create.Mode.OR_ALTER)
                                        && step.target().equals(stream.streamSource())
                                        && !isOnFull(step.before(), stream)))
                        && isOnFull(step.after(), stream)) {
                    Id table = stream.streamSource().orElseThrow();
                    report.accept(new Objection(
                            Place.of(step.action()),
                            stream.toString(),
                            "The stream %s is on %s, which is refreshed in full.".formatted(stream, table),
                            isNew
                                    ? "Such a table tracks no changes, so Snowflake would refuse the stream and the deploy stop here."
                                    : "Such a table tracks no changes, so the stream can no longer be read.",
                            "give %s refresh_mode = incremental, or put the stream on the tables that it reads."
                                    .formatted(table)));
                }
            }
        }
    }

    private static boolean isOnFull(Schema schema, DatabaseObject stream) {
        return stream.streamSource()
                .flatMap(schema::find)
                .filter(schema::refreshesInFull)
                .isPresent();
    }
}
