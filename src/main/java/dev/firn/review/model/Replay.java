package dev.firn.review.model;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Columns;
import dev.firn.sql.effect.Outline;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What one action does to the catalog. A statement that would fail is taken to do what it says. */
final class Replay {
    private final Catalog catalog;
    private final Namespace namespace;
    private final Action action;

    Replay(Catalog catalog, Namespace namespace, Action action) {
        this.catalog = catalog;
        this.namespace = namespace;
        this.action = action;
    }

    Catalog apply() {
        Statement statement = action.statement();
        if (statement instanceof Create create) {
            return create(create);
        } else if (statement instanceof Command.Drop drop) {
            return drop(drop);
        } else if (statement instanceof Alter alter) {
            return catalog.find(namespace.id(alter.kind(), alter.name()))
                    .map(object -> alter(object, alter.change()))
                    .orElse(catalog);
        }
        return catalog;
    }

    private Catalog create(Create create) {
        Id id = namespace.id(create.kind(), create.name());
        Optional<DatabaseObject> old = catalog.find(id);
        if (old.isPresent() && create.mode() == Create.Mode.IF_NOT_EXISTS) {
            return catalog;
        }
        Namespace own = create.kind().depth() == 3 ? namespace.in(id.name().parent()) : namespace;
        // The query of a CREATE TABLE AS runs in the session; any other body belongs to its object's schema.
        DatabaseObject object =
                new DatabaseObject(id.name(), create, create.kind() == ObjectKind.TABLE ? namespace : own, action);
        if (create.mode() != Create.Mode.OR_REPLACE) {
            old.ifPresent(earlier -> object.born = earlier.born());
        }
        old.ifPresent(earlier -> object.overloads = earlier.overloads);
        describe(object, create.definition());
        return (create.mode() == Create.Mode.OR_REPLACE ? withoutContents(id) : catalog).with(object);
    }

    private void describe(DatabaseObject object, Definition definition) {
        if (definition instanceof Definition.Table table) {
            object.shape = result(object).declaredAs(table.columns());
            table.keys().forEach(key -> addKey(object, key));
        } else if (definition instanceof Definition.View view) {
            object.shape = result(object).declaredAs(view.columns());
        } else if (definition instanceof Definition.DynamicTable table) {
            object.shape = result(object).declaredAs(table.columns());
            object.frozen = table.frozenWhere() != null;
        } else if (definition instanceof Definition.Copy copy) {
            catalog.find(namespace.id(ObjectKind.TABLE, copy.source()))
                    .ifPresent(source -> object.shape = source.shape());
        } else if (definition instanceof Definition.Stream stream) {
            object.source = relatedTo(object, ObjectKind.TABLE, stream.source());
        } else if (definition instanceof Definition.Task task) {
            object.parents = task.after().stream()
                    .map(parent -> relatedTo(object, ObjectKind.TASK, parent))
                    .toList();
            object.conditioned = task.when() == null ? null : action;
        } else if (definition instanceof Definition.Routine routine) {
            object.overloads = new HashSet<>(object.overloads);
            object.overloads.add(routine.parameters().stream()
                    .map(parameter -> parameter.type().kind())
                    .toList());
        }
    }

    /** An unqualified name is looked for in the session's schema, and then beside the object. */
    private Id relatedTo(DatabaseObject object, ObjectKind kind, Name written) {
        Id inSession = namespace.id(kind, written);
        return catalog.has(inSession) ? inSession : object.namespace().id(kind, written);
    }

    private Shape result(DatabaseObject object) {
        return UsageReader.of(object, catalog).result();
    }

    private static void addKey(DatabaseObject object, Definition.Key key) {
        if (key.kind().equals("PRIMARY")) {
            object.primaryKey = key.columns();
        }
    }

    private Catalog drop(Command.Drop drop) {
        Id id = namespace.id(drop.kind(), drop.name());
        Set<List<DataType.Kind>> others = new HashSet<>();
        catalog.find(id).ifPresent(object -> others.addAll(object.overloads));
        others.remove(drop.signature().stream().map(DataType::kind).toList());
        if (!others.isEmpty()) {
            return catalog.with(catalog.find(id).orElseThrow().with(copy -> copy.overloads = others));
        }
        return withoutContents(id).changed(objects -> objects.remove(id));
    }

    /** Without what a schema or a database holds. */
    private Catalog withoutContents(Id container) {
        if (container.family() != ObjectKind.SCHEMA && container.family() != ObjectKind.DATABASE) {
            return catalog;
        }
        List<String> prefix = container.name().parts();
        boolean isOwnDatabase =
                container.family() == ObjectKind.DATABASE && prefix.get(0).equals(namespace.database());
        return catalog.changed(objects -> objects.keySet().removeIf(id -> {
            boolean isOurs = id.name().size() < id.family().depth();
            if (container.family() == ObjectKind.SCHEMA) {
                return id.family().depth() == 3 && id.name().parent().equals(container.name());
            }
            return id.family().depth() > 1
                    && (isOurs ? isOwnDatabase : id.name().parts().get(0).equals(prefix.get(0)));
        }));
    }

    private Catalog alter(DatabaseObject object, Alter.Change change) {
        if (change instanceof Alter.Rename rename) {
            return move(Map.of(object.id(), namespace.id(object.kind(), rename.to())));
        } else if (change instanceof Alter.Swap swap) {
            Id other = namespace.id(object.kind(), swap.with());
            return other.equals(object.id()) ? catalog : move(Map.of(object.id(), other, other, object.id()));
        }
        return catalog.with(object.with(copy -> edit(copy, change)));
    }

    /** A stream follows its table to the new name, and a schema takes its objects along. */
    private Catalog move(Map<Id, Id> moves) {
        UnaryOperator<Id> moved = id -> {
            Id schema = id.family().depth() == 3
                    ? moves.get(Id.of(ObjectKind.SCHEMA, id.name().parent()))
                    : null;
            return schema == null
                    ? moves.getOrDefault(id, id)
                    : new Id(id.family(), schema.name().child(id.name().last()));
        };
        return catalog.changed(objects -> {
            objects.clear();
            catalog.objects().stream()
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
            object.shape = new Shape(Columns.after(object.shape.columns(), change), complete);
        }
    }
}
