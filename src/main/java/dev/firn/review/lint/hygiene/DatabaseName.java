package dev.firn.review.lint.hygiene;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Severity;
import dev.firn.review.lint.rule.Subject;
import dev.firn.review.model.Action;
import dev.firn.review.model.Id;
import dev.firn.review.model.Names;
import dev.firn.review.model.Statements;
import dev.firn.review.model.Step;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Statement;
import dev.firn.sql.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A statement names a database. */
final class DatabaseName extends Rule {
    /** Snowflake's own, which is the same in every environment. */
    private static final String SHARED = "SNOWFLAKE";

    DatabaseName() {
        super(Severity.ERROR, Basis.HISTORY);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            List<String> databases = Stream.concat(databases(step.statement()), databasesInBodies(step.action()))
                    .filter(database -> !database.equals(SHARED))
                    .toList();
            if (!databases.isEmpty()) {
                report.accept(new Objection(
                        Place.of(step.action()),
                        step.target().map(Id::toString).orElse(""),
                        "This names the database %s.".formatted(Names.columns(databases)),
                        "Every environment, and every clone, would read and write that one database.",
                        "write schema.object: the database comes from the connection."));
            }
        }
    }

    private static Stream<String> databasesInBodies(Action action) {
        return Stream.concat(action.body().stream(), action.condition().stream())
                .flatMap(DatabaseName::databases);
    }

    private static Stream<String> databases(Statement statement) {
        List<String> databases = new ArrayList<>();
        Trees.walk(statement, node -> {
            if (node instanceof Expression.Column column) {
                add(column.name(), 4, databases);
                return false;
            } else if (node instanceof Name name) {
                add(name, 3, databases);
            } else if (node instanceof Create create) {
                add(create.name(), Math.max(2, create.kind().depth()), databases);
            } else if (node instanceof Command.Use use && use.kind().depth() == 2) {
                add(use.name(), 2, databases);
            } else if (node instanceof Command.Use use && use.kind() == ObjectKind.DATABASE) {
                add(use.name(), 1, databases);
            } else if (node instanceof Expression.Call call) {
                Statements.testedStream(call).ifPresent(stream -> add(stream, 3, databases));
            }
            return true;
        });
        return databases.stream();
    }

    private static void add(Name name, int partsWithDatabase, List<String> databases) {
        if (name.size() == partsWithDatabase) {
            databases.add(name.parts().get(0));
        }
    }
}
