package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Staging;
import dev.firn.sql.tree.Statement;
import dev.firn.sql.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A COPY has options that cannot go together. In a body, that shows only when it runs.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/data-load-transform">Transforming a load</a>
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/create-pipe#usage-notes">CREATE PIPE</a>
 */
final class CopyRefused extends Rule {
    CopyRefused() {
        super(Basis.HISTORY);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            List<Statement> code = new ArrayList<>(List.of(step.statement()));
            step.action().body().ifPresent(code::add);
            for (Staging.Load load : Trees.find(code, Staging.Load.class)) {
                clash(load, step.effect().kind() == ObjectKind.PIPE)
                        .ifPresent(clash -> report.accept(new Objection(
                                Place.of(step.action()),
                                load.table().display(),
                                "The COPY into %s has %s."
                                        .formatted(load.table().display(), clash),
                                "Snowflake refuses that, so no file would be loaded.",
                                "leave one of the two out.")));
            }
        }
    }

    private static Optional<String> clash(Staging.Load load, boolean isPiped) {
        Options options = load.options();
        boolean byName = !options.word("MATCH_BY_COLUMN_NAME").orElse("NONE").equals("NONE");
        if (!load.select().isEmpty() && (byName || options.has("VALIDATION_MODE"))) {
            return Optional.of((byName ? "MATCH_BY_COLUMN_NAME" : "VALIDATION_MODE") + " with a SELECT");
        }
        if (byName && options.has("VALIDATION_MODE")) {
            return Optional.of("MATCH_BY_COLUMN_NAME with VALIDATION_MODE");
        }
        if (!byName && options.has("INCLUDE_METADATA")) {
            return Optional.of("INCLUDE_METADATA without MATCH_BY_COLUMN_NAME");
        }
        Stream<String> notInPipes = Stream.concat(
                Stream.of("FILES", "SIZE_LIMIT", "PURGE", "FORCE", "RETURN_FAILED_ONLY", "VALIDATION_MODE")
                        .filter(options::has),
                options
                        .word("ON_ERROR")
                        .filter("ABORT_STATEMENT"::equals)
                        .map(value -> "ON_ERROR = " + value)
                        .stream());
        return notInPipes.filter(option -> isPiped).findFirst().map(option -> option + " in a pipe");
    }
}
