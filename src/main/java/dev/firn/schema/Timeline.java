package dev.firn.schema;

import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;

/** Migrations replayed in order, without running them. */
public record Timeline(Schema start, List<Step> steps, Schema end) {
    /** Each file starts in {@code home}, whatever the one before it did to the session. */
    public static Timeline replay(Schema start, List<SourceFile> files, Namespace home) {
        List<Step> steps = new ArrayList<>();
        Schema schema = start;
        for (SourceFile file : files) {
            Namespace namespace = home;
            for (Action action : file.actions()) {
                Schema after = PrivilegeReplay.after(
                        new Step(action, namespace, schema, new Replay(schema, namespace, action).apply()));
                steps.add(new Step(action, namespace, schema, after));
                schema = after;
                namespace = after(action.statement(), namespace);
            }
        }
        return new Timeline(start, List.copyOf(steps), schema);
    }

    /** The future grants of a database that reached a schema at the start, and that its own set aside at the end. */
    public List<Privilege> futureGrantsLost() {
        return end.hiddenFutureGrants().stream().filter(start::passesDown).toList();
    }

    /** The steps that come after one of this timeline's. */
    public List<Step> following(Step step) {
        return steps.subList(steps.indexOf(step) + 1, steps.size());
    }

    // https://docs.snowflake.com/en/sql-reference/sql/create-schema: a new schema or database becomes the session's.
    static Namespace after(Statement statement, Namespace namespace) {
        Effect effect = statement instanceof Command.Use use
                ? new Effect(Effect.Deed.CREATE, use.kind(), List.of(use.name()))
                : Effect.of(statement);
        if (effect.creates(ObjectKind.DATABASE)) {
            return namespace.in(
                    namespace.qualify(ObjectKind.SCHEMA, effect.targets().get(0).child("PUBLIC")));
        }
        return effect.creates(ObjectKind.SCHEMA)
                ? namespace.in(
                        namespace.qualify(ObjectKind.SCHEMA, effect.targets().get(0)))
                : namespace;
    }
}
