package dev.firn.local.table;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.query.Translator;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Listing;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Dml;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs DML and TRUNCATE. */
public final class Writes {
    private Writes() {}

    /** Translates the statement now, and returns the work of running it. */
    public static Supplier<Counts> plan(Context context, Translator translator, Entry target, Dml statement) {
        return statement instanceof Dml.Insert insert
                ? new Insertion(context, translator, target, insert)
                : new Rewrite(context, translator, target, statement);
    }

    /** The table of that name, which must be one that DML may change. */
    public static Entry target(Context context, Name name) {
        Entry entry = context.find(ObjectKind.TABLE, name).orElseThrow(() -> {
            Name full = context.qualify(ObjectKind.TABLE, name);
            context.requireParent(full);
            return EngineException.compilation(2003, "42S02", "Table '" + full + "' does not exist or not authorized.");
        });
        if (entry.kind() != ObjectKind.TABLE) {
            throw Errors.wrongKind(entry.kind(), ObjectKind.TABLE);
        }
        return entry;
    }

    static Result run(Context context, Dml statement) {
        return context.changeRows(() -> {
            Translator translator = new Translator(context);
            Entry target = target(context, translator.name(statement.target()));
            actions(statement).forEach(action -> context.access().require(target, action.name()));
            if (statement instanceof Dml.Insert insert && insert.overwrite()) {
                context.access().require(target, "DELETE");
            }
            Counts counts = plan(context, translator, target, statement).get();
            translator.consume();
            return result(statement, counts);
        });
    }

    static Result truncate(Context context, Command.Truncate truncate) {
        return context.transaction().write(() -> {
            if (!truncate.ifExists()
                    || context.find(ObjectKind.TABLE, truncate.table()).isPresent()) {
                RowWriter writer =
                        new RowWriter(context, context.access().require(target(context, truncate.table()), "TRUNCATE"));
                writer.retire("true");
                writer.save(writer.table().truncated());
            }
            return Result.done();
        });
    }

    private static Set<Dml.Action> actions(Dml statement) {
        Set<Dml.Action> actions = EnumSet.noneOf(Dml.Action.class);
        if (statement instanceof Dml.Merge merge) {
            merge.clauses().forEach(clause -> actions.add(clause.action()));
        } else {
            actions.add(
                    statement instanceof Dml.Insert
                            ? Dml.Action.INSERT
                            : statement instanceof Dml.Update ? Dml.Action.UPDATE : Dml.Action.DELETE);
        }
        return actions;
    }

    private static Result result(Dml statement, Counts counts) {
        Set<Dml.Action> actions = actions(statement);
        Result.Kind kind = statement instanceof Dml.Merge
                ? Result.Kind.MERGE
                : Result.Kind.valueOf(actions.iterator().next().name());
        Listing<Counts> listing = new Listing<>();
        for (Dml.Action action : actions) {
            listing.number(
                    "number of rows " + action.name().toLowerCase(Locale.ROOT)
                            + (action == Dml.Action.INSERT ? "ed" : "d"),
                    all -> all.of(action));
        }
        if (kind == Result.Kind.UPDATE) {
            listing.number("number of multi-joined rows updated", Counts::multiJoined);
        }
        return listing.of(kind, Stream.of(counts));
    }
}
