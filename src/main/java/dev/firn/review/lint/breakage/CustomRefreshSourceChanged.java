package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Step;
import dev.firn.sql.Lexer;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Effect;
import java.util.List;
import java.util.function.Consumer;

/**
 * A table's columns change under a custom incremental table whose REFRESH USING is not updated afterwards.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/dynamic-tables/custom-incrementalization">Limits</a>
 */
final class CustomRefreshSourceChanged extends Rule {
    CustomRefreshSourceChanged() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            step.was()
                    .filter(was -> step.effect().deed() != Effect.Deed.MOVE)
                    .ifPresent(was -> step.now().ifPresent(now -> {
                        boolean replaced = !was.born().equals(now.born()) && !was.is(ObjectKind.VIEW);
                        boolean reshaped =
                                !was.shape().names().equals(now.shape().names())
                                        || !was.shape().retypedIn(now.shape()).isEmpty();
                        List<DatabaseObject> left =
                                replaced || reshaped ? leftBehind(subject, step, was.id(), replaced) : List.of();
                        if (!left.isEmpty()) {
                            report.accept(problem(step, was, left, replaced));
                        }
                    }));
        }
    }

    private static List<DatabaseObject> leftBehind(Subject subject, Step step, Id source, boolean replaced) {
        return step.before().objects().stream()
                .filter(table -> table.isCustomIncremental()
                        && step.before().usage(table).inputs().contains(source))
                .filter(table -> subject.end()
                        .find(table.id())
                        .filter(last -> last.born().equals(table.born()))
                        .filter(last -> replaced || !isUpdated(subject, table, last))
                        .isPresent())
                .toList();
    }

    /** Without a base, the definitions that a repeatable had in between are unknown. */
    private static boolean isUpdated(Subject subject, DatabaseObject table, DatabaseObject last) {
        return subject.change().isPresent()
                ? !Lexer.words(last.bodyText()).equals(Lexer.words(table.bodyText()))
                : !last.defined().equals(table.defined());
    }

    private static Objection problem(Step step, DatabaseObject source, List<DatabaseObject> left, boolean replaced) {
        String files = Names.list(left.stream()
                .map(table -> table.defined().file())
                .filter(SourceFile::isRepeatable)
                .map(SourceFile::fileName)
                .toList());
        return new Objection(
                Place.of(step.action()),
                source.toString(),
                "This %s %s under the custom incremental %s."
                        .formatted(replaced ? "replaces" : "changes the columns of", source, Names.list(left)),
                "Every refresh would fail from then on, and five failures suspend a table.",
                replaced
                        ? "change %s in place; after a replace, each of them has to be created anew.".formatted(source)
                        : "change the SQL inside each one's REFRESH USING with CREATE OR ALTER in this release"
                                + (files.isEmpty() ? "" : ", by editing " + files)
                                + ". A comment is no change, but a condition such as 'v2' is not null is.");
    }
}
