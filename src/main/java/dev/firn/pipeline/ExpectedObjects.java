package dev.firn.pipeline;

import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Script;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.parse.Parser;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Statement;
import dev.firn.warehouse.History;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The objects that the applied migrations create and do not drop. What has gone can report nothing about itself. */
public final class ExpectedObjects {
    /** An object, as {@code schema.object}, and the file that creates it. */
    public record Expected(ObjectKind kind, Name name, String file) {
        public boolean isCheck() {
            return kind == ObjectKind.VIEW && name.last().startsWith("CHECK_");
        }

        public String cause() {
            return "%s creates it, but it is gone, or this role cannot see it.".formatted(file);
        }
    }

    private final Warehouse warehouse;
    private final List<Expected> objects = new ArrayList<>();
    private Name schema;

    /** Knows of none if the setting {@code expect_objects} is false, or if the database is ahead of the files. */
    public ExpectedObjects(Warehouse warehouse, Environment environment) {
        this.warehouse = warehouse;
        this.schema = environment.historySchema();
        if (environment
                .placeholder("expect_objects")
                .filter("false"::equalsIgnoreCase)
                .isPresent()) {
            return;
        }
        List<Migration> files = environment.migrations();
        History history = History.read(warehouse, environment.historyTable());
        if (!history.missingFrom(files).isEmpty()) {
            return;
        }
        List<Migration> pending = history.pending(files);
        for (Migration file :
                files.stream().filter(each -> !pending.contains(each)).toList()) {
            schema = environment.historySchema();
            file.statements().forEach(piece -> parsed(piece).ifPresent(statement -> follow(statement, file)));
        }
        objects.removeIf(object -> !environment.deploySettings().covers(object.name()) && !object.isCheck());
    }

    /** Those of this kind that the session cannot find. */
    public List<Expected> missing(ObjectKind kind) {
        List<Expected> wanted =
                objects.stream().filter(object -> object.kind() == kind).toList();
        if (wanted.isEmpty()) {
            return wanted;
        }
        Set<Name> found =
                warehouse.show(kind.plural()).stream().map(Row::objectName).collect(Collectors.toSet());
        return wanted.stream().filter(object -> !found.contains(object.name())).toList();
    }

    public List<Expected> missingChecks() {
        return missing(ObjectKind.VIEW).stream().filter(Expected::isCheck).toList();
    }

    private static Optional<Statement> parsed(Script.Piece piece) {
        try {
            return piece.snowflakeOnly().isPresent()
                    ? Optional.empty()
                    : Optional.of(unwrapped(Parser.statement(piece)));
        } catch (SqlSyntaxException notModelled) {
            return Optional.empty();
        }
    }

    private static Statement unwrapped(Statement statement) {
        return statement instanceof Command.ExecuteImmediate wrapper && wrapper.constant() != null
                ? Parser.statement(wrapper.constant().text())
                : statement;
    }

    private void follow(Statement statement, Migration file) {
        if (statement instanceof Create create && !create.modifiers().contains("TEMPORARY")) {
            forget(create.kind(), create.name());
            add(create.kind(), create.name(), file);
        } else if (statement instanceof Alter alter && alter.change() instanceof Alter.Rename rename) {
            forget(alter.kind(), alter.name());
            add(alter.kind(), rename.to(), file);
        } else if (statement instanceof Command.Drop drop) {
            forget(drop.kind(), drop.name());
        } else if (statement instanceof Command.Use use && use.kind() == ObjectKind.SCHEMA) {
            schema = use.name().tail(1);
        }
    }

    private void add(ObjectKind kind, Name name, Migration file) {
        if (kind.depth() == 3 && (name.size() < 3 || name.parent().parent().equals(warehouse.database()))) {
            objects.add(new Expected(kind, placed(name), file.fileName()));
        }
    }

    private void forget(ObjectKind kind, Name name) {
        objects.removeIf(object -> kind == ObjectKind.SCHEMA
                ? object.name().parent().equals(name.tail(1))
                : kind.sharesNamesWith(object.kind()) && object.name().equals(placed(name)));
    }

    private Name placed(Name name) {
        return name.size() == 1 ? schema.child(name.last()) : name.tail(2);
    }
}
