package dev.firn.local.query;

import dev.firn.local.api.EngineException;
import dev.firn.sql.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Built-in functions by name and number of arguments. A function that is not here is refused, never passed through. */
final class FunctionTable {
    static final int ANY = Integer.MAX_VALUE;

    private final Map<String, List<Form>> forms = new HashMap<>();

    private record Form(int least, int most, Function<Invocation, Typed> translation) {}

    /** {@code names} are synonyms, separated by spaces. */
    void add(String names, int least, int most, Function<Invocation, Typed> translation) {
        for (String name : names.split(" ", -1)) {
            forms.computeIfAbsent(name, key -> new ArrayList<>()).add(new Form(least, most, translation));
        }
    }

    /** A function that is a DuckDB template. Each parameter is a letter: Text, Whole, Float, Boolean or Date. */
    void add(String names, String parameters, DataType result, String template) {
        add(
                names,
                parameters.length(),
                parameters.length(),
                call -> Typed.of(
                        result,
                        template,
                        IntStream.range(0, call.count())
                                .mapToObj(index -> argument(call, index, parameters.charAt(index)))
                                .toArray(Typed[]::new)));
    }

    private static Typed argument(Invocation call, int index, char parameter) {
        return switch (parameter) {
            case 'T' -> call.text(index);
            case 'W' -> call.whole(index);
            case 'F' -> call.casts().cast(call.numeric(index), DataType.FLOAT);
            case 'B' -> call.casts().cast(call.any(index), DataType.BOOLEAN);
            case 'D' -> call.casts().cast(call.casts().temporal(call.any(index)), DataType.DATE);
            default -> throw new IllegalArgumentException("Parameter " + parameter + " of " + call.name());
        };
    }

    boolean has(String name) {
        return forms.containsKey(name);
    }

    Typed translate(Invocation call) {
        List<Form> candidates = forms.getOrDefault(call.name(), List.of());
        if (candidates.stream().allMatch(form -> call.count() < form.least())) {
            throw EngineException.compilation(
                    938, "22023", "not enough arguments for function [" + call.name() + "], got " + call.count());
        }
        return candidates.stream()
                .filter(form -> call.count() >= form.least() && call.count() <= form.most())
                .findFirst()
                .orElseThrow(() -> EngineException.unsupported(call.name() + " with " + call.count() + " arguments"))
                .translation()
                .apply(call);
    }
}
