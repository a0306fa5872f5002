package dev.firn.review.lint.loss;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.tree.Alter;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A stream stays where no rows arrive: its table gives up its name to another, or stops tracking changes.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/streams-intro">Streams</a>
 */
final class StreamStranded extends Rule {
    StreamStranded() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            boolean untracks = step.statement() instanceof Alter alter
                    && alter.change() instanceof Alter.SetOptions set
                    && !set.options().flag("CHANGE_TRACKING", true);
            if (step.effect().deed() != Effect.Deed.MOVE && !untracks) {
                continue;
            }
            for (DatabaseObject stream : step.before().all(ObjectKind.STREAM)) {
                Optional<DatabaseObject> last =
                        subject.end().laterSelf(stream).filter(now -> now.id().equals(stream.id()));
                if (last.isEmpty() || stream.streamSource().isEmpty()) {
                    continue;
                }
                Id source = stream.streamSource().orElseThrow();
                if (untracks
                        && step.before()
                                .streamsOver(step.target().orElseThrow())
                                .contains(stream)) {
                    report.accept(new Objection(
                            Place.of(step.action()),
                            stream.toString(),
                            "This stops the change tracking that %s relies on.".formatted(stream),
                            "The stream goes stale, and its unread rows are lost.",
                            "leave CHANGE_TRACKING on for as long as the stream exists."));
                } else if (!step.after().streamSource(stream.id()).equals(Optional.of(source))
                        && !last.get().streamSource().equals(Optional.of(source))
                        && subject.end().has(source)
                        && last.get().streamSource().filter(subject.end()::has).isPresent()) {
                    report.accept(new Objection(
                            Place.of(step.action()),
                            stream.toString(),
                            "After this, %s follows the old table to %s, and another table is called %s."
                                    .formatted(
                                            stream,
                                            step.after()
                                                    .streamSource(stream.id())
                                                    .orElse(source),
                                            source),
                            "It is not stale and nothing fails, but it never sees another row of %s.".formatted(source),
                            "change the table in place; or consume the stream, and create it again on the new table."));
                }
            }
        }
    }
}
