package dev.firn.local.routine;

import dev.firn.local.api.EngineException;
import dev.firn.local.query.ColumnScope;
import dev.firn.local.query.Translator;
import dev.firn.local.query.Typed;
import dev.firn.local.session.Context;
import dev.firn.local.session.Features;
import dev.firn.local.session.Frame;
import dev.firn.local.session.Listing;
import dev.firn.local.session.ObjectType;
import dev.firn.local.session.OptionRules;
import dev.firn.local.session.Parsed;
import dev.firn.local.store.Duck;
import dev.firn.local.store.Entry;
import dev.firn.sql.DataType;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Block;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Functions and procedures in SQL. A function's body is checked when it is created; a procedure's only for its syntax. */
public record RoutineType(ObjectKind kind) implements ObjectType {
    public static void register(Features features) {
        features.add(new ViewType());
        features.add(new RoutineType(ObjectKind.FUNCTION));
        features.add(new RoutineType(ObjectKind.PROCEDURE));
        features.addStatement(Command.Call.class, Calls::call);
        features.addStatement(
                Command.ExecuteImmediate.class,
                (context, execute) -> Calls.immediate(context, execute, value -> Calls.evaluate(context, value)));
        features.addStatement(Block.class, Calls::anonymous);
    }

    @Override
    public OptionRules options() {
        return OptionRules.of(kind);
    }

    @Override
    public Entry define(Context context, Create create, Entry fresh) {
        Definition.Routine routine = (Definition.Routine) create.definition();
        if (!routine.language().equals("SQL")) {
            throw EngineException.unsupported("a " + kind.words() + " in " + routine.language());
        }
        if (kind == ObjectKind.PROCEDURE) {
            Calls.body(routine);
        } else {
            context.within(Frame.insideOf(fresh), () -> checkFunction(context, routine));
        }
        return fresh.with(routine);
    }

    private static Typed checkFunction(Context context, Definition.Routine routine) {
        DataType declared = routine.returns();
        if (declared == null) {
            throw EngineException.unsupported("table functions");
        }
        Map<String, Typed> parameters = new HashMap<>();
        routine.parameters()
                .forEach(parameter -> parameters.put(
                        parameter.name(), new Typed("NULL::" + Duck.type(parameter.type()), parameter.type())));
        Typed body = new Translator(context)
                .checkingOnly()
                .expression(Parsed.expression(routine.body()), ColumnScope.NONE.withAliases(parameters));
        if (!body.type().is(declared.kind()) && !body.type().is(DataType.Kind.NULL)) {
            throw EngineException.compilation(
                    1433,
                    "42P13",
                    "Declared return type '" + declared + "' is incompatible with actual return type '" + body.type()
                            + "'");
        }
        return body;
    }

    @Override
    public Listing<Entry> listing(Context context) {
        return new Listing<Entry>()
                .time("created_on", Entry::created)
                .text("name", entry -> entry.name().last())
                .text("schema_name", Entry::schema)
                .text("is_builtin", entry -> "N")
                .text("arguments", entry -> entry.name().last() + entry.variant() + " RETURN " + returned(entry))
                .text("description", Entry::comment)
                .text("catalog_name", Entry::database)
                .text("language", entry -> "SQL");
    }

    public static String returned(Entry routine) {
        return Objects.toString(routine.get(Definition.Routine.class).returns(), "TABLE");
    }

    /** What tells the routines of one name apart. */
    public static String signature(List<DataType> types) {
        return types.stream()
                .map(type -> type.toString().replaceFirst("\\(.*", ""))
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
