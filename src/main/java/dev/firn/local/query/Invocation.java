package dev.firn.local.query;

import dev.firn.sql.DataType;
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

    Typed text(int index) {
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
