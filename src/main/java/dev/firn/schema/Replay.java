package dev.firn.schema;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Columns;
import dev.firn.sql.effect.Outline;
import dev.firn.sql.effect.Signatures;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Statement;
import dev.firn.sql.tree.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one action does to the schema. A statement that would fail is taken to do what it says. */
final class Replay {
    private final Schema schema;
    private final Namespace namespace;
    private final Action action;

    Replay(Schema schema, Namespace namespace, Action action) {
        this.schema = schema;
        this.namespace = namespace;
        this.action = action;
    }

    Schema apply() {
        Statement statement = action.statement();
        if (statement instanceof Create create) {
            return create(create);
        } else if (statement instanceof Command.Drop drop) {
            return drop(drop);
        } else if (statement instanceof Alter alter) {
            return schema.find(namespace.id(alter.kind(), alter.name()))
                    .map(object -> alter(object, alter.change()))
                    .orElse(schema);
        }
        Schema after = schema;
        for (Expression.Call call : Trees.find(statement, Expression.Call.class)) {
            Optional<DatabaseObject> root = Statements.namedIn(call, "SYSTEM$TASK_DEPENDENTS_ENABLE")
                    .flatMap(name -> schema.find(namespace.id(ObjectKind.TASK, name)));
            for (DatabaseObject task : root.stream()
                    .flatMap(first -> Stream.concat(Stream.of(first), schema.below(first).stream()))
                    .toList()) {
                after = after.with(task.with(copy -> copy.started = true));
            }
        }
        return after;
    }

    private Schema create(Create create) {
        Id id = namespace.id(create.kind(), create.name());
        Optional<DatabaseObject> old = schema.find(id);
        if (old.isPresent() && create.mode() == Create.Mode.IF_NOT_EXISTS) {
            return schema;
        }
        Namespace own = create.kind().depth() == 3 ? namespace.in(id.name().parent()) : namespace;
        // The query of a CREATE TABLE AS runs in the session; any other body belongs to its object's schema.
        DatabaseObject object =
                new DatabaseObject(id.name(), create, create.kind() == ObjectKind.TABLE ? namespace : own, action);
        if (create.mode() != Create.Mode.OR_REPLACE) {
            old.ifPresent(earlier -> {
                object.born = earlier.born();
                object.started = earlier.started;
                object.addedColumns = earlier.addedColumns;
            });
        }
        old.ifPresent(earlier -> object.overloads = earlier.overloads);
        describe(object, create.definition());
        old.filter(earlier -> create.mode() == Create.Mode.OR_ALTER)
                .ifPresent(earlier -> noteAdded(object, earlier.shape()));
        return (create.mode() == Create.Mode.OR_REPLACE ? withoutContents(id) : schema).with(object);
    }

    private void noteAdded(DatabaseObject table, Shape before) {
        table.addedColumns = new HashMap<>(table.addedColumns);
        table.shape
                .missingFrom(new Shape(before.columns(), true))
                .forEach(column -> table.addedColumns.put(column, action));
    }

    private void describe(DatabaseObject object, Definition definition) {
        if (definition instanceof Definition.Table table) {
            object.shape = result(object).declaredAs(table.columns());
            table.keys().forEach(key -> addKey(object, key));
            object.clustering = text(table.clusterBy());
        } else if (definition instanceof Definition.View view) {
            object.shape = result(object).declaredAs(view.columns());
        } else if (definition instanceof Definition.DynamicTable table) {
            object.shape = result(object).declaredAs(table.columns());
            object.frozen = table.frozenWhere() != null;
            object.clustering = text(table.clusterBy());
        } else if (definition instanceof Definition.Copy copy) {
            schema.find(namespace.id(ObjectKind.TABLE, copy.source())).ifPresent(source -> {
                object.shape = source.shape();
                object.clustering = source.clustering;
                object.primaryKey = source.primaryKey;
            });
        } else if (definition instanceof Definition.Stream stream) {
            object.source = relatedTo(object, ObjectKind.TABLE, stream.source());
        } else if (definition instanceof Definition.Task task) {
            object.parents = task.after().stream()
                    .map(parent -> relatedTo(object, ObjectKind.TASK, parent))
                    .toList();
            object.conditioned = task.when() == null ? null : action;
        } else if (definition instanceof Definition.Routine routine) {
            object.overloads = new TreeMap<>(object.overloads);
            object.overloads.put(Signatures.of(routine), action);
        }
    }

    /** An unqualified name is looked for in the session's schema, and then beside the object. */
    private Id relatedTo(DatabaseObject object, ObjectKind kind, Name written) {
        Id inSession = namespace.id(kind, written);
        return schema.has(inSession) ? inSession : object.namespace().id(kind, written);
    }

