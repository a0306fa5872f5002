package dev.firn.schema;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Staging;
import dev.firn.sql.tree.Statement;
import dev.firn.sql.tree.Trees;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which of the databases that the migrations name is the connection's, where the configuration does not say. */
final class ProjectDatabase {
    private ProjectDatabase() {}

    /** The one whose objects they also name without it; or else the first that they create, use or grant on. Empty if there is none. */
    static String of(List<SourceFile> files, Name schema) {
        List<Statement> statements = files.stream()
                .flatMap(file -> file.actions().stream())
                .map(Action::statement)
                .toList();
        return writtenBothWays(files, schema)
                .or(() ->
                        statements.stream().flatMap(ProjectDatabase::madeOrUsed).findFirst())
                .or(() ->
                        statements.stream().flatMap(ProjectDatabase::grantedOn).findFirst())
                .orElse("");
    }

    private static Optional<String> writtenBothWays(List<SourceFile> files, Name schema) {
        Set<Name> named = new LinkedHashSet<>();
        Set<Name> others = new HashSet<>();
        for (SourceFile file : files) {
            Namespace session = new Namespace("", schema);
            for (Action action : file.actions()) {
                List<Name> together = relations(action, session);
                named.addAll(together);
                // A statement that has both names copies from one object to another.
                together.stream()
                        .filter(name -> name.size() == 3 && together.contains(name.tail(2)))
                        .forEach(others::add);
                session = Timeline.after(action.statement(), session);
            }
        }
        return named.stream()
                .filter(name -> name.size() == 3 && named.contains(name.tail(2)) && !others.contains(name))
                .collect(Collectors.groupingBy(name -> name.parts().get(0), TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    /** The tables, views and streams that a statement or its body names. */
    private static List<Name> relations(Action action, Namespace session) {
        Effect effect = Effect.of(action.statement());
        List<Name> targets = effect.targets().stream()
                .filter(name -> effect.kind().depth() == 3)
                .map(name -> session.qualify(effect.kind(), name))
                .toList();
        Namespace inside = targets.isEmpty() || effect.kind() == ObjectKind.TABLE
                ? session
                : session.in(targets.get(0).parent());
        List<Statement> code = Stream.concat(Stream.of(action.statement()), action.body().stream())
                .toList();
        Stream<Name> read = Stream.of(
                        Trees.find(code, Relation.Table.class).stream()
                                .filter(table -> table.computed() == null)
                                .map(Relation.Table::name),
                        Trees.find(code, Definition.Stream.class).stream().map(Definition.Stream::source),
                        Trees.find(code, Definition.Copy.class).stream().map(Definition.Copy::source),
                        Trees.find(code, Staging.Load.class).stream().map(Staging.Load::table))
                .flatMap(Function.identity())
                .map(name -> inside.qualify(ObjectKind.TABLE, name));
        return Stream.concat(targets.stream().filter(name -> effect.kind().isRelation()), read)
                .toList();
    }

    private static Stream<String> madeOrUsed(Statement statement) {
        Name name = null;
        if (statement instanceof Command.Use use
                && (use.kind() == ObjectKind.DATABASE
                        || (use.kind() == ObjectKind.SCHEMA && use.name().size() == 2))) {
            name = use.name();
        } else if (statement instanceof Create create
                && (create.kind() == ObjectKind.DATABASE
                        || (create.kind().depth() > 1
                                && create.name().size() == create.kind().depth()))) {
            name = create.name();
        }
        return Stream.ofNullable(name).map(full -> full.parts().get(0));
    }

    private static Stream<String> grantedOn(Statement statement) {
        return statement instanceof Command.Grant grant
                        && (grant.bulk().endsWith("DATABASE") || grant.kind() == ObjectKind.DATABASE)
                        && !grant.privileges().contains("IMPORTED PRIVILEGES")
                ? Stream.ofNullable(grant.on()).map(Name::last)
                : Stream.empty();
    }
}
