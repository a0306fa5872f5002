package dev.firn.local.query;

import dev.firn.local.api.EngineException;
import dev.firn.local.computed.Operations;
import dev.firn.local.session.Value;
import dev.firn.sql.DataType;
import dev.firn.sql.DataType.Kind;
import java.math.BigDecimal;

/** String and regular expression functions. See https://docs.snowflake.com/en/sql-reference/functions-string */
final class TextFunctions {
    private static final DataType TEXT = DataType.TEXT;
    private static final DataType COUNT = DataType.number(18, 0);

    private static final String NOT_NEGATIVE = "case when #0 < 0 then 0 else #0 end";

    private TextFunctions() {}

    static void addTo(FunctionTable table) {
        table.add("UPPER", "T", TEXT, "upper(#0)");
        table.add("LOWER", "T", TEXT, "lower(#0)");
        table.add(
                "LENGTH LEN CHAR_LENGTH OCTET_LENGTH",
                1,
                1,
                call -> call.any(0).is(Kind.BINARY)
                        ? Typed.of(COUNT, "(strlen(#0) // 2)", call.any(0))
                        : Typed.of(COUNT, call.name().startsWith("OCTET") ? "strlen(#0)" : "length(#0)", call.text(0)));
        table.add("BIT_LENGTH", 1, 1, call -> Typed.of(COUNT, "(strlen(#0) * 4)", call.bytes(0)));
        table.add("INSERT", "TWWT", TEXT, "(left(#0, #1 - 1) || #3 || substr(#0, #1 + #2))");

        table.add("STRTOK", "T", TEXT, Operations.call("STRTOK", "#0", "' '", "'1'"));
        table.add("STRTOK", "TT", TEXT, Operations.call("STRTOK", "#0", "#1", "'1'"));
        table.addComputed("STRTOK", "TTW", 3, TEXT);
        table.add(
                "POSITION CHARINDEX",
                "TTW",
                COUNT,
                "case when strpos(substr(#1, #2), #0) = 0 then 0 else strpos(substr(#1, #2), #0) + #2 - 1 end");
        table.add("LIKE", "TT", DataType.BOOLEAN, "(#0 like #1)");
        table.add("ILIKE", "TT", DataType.BOOLEAN, "(#0 ilike #1)");
        table.add("TRIM LTRIM RTRIM", 1, 2, TextFunctions::trim);
        table.add(
                "SUBSTR SUBSTRING",
                2,
                3,
                call -> new Typed(
                        "substr(" + call.text(0).sql() + ", "
                                + bounded(call.whole(1), "case when #0 = 0 then 1 else #0 end")
                                + (call.count() == 3 ? ", " + bounded(call.whole(2), NOT_NEGATIVE) : "") + ")",
                        TEXT));
        table.add(
                "LEFT RIGHT",
                2,
                2,
                call -> new Typed(
                        call.name() + "(" + call.text(0).sql() + ", " + bounded(call.whole(1), NOT_NEGATIVE) + ")",
                        TEXT));
        table.add("LPAD", "TW", TEXT, "lpad(#0, #1::INTEGER, ' ')");
        table.add("LPAD", "TWT", TEXT, "lpad(#0, #1::INTEGER, #2)");
        table.add("RPAD", "TW", TEXT, "rpad(#0, #1::INTEGER, ' ')");
        table.add("RPAD", "TWT", TEXT, "rpad(#0, #1::INTEGER, #2)");
        table.add("REPLACE", "TT", TEXT, "replace(#0, #1, '')");
        table.add("REPLACE", "TTT", TEXT, "replace(#0, #1, #2)");
        table.add("TRANSLATE", "TTT", TEXT, "translate(#0, #1, #2)");
        table.add("REPEAT", "TW", TEXT, "repeat(#0, #1)");
        table.add("SPACE", "W", TEXT, "repeat(' ', #0)");
        table.add("REVERSE", "T", TEXT, "reverse(#0)");
        table.add(
                "SPLIT_PART",
                "TTW",
                TEXT,
                "case when #1 = '' then #0 else split_part(#0, #1, case when #2 = 0 then 1 else #2 end) end");
        table.add("POSITION CHARINDEX", "TT", COUNT, "strpos(#1, #0)");
        table.add("CONTAINS", "TT", DataType.BOOLEAN, "contains(#0, #1)");
        table.add("STARTSWITH", "TT", DataType.BOOLEAN, "starts_with(#0, #1)");
        table.add("ENDSWITH", "TT", DataType.BOOLEAN, "ends_with(#0, #1)");
        table.add("CHR CHAR", "W", TEXT, "chr(#0::INTEGER)");
        table.add("ASCII", "T", COUNT, "case when #0 = '' then 0 else cast('0x' || hex(#0)[1:2] as INTEGER) end");
        table.add("UNICODE", "T", COUNT, "ascii(#0)");

        table.add("UUID_STRING", "", TEXT, "cast(uuid() as VARCHAR)");
        table.add(
                "INITCAP",
                "T",
                TEXT,
                "array_to_string(list_transform(regexp_extract_all(lower(#0), '.[\\pL\\pN''`=]*|\\n'), "
                        + "lambda word: case when regexp_matches(word, '^[\\pL\\pN''`=]') then upper(word[1]) || word[2:] else word[1] || upper(word[2]) || word[3:] end), '')");
        table.add("CONCAT", 1, FunctionTable.ANY, call -> Operators.concatenate(call.casts(), call.arguments()));
        table.add(
                "CONCAT_WS",
                2,
                FunctionTable.ANY,
                call -> new Typed(
                        "("
                                + Typed.list(
                                        call.casts().all(call.arguments().subList(1, call.count()), TEXT),
                                        " || " + call.text(0).sql() + " || ")
                                + ")",
                        TEXT));
        addRegularExpressions(table);
    }

