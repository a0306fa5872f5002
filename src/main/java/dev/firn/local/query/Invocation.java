package dev.firn.local.query;

import dev.firn.local.api.EngineException;
import dev.firn.sql.DataType;
import dev.firn.sql.DataType.Kind;
import java.util.List;

/** The translated arguments of a call to a built-in function, with the conversions that functions commonly want. */
record Invocation(Translator translator, String name, List<Typed> arguments) {
    Casts casts() {
        return translator.casts();
    }

    int count() {
        return arguments.size();
    }

    Typed any(int index) {
        return arguments.get(index);
    }

    Typed as(int index, DataType type) {
        return casts().cast(any(index), type);
    }

    /** The bytes of a binary, or those of text in UTF-8. */
    Typed bytes(int index) {
        return any(index).is(Kind.BINARY) ? any(index) : Typed.of(DataType.BINARY, "hex(#0::VARCHAR)", text(index));
    }

    /** A VARIANT, an OBJECT or an ARRAY, or else what Snowflake turns into one unasked. */
    Typed variant(int index) {
        Typed value = any(index);
        if (!value.type().semiStructured()
                && !value.type().numeric()
                && !value.is(Kind.BOOLEAN)
                && !value.is(Kind.NULL)) {
            throw invalidTypes();
        }
        return casts().cast(value, DataType.VARIANT);
    }

    EngineException invalidTypes() {
        return EngineException.compilation(
                1044,
                "42P13",
                "Invalid argument types for function '" + name + "': "
                        + arguments.stream().map(Typed::type).toList());
    }

    Typed text(int index) {
        if (any(index).is(Kind.BINARY)) {
            throw EngineException.unsupported(name + " of a BINARY");
        }
        if (any(index).is(Kind.OBJECT) || any(index).is(Kind.ARRAY)) {
            throw invalidTypes();
        }
        return casts().cast(any(index), DataType.TEXT);
    }

    Typed numeric(int index) {
        return casts().numeric(any(index));
    }

    Typed whole(int index) {
        return casts().whole(any(index));
    }

    String constantText(int index, String otherwise) {
        return index < count() ? any(index).constantText("argument " + (index + 1) + " of " + name) : otherwise;
    }

    int constantInt(int index, int otherwise) {
        return index < count() ? any(index).constantInt("argument " + (index + 1) + " of " + name) : otherwise;
    }
}
