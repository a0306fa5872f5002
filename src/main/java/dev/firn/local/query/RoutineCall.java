package dev.firn.local.query;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Context;
import dev.firn.local.session.Parsed;
import dev.firn.local.store.Entry;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** A call matched to one of the functions or procedures of its name, with each argument cast for its parameter. */
public record RoutineCall(Entry entry, Map<String, Typed> arguments) {
    public static RoutineCall resolve(Translator translator, ColumnScope scope, ObjectKind kind, Expression.Call call) {
        Context context = translator.context();
        List<Entry> overloads = context.catalog()
                .named(kind, context.qualify(kind, call.name()))
                .filter(context::sees)
                .toList();
        if (overloads.isEmpty()) {
            throw EngineException.compilation(
                    2141,
                    "42601",
                    "Unknown user-defined " + kind.name().toLowerCase(Locale.ROOT) + " " + call.name() + ".");
        }
        List<Typed> given = call.arguments().stream()
                .map(argument -> translator.expression(
                        argument instanceof Expression.Named named ? named.value() : argument, scope))
                .toList();
        Entry best = overloads.stream()
                .filter(entry -> accepts(parameters(entry), call))
                .max(Comparator.comparingLong(entry -> IntStream.range(0, given.size())
                        .filter(index -> given.get(index)
                                .is(parameters(entry).get(index).type().kind()))
                        .count()))
                .orElseThrow(() -> EngineException.compilation(
                        1044,
                        "42P13",
                        "Invalid argument types for function '" + call.name().last() + "': "
                                + given.stream().map(Typed::type).toList()));
        String language = best.get(Definition.Routine.class).language();
        if (!language.equals("SQL") && !translator.isCheckingOnly()) {
            throw EngineException.unsupported("running " + best.name() + ", which is written in " + language);
        }
        Map<String, Typed> arguments = new LinkedHashMap<>();
        List<Definition.Column> parameters = parameters(best);
        for (int index = 0; index < parameters.size(); index++) {
            Definition.Column parameter = parameters.get(index);
            int position = position(call, parameter, index);
            Typed value = position >= 0
                    ? given.get(position)
                    : translator.expression(
                            Parsed.expression(Objects.requireNonNull(parameter.defaultValue())), ColumnScope.NONE);
            arguments.put(parameter.name(), translator.casts().assign(value, parameter));
        }
        return new RoutineCall(context.access().require(best, "USAGE"), arguments);
    }

    /** Whether a NULL argument gives NULL without running the body. */
    public static boolean isStrict(Entry entry) {
        return entry.has("STRICT") || entry.has("RETURNS NULL ON NULL INPUT");
    }

    private static boolean accepts(List<Definition.Column> parameters, Expression.Call call) {
        int used = 0;
        for (int index = 0; index < parameters.size(); index++) {
            if (position(call, parameters.get(index), index) >= 0) {
                used++;
            } else if (parameters.get(index).defaultValue() == null) {
                return false;
            }
        }
        return used == call.arguments().size();
    }

    private static int position(Expression.Call call, Definition.Column parameter, int index) {
        return IntStream.range(0, call.arguments().size())
                .filter(position -> call.arguments().get(position) instanceof Expression.Named named
                        ? named.name().equals(parameter.name())
                        : position == index)
                .findFirst()
                .orElse(-1);
    }

    private static List<Definition.Column> parameters(Entry entry) {
        return entry.get(Definition.Routine.class).parameters();
    }
}