    /** A positive constant needs no bounds, and DuckDB takes a millisecond to parse each kilobyte of them. */
    private static String bounded(Typed number, String bounds) {
        return number.constant() != null && number.constant().object() instanceof BigDecimal known && known.signum() > 0
                ? known.toPlainString()
                : Typed.fill(bounds, number.sql());
    }

    /** DuckDB's one-argument trim also takes no-break spaces. */
    private static Typed trim(Invocation call) {
        Typed characters = call.count() == 2 ? call.text(1) : Typed.of(Value.of(" "));
        return Typed.of(TEXT, call.name() + "(#0, #1)", call.text(0), characters);
    }

    private static void addRegularExpressions(FunctionTable table) {
        table.add(
                "REGEXP_LIKE RLIKE",
                2,
                3,
                call -> Typed.of(DataType.BOOLEAN, "regexp_full_match(#0, #1)", call.text(0), pattern(call, 2)));
        table.add(
                "REGEXP_COUNT",
                2,
                4,
                call -> Typed.of(COUNT, "len(regexp_extract_all(#0, #1))", from(call, 2), pattern(call, 3)));
        table.add("REGEXP_SUBSTR", 2, 6, call -> {
            int group = call.constantInt(5, call.constantText(4, "").contains("e") ? 1 : 0);
            return Typed.of(
                    TEXT,
                    "regexp_extract_all(#0, #1, " + group + ")[" + call.constantInt(3, 1) + "]",
                    from(call, 2),
                    pattern(call, 4));
        });
        table.add("REGEXP_SUBSTR_ALL REGEXP_EXTRACT_ALL", 2, 6, call -> {
            int group = call.constantInt(5, call.constantText(4, "").contains("e") ? 1 : 0);
            return Typed.of(
                    DataType.ARRAY,
                    Operations.call(
                            "PARSE_JSON",
                            "to_json(regexp_extract_all(#0, #1, " + group + ")[" + call.constantInt(3, 1)
                                    + ":])::VARCHAR"),
                    from(call, 2),
                    pattern(call, 4));
        });
        table.add("REGEXP_REPLACE", 2, 6, call -> {
            int occurrence = call.constantInt(4, 0);
            if (call.constantInt(3, 1) != 1 || occurrence > 1) {
                throw EngineException.unsupported("REGEXP_REPLACE from a later position or of a later occurrence");
            }
            Typed replacement = call.count() > 2 ? call.text(2) : Typed.of(Value.of(""));
            return Typed.of(
                    TEXT,
                    "regexp_replace(#0, #1, #2" + (occurrence == 0 ? ", 'g')" : ")"),
                    call.text(0),
                    pattern(call, 5),
                    replacement);
        });
    }

    private static Typed from(Invocation call, int position) {
        return position < call.count()
                ? Typed.of(TEXT, "substr(#0, #1)", call.text(0), call.whole(position))
                : call.text(0);
    }

    private static Typed pattern(Invocation call, int parametersIndex) {
        String parameters = call.constantText(parametersIndex, "");
        if (!parameters.matches("[cimes]*")) {
            throw new EngineException(100_047, "22023", "Invalid parameter value: " + parameters);
        }
        String flags = (parameters.lastIndexOf('i') > parameters.lastIndexOf('c') ? "i" : "")
                + parameters.replaceAll("[cie]", "");
        return flags.isEmpty() ? call.text(1) : Typed.of(TEXT, "('(?" + flags + ")' || #0)", call.text(1));
    }
}
