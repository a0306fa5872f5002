package dev.firn.local.stage;

import dev.firn.local.api.Result;
import dev.firn.local.query.ColumnScope;
import dev.firn.local.query.Translator;
import dev.firn.local.query.Typed;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.store.Duck;
import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.Position;
import dev.firn.sql.tree.Expression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Has DuckDB put each line of an unloaded file together as one string, since its own writer quotes by other rules.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/data-unload-considerations">Unloading considerations</a>
 */
final class UnloadedLines {
    private final Translator translator;
    private final StagedFormat format;

    /** What to write for each character that has a meaning, in the order to replace them. */
    private final Map<String, String> escapes = new LinkedHashMap<>();

    UnloadedLines(Translator translator, StagedFormat format) {
        this.translator = translator;
        this.format = format;
        String enclosure = format.enclosure();
        String escape = enclosure.isEmpty() ? format.unenclosedEscape() : format.enclosedEscape();
        if (!escape.isEmpty()) {
            List<String> special = enclosure.isEmpty()
                    ? List.of(escape, format.fieldDelimiter(), "\r", "\n")
                    : List.of(escape, enclosure);
            special.stream().filter(text -> !text.isEmpty()).forEach(text -> escapes.put(text, escape + text));
        } else if (!enclosure.isEmpty()) {
            escapes.put(enclosure, enclosure + enclosure);
        }
    }

    /** A query with one column, whose name is the header line. */
    String query(DuckQuery rows) {
        List<Result.Column> columns = rows.columns();
        String line = IntStream.range(0, columns.size())
                .mapToObj(
                        index -> field(new Typed("c" + index, columns.get(index).type())))
                .collect(Collectors.joining(", ", "concat_ws(" + Duck.literal(format.fieldDelimiter()) + ", ", ")"));
        String header = columns.stream()
                .map(column -> label(column.name()))
                .collect(Collectors.joining(format.fieldDelimiter()));
        return "select " + line + " as " + Duck.identifier(header) + " from (" + rows.sql() + ")";
    }

    private String field(Typed value) {
        String text = text(value);
        String whenNull = Duck.literal(format.nullWords().stream()
                .findFirst()
                .map(word -> format.enclosure() + word + format.enclosure())
                .orElse(""));
        boolean bare = value.type().numeric() || value.type().is(DataType.Kind.BOOLEAN);
        return "coalesce(" + (bare ? text : protectedText(text)) + ", " + whenNull + ")";
    }

    private String text(Typed value) {
        ColumnScope scope = ColumnScope.NONE.withAliases(Map.of("VALUE", value));
        Expression column = new Expression.Column(Name.of("VALUE"), Position.START);
        Expression text = format.pattern(value.type())
                .map(pattern -> Conversion.call("TO_CHAR", column, new Expression.Literal(DataType.Kind.TEXT, pattern)))
                .orElseGet(() -> new Expression.Cast(column, DataType.TEXT, false));
        return translator.expression(text, scope).sql();
    }

    private String protectedText(String text) {
        String escaped = text;
        for (Map.Entry<String, String> escape : escapes.entrySet()) {
            escaped = "replace(" + escaped + ", " + Duck.literal(escape.getKey()) + ", "
                    + Duck.literal(escape.getValue()) + ")";
        }
        if (!format.enclosure().isEmpty()) {
            String mark = Duck.literal(format.enclosure());
            return "(" + mark + " || " + escaped + " || " + mark + ")";
        }
        String empty = format.emptyIsNull()
                ? refusal(
                        "Cannot unload empty string without file format option field_optionally_enclosed_by being specified.")
                : "''";
        String delimiters = "contains(%1$s, chr(10)) or (%2$s <> '' and contains(%1$s, %2$s))"
                .formatted(text, Duck.literal(format.fieldDelimiter()));
        return "case when %s = '' then %s when %s then %s else %s end"
                .formatted(
                        text,
                        empty,
                        escapes.isEmpty() ? delimiters : "false",
                        refusal(
                                "Cannot unload a string that holds a delimiter without an escape or an enclosing character."),
                        escaped);
    }

    private String label(String name) {
        String escaped = name;
        for (Map.Entry<String, String> escape : escapes.entrySet()) {
            escaped = escaped.replace(escape.getKey(), escape.getValue());
        }
        return format.enclosure() + escaped + format.enclosure();
    }

    private static String refusal(String message) {
        return Duck.raise(100_088, "22000", Duck.literal(message));
    }
}
