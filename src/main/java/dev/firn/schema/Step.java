package dev.firn.schema;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One action of a deploy, with the objects as they were before it and as it left them. */
public record Step(Action action, Namespace namespace, Schema before, Schema after) {
    public Statement statement() {
        return action.statement();
    }

    public SourceFile file() {
        return action.file();
    }

    public Effect effect() {
        return Effect.of(statement());
    }

    /** The object that the statement creates, alters, drops or writes. */
    public Optional<Id> target() {
        Effect effect = effect();
        return effect.target().map(name -> namespace.id(effect.kind(), name));
    }

    /** The target as it was. */
    public Optional<DatabaseObject> was() {
        return target().flatMap(before::find);
    }

    /** The target as it now is. */
    public Optional<DatabaseObject> now() {
        return target().flatMap(after::find);
    }

    public boolean is(Create.Mode mode) {
        return statement() instanceof Create create && create.mode() == mode;
    }

    /** The objects whose life this step ends, by dropping or replacing them or their schema. */
    public List<DatabaseObject> ended() {
        return is(Create.Mode.OR_REPLACE) || statement() instanceof Command.Drop ? displaced() : List.of();
    }

    /** The objects that this step gives another name, by a rename or a swap of them or their schema. As they were. */
    public List<DatabaseObject> moved() {
        return effect().deed() == Effect.Deed.MOVE ? displaced() : List.of();
    }

    private List<DatabaseObject> displaced() {
        return before.objects().stream()
                .filter(object -> after.find(object.id())
                        .filter(now -> now.born().equals(object.born()))
                        .isEmpty())
                .toList();
    }

    /** What must exist for the statement to succeed. A task's or a procedure's body is not looked at yet. */
    public Usage usage() {
        if (!(statement() instanceof Create create)) {
            return UsageReader.of(statement(), action.position(), before, namespace);
        }
        List<Usage.Reference> needs = new ArrayList<>();
        Usage own = Usage.NONE;
        for (DatabaseObject object :
                now().filter(now -> now.defined().equals(action)).stream().toList()) {
            own = UsageReader.atCreation(object, before);
            if (create.kind().depth() == 3) {
                needs.add(named(ObjectKind.SCHEMA, object.name().parent()));
            }
            if (create.definition() instanceof Definition.Copy copy) {
                needs.add(named(ObjectKind.TABLE, copy.source()));
            }
            object.startedAt()
                    .filter(stream -> object.born().equals(action))
                    .ifPresent(stream -> needs.add(named(ObjectKind.STREAM, stream.name())));
        }
        needs.addAll(own.references());
        return new Usage(needs, own.columns(), own.unknownColumns(), own.result(), own.flows());
    }

    private Usage.Reference named(ObjectKind kind, Name name) {
        return new Usage.Reference(namespace.id(kind, name), Usage.Access.NAME, action.position());
    }

    /** What this CREATE would make if nothing had its name. */
    public DatabaseObject ifItWereNew() {
        Id id = target().orElseThrow();
        return new Replay(before.changed(objects -> objects.remove(id)), namespace, action)
                .apply()
                .find(id)
                .orElseThrow();
    }
}