    private static String text(@Nullable Fragment clause) {
        return clause == null ? "" : clause.text();
    }

    private Shape result(DatabaseObject object) {
        return UsageReader.of(object, schema).result();
    }

    private static void addKey(DatabaseObject object, Definition.Key key) {
        if (key.kind().equals("PRIMARY")) {
            object.primaryKey = key.columns();
        }
    }

    private Schema drop(Command.Drop drop) {
        Id id = namespace.id(drop.kind(), drop.name());
        Map<String, Action> others =
                new TreeMap<>(schema.find(id).map(DatabaseObject::overloads).orElse(Map.of()));
        others.remove(Signatures.of(drop.signature()));
        if (!others.isEmpty()) {
            return schema.with(schema.find(id).orElseThrow().with(copy -> {
                copy.overloads = others;
                if (!others.containsValue(copy.defined)) {
                    copy.defined = others.values().iterator().next();
                    copy.create = (Create) copy.defined.statement();
                }
            }));
        }
        return withoutContents(id).changed(objects -> objects.remove(id));
    }

    /** Without what a schema or a database holds. */
    private Schema withoutContents(Id container) {
        if (container.family() != ObjectKind.SCHEMA && container.family() != ObjectKind.DATABASE) {
            return schema;
        }
        List<String> prefix = container.name().parts();
        boolean isOwnDatabase =
                container.family() == ObjectKind.DATABASE && prefix.get(0).equals(namespace.database());
        return schema.changed(objects -> objects.keySet().removeIf(id -> {
            boolean isOurs = id.name().size() < id.family().depth();
            if (container.family() == ObjectKind.SCHEMA) {
                return id.family().depth() == 3 && id.name().parent().equals(container.name());
            }
            return id.family().depth() > 1
                    && (isOurs ? isOwnDatabase : id.name().parts().get(0).equals(prefix.get(0)));
        }));
    }

    private Schema alter(DatabaseObject object, Alter.Change change) {
        if (change instanceof Alter.Rename rename) {
            return move(Map.of(object.id(), namespace.id(object.kind(), rename.to())));
        } else if (change instanceof Alter.Swap swap) {
            Id other = namespace.id(object.kind(), swap.with());
            return other.equals(object.id()) ? schema : move(Map.of(object.id(), other, other, object.id()));
        }
        return schema.with(object.with(copy -> edit(copy, change)));
    }

    /** A stream follows its table to the new name, and a schema takes its objects along. */
    private Schema move(Map<Id, Id> moves) {
        UnaryOperator<Id> moved = id -> {
            Id container = id.family().depth() == 3
                    ? moves.get(Id.of(ObjectKind.SCHEMA, id.name().parent()))
                    : null;
            return container == null
                    ? moves.getOrDefault(id, id)
                    : new Id(id.family(), container.name().child(id.name().last()));
        };
        return schema.changed(objects -> {
            objects.clear();
            schema.objects().stream()
                    .map(object -> object.with(copy -> {
                        copy.name = moved.apply(object.id()).name();
                        copy.source = object.streamSource().map(moved).orElse(null);
                    }))
                    .forEach(object -> objects.put(object.id(), object));
        });
    }

    private void edit(DatabaseObject object, Alter.Change change) {
        if (change instanceof Alter.SetOptions set) {
            object.options = object.options.with(set.options());
        } else if (change instanceof Alter.UnsetOptions unset) {
            object.options = object.options.without(unset.names());
        } else if (change instanceof Alter.AddKey add) {
            addKey(object, add.key());
        } else if (change instanceof Alter.ClusterBy cluster) {
            object.clustering = text(cluster.key());
        } else if (change instanceof Alter.Verb verb
                && List.of("RESUME", "SUSPEND").contains(verb.words())) {
            object.started = verb.words().equals("RESUME");
        } else if (change instanceof Alter.Freeze freeze) {
            object.frozen = freeze.where() != null;
        } else if (change instanceof Alter.ModifyBody) {
            object.defined = action;
        } else if (change instanceof Alter.ModifyWhen modify) {
            object.conditioned = modify.when() == null ? null : action;
        } else if (change instanceof Alter.Relink relink) {
            List<Id> named = relink.parents().stream()
                    .map(parent -> relatedTo(object, ObjectKind.TASK, parent))
                    .toList();
            Stream<Id> kept = object.parents.stream().filter(parent -> !named.contains(parent));
            object.parents = Stream.concat(kept, relink.add() ? named.stream() : Stream.empty())
                    .toList();
        } else {
            boolean complete = object.shape.complete() && !change.equals(Outline.UNKNOWN_CHANGE);
            Shape before = object.shape;
            object.shape = new Shape(Columns.after(before.columns(), change), complete);
            if (change instanceof Alter.AddColumns) {
                noteAdded(object, before);
            }
        }
    }
}
