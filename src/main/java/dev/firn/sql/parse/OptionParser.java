package dev.firn.sql.parse;

import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.Token;
import dev.firn.sql.tree.Options;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code NAME = value} pairs. Which names an object takes is for its reader to say. */
final class OptionParser {
    private OptionParser() {}

    /** Reads pairs for as long as they come. */
    static Options all(Cursor cursor) {
        Map<String, Options.Value> values = new LinkedHashMap<>();
        while (one(cursor, values)) {
            cursor.accept(",");
        }
        return new Options(values);
    }

    /** Reads one pair into {@code values}, if one comes next. */
    static boolean one(Cursor cursor, Map<String, Options.Value> values) {
        return one(cursor, values, 0);
    }

    private static boolean one(Cursor cursor, Map<String, Options.Value> values, int depth) {
        boolean named = cursor.peek().isName() || (depth > 0 && cursor.peek().kind() == Token.Kind.STRING);
        if (!named || !cursor.peek(1).is("=")) {
            return false;
        }
        Token name = cursor.next();
        cursor.next();
        if (values.put(name.value(), value(cursor, depth)) != null) {
            throw SqlSyntaxException.invalid("duplicate property '" + name.value() + "'", name.position());
        }
        return true;
    }

    private static Options.Value value(Cursor cursor, int depth) {
        Token first = cursor.peek();
        if (first.kind() == Token.Kind.STRING) {
            return Options.Value.string(cursor.string());
        }
        if (first.kind() == Token.Kind.NUMBER || first.is("-")) {
            return number(cursor);
        }
        if (first.kind() == Token.Kind.WORD && !cursor.peek(1).is(".")) {
            return Options.Value.word(cursor.next().value());
        }
        if (first.kind() == Token.Kind.DOLLAR || first.kind() == Token.Kind.STAGE || first.is(":") || first.is("?")) {
            throw cursor.unsupported(
                    first.kind() == Token.Kind.STAGE
                            ? "a stage as the value of an option"
                            : "a variable as the value of an option");
        }
        if (!first.is("(")) {
            return Options.Value.word(cursor.name().sql());
        }
        if (depth > 3) {
            throw cursor.unexpected();
        }

        if (!cursor.peek(2).is("=")) {
            return new Options.Value("", false, cursor.bracketed(() -> value(cursor, depth + 1)), Map.of());
        }
        cursor.next();
        Map<String, Options.Value> nested = new LinkedHashMap<>();
        while (one(cursor, nested, depth + 1)) {
            cursor.accept(",");
        }
        cursor.expect(")");
        return new Options.Value("", false, List.of(), nested);
    }

    static Options.Value number(Cursor cursor) {
        return Options.Value.word(
                (cursor.accept("-") ? "-" : "") + cursor.take(Token.Kind.NUMBER).text());
    }

    /** Reads START, INCREMENT, ORDER or NOORDER of a sequence or an identity, if one comes next. */
    static boolean counting(Cursor cursor, Map<String, Options.Value> values) {
        String word = cursor.choose("START", "INCREMENT", "ORDER", "NOORDER");
        if (word == null) {
            return false;
        }
        if (word.endsWith("ORDER")) {
            values.put("ORDERED", Options.Value.word(word.equals("ORDER") ? "TRUE" : "FALSE"));
        } else {
            cursor.accept("WITH", "BY");
            cursor.accept("=");
            values.put(word, number(cursor));
        }
        return true;
    }

    /** Strings separated by commas, with no brackets. */
    static Options.Value strings(Cursor cursor) {
        return new Options.Value("", false, cursor.separated(() -> Options.Value.string(cursor.string())), Map.of());
    }
}
