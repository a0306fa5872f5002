package dev.firn.review.drift;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** For each object, the migrations' own statements that made it what it is: its last CREATE and the ALTERs since. */
final class Recipes {
    /** The kinds that keep their state, links and grants under CREATE OR ALTER, and would not if they were replaced. */
    private static final Set<ObjectKind> ALTERABLE = Set.of(
            ObjectKind.TASK, ObjectKind.DYNAMIC_TABLE, ObjectKind.STAGE, ObjectKind.FILE_FORMAT, ObjectKind.ALERT);

    private static final String OPENING = "(?is)^create\\s+(or\\s+(replace|alter)\\s+)?";

    private final Map<ObjectKey, List<Line>> recipes = new LinkedHashMap<>();
    private Name schema;

    private record Line(Statement statement, String sql) {}

    Recipes(Name schema) {
        this.schema = schema;
    }

    /** Where names without a schema now lead. */
    void use(Name other) {
        schema = other.tail(1);
    }

    /** What a statement creates, alters or drops. */
    Optional<ObjectKey> target(Statement statement) {
        if (statement instanceof Create create) {
            return Optional.of(key(create.kind(), create.name()));
        }
        if (statement instanceof Alter alter) {
            return Optional.of(key(alter.kind(), alter.name()));
        }
        return statement instanceof Command.Drop drop ? Optional.of(key(drop.kind(), drop.name())) : Optional.empty();
    }

    ObjectKey key(ObjectKind kind, Name name) {
        return ObjectKey.of(
                kind, kind.depth() < 3 ? name.tail(1) : name.size() == 1 ? schema.child(name.last()) : name.tail(2));
    }

    void add(Statement statement, String sql) {
        if (statement instanceof Command.Use use && use.kind() == ObjectKind.SCHEMA) {
            use(use.name());
        }
        target(statement).ifPresent(object -> {
            List<Line> lines = recipes.computeIfAbsent(object, key -> new ArrayList<>());
            if (statement instanceof Command.Drop drop) {
                lines.removeIf(line -> !object.kind().isRoutine()
                        || arguments(line.statement()) == drop.signature().size());
                return;
            }
            if (statement instanceof Create create
                    && !lines.isEmpty()
                    && !object.kind().isRoutine()) {
                if (create.mode() == Create.Mode.IF_NOT_EXISTS) {
                    return;
                }
                lines.clear();
            }
            lines.add(new Line(statement, sql));
            if (statement instanceof Alter alter && alter.change() instanceof Alter.Rename rename) {
                recipes.put(key(alter.kind(), rename.to()), recipes.remove(object));
            }
        });
    }

    private static int arguments(Statement statement) {
        return statement instanceof Create create && create.definition() instanceof Definition.Routine routine
                ? routine.parameters().size()
                : -1;
    }

    /** The warehouses that the migrations create or alter. */
    List<Name> warehouses() {
        return recipes.keySet().stream()
                .filter(key -> key.kind() == ObjectKind.WAREHOUSE)
                .map(ObjectKey::name)
                .toList();
    }

    /** Whether a migration gives the object this option. */
    boolean states(ObjectKey object, String option) {
        return lines(object).stream()
                .map(Line::statement)
                .anyMatch(statement -> statement instanceof Create create
                        ? create.options().has(option)
                        : statement instanceof Alter alter
                                && alter.change() instanceof Alter.SetOptions set
                                && set.options().has(option));
    }

    /** Its place among the objects in the order of their making, which puts what it reads before it. */
    int rank(ObjectKey object) {
        return new ArrayList<>(recipes.keySet()).indexOf(object.unsigned());
    }

    /** Statements that make the object. Empty if it came from a block or a procedure, and not from a plain statement. */
    List<String> toCreate(ObjectKey object) {
        return lines(object).stream().map(Line::sql).toList();
    }

    /** The same for an object that exists in another form. */
    List<String> toRedefine(ObjectKey object) {
        String opening = ALTERABLE.contains(object.kind()) ? "create or alter " : "create or replace ";
        return lines(object).stream()
                .map(line -> line.statement() instanceof Create create && create.mode() != Create.Mode.OR_REPLACE
                        ? line.sql()
                                .replaceFirst(OPENING, opening)
                                .replaceFirst("(?i)^([a-z\\s]+?)\\sif\\s+not\\s+exists\\b", "$1")
                        : line.sql())
                .toList();
    }

    /** How a table's migrations declare the default of one of its columns, with the word DEFAULT before it. */
    String defaultOf(ObjectKey table, Name column) {
        List<Definition.Column> declared = new ArrayList<>();
        for (Line line : lines(table)) {
            if (line.statement() instanceof Create create
                    && create.definition() instanceof Definition.Table definition) {
                declared.addAll(definition.columns());
            } else if (line.statement() instanceof Alter alter && alter.change() instanceof Alter.AddColumns added) {
                declared.addAll(added.columns());
            }
        }
        return declared.stream()
                .filter(each -> each.name().equals(column.last()))
                .flatMap(each -> Optional.ofNullable(each.defaultValue()).stream())
                .map(value -> " default " + value.text())
                .reduce((earlier, later) -> later)
                .orElse("");
    }

    private List<Line> lines(ObjectKey object) {
        return recipes.getOrDefault(object.unsigned(), List.of());
    }
}
