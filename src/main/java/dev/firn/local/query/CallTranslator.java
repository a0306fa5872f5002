package dev.firn.local.query;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Arguments;
import dev.firn.local.session.Context;
import dev.firn.local.session.Features;
import dev.firn.local.session.Parsed;
import dev.firn.local.session.Value;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Translates a function call: a built-in, a system function, or a SQL function, which is expanded in place. */
final class CallTranslator {
    private static final FunctionTable SCALARS = new FunctionTable();

    static {
        TextFunctions.addTo(SCALARS);
        NumberFunctions.addTo(SCALARS);
        ConditionalFunctions.addTo(SCALARS);
        ConversionFunctions.addTo(SCALARS);
        DateFunctions.addTo(SCALARS);
        ContextFunctions.addTo(SCALARS);
    }

    private final Translator translator;
    private final Context context;
    private final ColumnScope scope;
    private final Expression.Call call;

    CallTranslator(Translator translator, ColumnScope scope, Expression.Call call) {
        this.translator = translator;
        this.context = translator.context();
        this.scope = scope;
        this.call = call;
    }

    Typed translate() {
        String name = call.name().size() == 1 ? call.name().last() : "";
        if (Aggregates.NAMES.contains(name)) {
            return new Aggregates(translator, scope, call).translate();
        }
        Optional<Features.SystemFunction> system = context.features().systemFunction(name);
        boolean known = SCALARS.has(name)
                || system.isPresent()
                || !name.equals(call.name().last())
                || isDefined();
        if (!known) {
            throw EngineException.unsupported(
                    "the function " + name + " (check its spelling, and the schema if it is yours)");
        }
        if (call.window() != null || call.distinct() || !call.withinGroup().isEmpty()) {
            throw EngineException.compilation(
                    2060,
                    "42601",
                    "Invalid function type [" + call.name() + "] for window function, DISTINCT or WITHIN GROUP.");
        }
        if (system.isPresent()) {
            Object answer = translator.isCheckingOnly()
                    ? null
                    : system.get().answer().apply(context, constantArguments(translator, call, scope));
            return Typed.of(new Value(system.get().type(), answer));
        }
        return SCALARS.has(name)
                ? SCALARS.translate(new Invocation(translator, name, builtInArguments(name)))
                : expanded();
    }

    private boolean isDefined() {
        return context.existing(ObjectKind.SCHEMA) != null
                && context.find(ObjectKind.FUNCTION, call.name()).isPresent();
    }

    private List<Typed> builtInArguments(String name) {
        List<Typed> arguments = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            arguments.add(
                    arguments.isEmpty()
                                    && DateFunctions.PART_FIRST.contains(name)
                                    && argument instanceof Expression.Column part
                            ? Typed.of(Value.of(part.name().last()))
                            : translator.expression(argument, scope));
        }
        return arguments;
    }

    private Typed expanded() {
        RoutineCall routine = RoutineCall.resolve(translator, scope, ObjectKind.FUNCTION, call);
        Definition.Routine definition = routine.entry().get(Definition.Routine.class);
        Expression body = Parsed.expression(definition.body());
        Typed result = translator.inside(
                routine.entry(),
                body,
                () -> translator.expression(body, ColumnScope.NONE.withAliases(routine.arguments())));
        result = translator.casts().cast(result, Objects.requireNonNull(definition.returns()));
        if (routine.isStrict() && !routine.arguments().isEmpty()) {
            return new Typed(
                    "case when " + Typed.list(List.copyOf(routine.arguments().values()), " is not null and ")
                            + " is not null then " + result.sql() + " end",
                    result.type());
        }
        return result;
    }

    static Arguments constantArguments(Translator translator, Expression.Call call, ColumnScope scope) {
        Map<String, Value> values = new LinkedHashMap<>();
        for (Expression argument : call.arguments()) {
            String name = argument instanceof Expression.Named named ? named.name() : String.valueOf(values.size() + 1);
            Expression value = argument instanceof Expression.Named named ? named.value() : argument;
            values.put(name, translator.evaluate(translator.expression(value, scope)));
        }
        return new Arguments(call.name().last(), values, translator::convert);
    }
}
