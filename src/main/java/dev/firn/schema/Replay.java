package dev.firn.schema;

import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Signatures;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Statement;
import dev.firn.sql.tree.Trees;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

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
                    .map(object -> alter(object, alter))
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
        Namespace own = create.kind().depth() == 3 ? namespace.in(id.name().parent()) : namespace;
        // The query of a CREATE TABLE AS runs in the session; any other body belongs to its object's schema.
        DatabaseObject object =
                new DatabaseObject(id.name(), create, create.kind() == ObjectKind.TABLE ? namespace : own, action);
        String signature = object.key().signature();
        Optional<DatabaseObject> old = schema.find(id);
        if (create.mode() == Create.Mode.IF_NOT_EXISTS
                && old.filter(was -> signature.isEmpty() || was.overloads.containsKey(signature))
                        .isPresent()) {
            return schema;
        }
        Alteration alteration = new Alteration(schema, namespace, action, object);
        Optional<DatabaseObject> kept = old.filter(earlier -> create.mode() != Create.Mode.OR_REPLACE);
        kept.ifPresent(earlier -> {
            object.started = earlier.started;
            object.addedColumns = earlier.addedColumns;
            object.attachments = earlier.attachments;
        });
        alteration.define(create);
        if (!signature.isEmpty()) {
            DatabaseObject overload = object.with(copy ->
                    kept.map(was -> was.overloads.get(signature)).ifPresent(earlier -> copy.born = earlier.born));
            object.overloads = new TreeMap<>(old.map(DatabaseObject::overloads).orElse(Map.of()));
            object.overloads.put(signature, overload);
        } else {
            old.ifPresent(earlier -> object.overloads = earlier.overloads);
        }
        kept.ifPresent(earlier -> object.born = earlier.born());
        old.filter(earlier -> create.mode() == Create.Mode.OR_ALTER)
                .ifPresent(earlier -> alteration.noteAdded(earlier.shape()));
        return (create.mode() == Create.Mode.OR_REPLACE ? withoutContents(id) : schema).with(object);
    }

    private Schema drop(Command.Drop drop) {
        Id id = namespace.id(drop.kind(), drop.name());
        Map<String, DatabaseObject> others =
                new TreeMap<>(schema.find(id).map(DatabaseObject::overloads).orElse(Map.of()));
        others.remove(Signatures.of(drop.signature()));
        if (!others.isEmpty()) {
            return schema.with(schema.find(id).orElseThrow().with(copy -> {
                copy.overloads = others;
                if (!others.containsKey(copy.key().signature())) {
                    copy.defined = others.values().iterator().next().defined;
                    copy.create = (Create) copy.defined.statement();
                }
            }));
        }
        return withoutContents(id).changed(objects -> {
            objects.remove(id);
            if (drop.kind() == ObjectKind.TAG) {
                objects.replaceAll((key, object) -> object.with(copy -> copy.attachments = copy.attachments.stream()
                        .filter(tag ->
                                tag.kind() != ObjectKind.TAG || !id.name().equals(tag.name()))
                        .toList()));
            }
        });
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

    private Schema alter(DatabaseObject object, Alter alter) {
        Alter.Change change = alter.change();
        if (change instanceof Alter.Rename rename) {
            return move(Map.of(object.id(), namespace.id(object.kind(), rename.to())));
        } else if (change instanceof Alter.Swap swap) {
            Id other = namespace.id(object.kind(), swap.with());
            return other.equals(object.id()) ? schema : move(Map.of(object.id(), other, other, object.id()));
        }
        return schema.with(object.withOverload(
                Signatures.of(alter.signature()),
                copy -> new Alteration(schema, namespace, action, copy).apply(change)));
    }

    /** Streams, foreign keys, tags and policies follow to the new name, and a schema takes its objects along. */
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
                        copy.keys = object.keys.stream()
                                .map(key -> key.references() == null
                                        ? key
                                        : key.referring(
                                                moved.apply(Id.relation(key.references()))
                                                        .name(),
                                                key.referenced()))
                                .toList();
                        copy.attachments = object.attachments.stream()
                                .map(link -> link.to(moved.apply(Id.of(link.kind(), link.target()))
                                        .name()))
                                .toList();
                    }))
                    .forEach(object -> objects.put(object.id(), object));
        });
    }
}
