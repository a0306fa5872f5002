package dev.firn.review.lint.hygiene;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Action;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.Statements;
import dev.firn.schema.Step;
import dev.firn.schema.Usage;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Statement;
import dev.firn.sql.tree.Trees;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A statement names a database. */
final class DatabaseName extends Rule {
    /** Snowflake's own and its sample data, which are the same in every environment. */
    private static final Set<String> SHARED = Set.of("SNOWFLAKE", "SNOWFLAKE_SAMPLE_DATA");

    DatabaseName() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        // Another project is told once for each database, and only if its objects otherwise follow the connection.
        Set<String> told = new HashSet<>();
        for (Step step : subject.steps()) {
            List<String> databases = Stream.concat(databases(step.statement()), databasesInBodies(step.action()))
                    .filter(database -> !SHARED.contains(database) && isWrittenOut(database, step.action()))
                    .filter(database -> subject.head().setup().followsLayout()
                            || (bypassesConnection(subject, step, database)
                                    && !isHabit(subject, database)
                                    && told.add(database)))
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

    /** Whether the name stands where the environment's own database is meant, and is no mere source of rows. */
    private static boolean bypassesConnection(Subject subject, Step step, String database) {
        Schema end = subject.end();
        String own = subject.head().home().database();
        boolean namesOwnObject = database.equals(own)
                || step.statement() instanceof Command.Use
                || step.target()
                        .filter(id -> id.name().size() == id.family().depth()
                                && id.name().parts().get(0).equals(database))
                        .isPresent()
                || Stream.concat(step.target().stream(), step.usage().ids(Usage.Access.values()).stream())
                        .filter(id -> id.name().size() == 3
                                && id.name().parts().get(0).equals(database))
                        .map(id -> new Id(id.family(), id.name().tail(2)))
                        .anyMatch(twin -> end.has(twin) && !step.target().equals(Optional.of(twin)));
        return namesOwnObject
                && !end.has(Id.of(ObjectKind.DATABASE, Name.of(database)))
                && end.objects().stream()
                        .filter(object ->
                                object.kind().depth() == 3 && object.name().size() == 2)
                        .anyMatch(object ->
                                object.born().file().actions().stream().noneMatch(action -> isWrittenOut(own, action)));
    }

    /** A name that a placeholder gives, or has a part in, differs by environment. */
    private static boolean isWrittenOut(String database, Action action) {
        if (database.isEmpty()) {
            return false;
        }
        Pattern use = Pattern.compile("(?i)(?<![\\w${}.])" + Pattern.quote(database)
                + "\"?\\s*\\.|\\b(use|database)\\s+\"?" + Pattern.quote(database) + "(?![\\w$])");
        return use.matcher(action.file()
                        .migration()
                        .source()
                        .lines()
                        .skip(action.piece().position().line() - 1L)
                        .limit(action.piece().text().lines().count())
                        .collect(Collectors.joining("\n")))
                .find();
    }

    private static boolean isHabit(Subject subject, String database) {
        return subject.change().stream()
                .flatMap(change -> change.base().fromEmpty().steps().stream())
                .anyMatch(step -> databases(step.statement()).anyMatch(database::equals)
                        && isWrittenOut(database, step.action()));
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
