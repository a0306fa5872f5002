package dev.firn.sql.parse;

import dev.firn.sql.DataType;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.Token;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads a data type. See https://docs.snowflake.com/en/sql-reference/intro-summary-data-types */
final class TypeParser {
    private TypeParser() {}

    static DataType parse(Cursor cursor) {
        Token word = cursor.take(Token.Kind.WORD);
        if (word.is("INTERVAL") || word.is("PROCEDURE") || word.is("TABLE") || cursor.at(".")) {
            throw SqlSyntaxException.unsupported(
                    cursor.at(".") ? "user-defined types" : word.value() + " as a type", word.position());
        }
        DataType type = named(word, cursor);
        if (type == null) {
            throw SqlSyntaxException.invalid("unsupported data type '" + word.value() + "'", word.position());
        }
        String zone =
                type.timestamp() ? cursor.choose("WITH TIME ZONE", "WITH LOCAL TIME ZONE", "WITHOUT TIME ZONE") : null;
        if (zone == null || zone.startsWith("WITHOUT")) {
            return type;
        }
        return new DataType(
                zone.contains("LOCAL") ? DataType.Kind.TIMESTAMP_LTZ : DataType.Kind.TIMESTAMP_TZ, 0, type.scale());
    }

    /** The type with the COLLATE that comes next, if one does. */
    static DataType collated(Cursor cursor, DataType type) {
        if (!type.is(DataType.Kind.TEXT) && cursor.at("COLLATE")) {
            throw SqlSyntaxException.invalid(
                    "only text can have a collation", cursor.peek().position());
        }
        return cursor.accept("COLLATE") ? type.collated(cursor.string().toLowerCase(Locale.ROOT)) : type;
    }

    static boolean isType(Token word) {
        return word.kind() == Token.Kind.WORD && named(word, Cursor.over("", word.position())) != null;
    }

    private static @Nullable DataType named(Token word, Cursor cursor) {
        return switch (word.value()) {
            case "NUMBER", "DECIMAL", "DEC", "NUMERIC" -> number(cursor, word);
            case "INT", "INTEGER", "BIGINT", "SMALLINT", "TINYINT", "BYTEINT" -> DataType.INTEGER;
            case "FLOAT", "FLOAT4", "FLOAT8", "REAL" -> DataType.FLOAT;
            case "DOUBLE" -> {
                cursor.accept("PRECISION");
                yield DataType.FLOAT;
            }
            case "VARCHAR", "STRING", "TEXT", "NVARCHAR", "NVARCHAR2", "VARCHAR2" ->
                DataType.text(size(cursor, DataType.MAX_LENGTH));
            case "CHAR", "CHARACTER", "NCHAR" ->
                DataType.text(size(cursor, cursor.accept("VARYING") ? DataType.MAX_LENGTH : 1));
            case "BOOLEAN" -> DataType.BOOLEAN;
            case "DATE" -> DataType.DATE;
            case "TIME" -> withFraction(cursor, DataType.TIME);
            case "TIMESTAMP", "DATETIME", "TIMESTAMP_NTZ", "TIMESTAMPNTZ" ->
                withFraction(cursor, DataType.TIMESTAMP_NTZ);
            case "TIMESTAMP_LTZ", "TIMESTAMPLTZ" -> withFraction(cursor, DataType.TIMESTAMP_LTZ);
            case "TIMESTAMP_TZ", "TIMESTAMPTZ" -> withFraction(cursor, DataType.TIMESTAMP_TZ);
            case "VARIANT" -> DataType.VARIANT;
            case "BINARY", "VARBINARY" ->
                new DataType(DataType.Kind.BINARY, size(cursor, DataType.BINARY.precision()), 0);
            case "OBJECT", "ARRAY", "MAP", "GEOGRAPHY", "GEOMETRY", "VECTOR", "FILE", "UUID", "DECFLOAT" -> {
                String inner = "";
                if (cursor.at("(")) {
                    inner = "(" + cursor.inBrackets().fragment().text() + ")";
                } else if (word.is("OBJECT") || word.is("ARRAY")) {
                    yield word.is("ARRAY") ? DataType.ARRAY : DataType.OBJECT;
                }
                yield new DataType(DataType.Kind.OTHER, 0, 0, word.value() + inner, "");
            }
            default -> null;
        };
    }

    private static DataType number(Cursor cursor, Token word) {
        List<Integer> sizes = cursor.at("(") ? cursor.bracketed(cursor::integer) : List.of(DataType.MAX_PRECISION);
        int precision = sizes.isEmpty() ? 0 : sizes.get(0);
        int scale = sizes.size() > 1 ? sizes.get(1) : 0;
        if (sizes.size() > 2
                || precision < 1
                || precision > DataType.MAX_PRECISION
                || scale > Math.min(precision, 37)) {
            throw SqlSyntaxException.invalid("invalid precision or scale of a number", word.position());
        }
        return DataType.number(precision, scale);
    }

    /** Fewer than six digits of a second are kept as the scale, plus one so that zero means "all of them". */
    private static DataType withFraction(Cursor cursor, DataType type) {
        int digits = size(cursor, 9);
        if (digits > 9) {
            throw SqlSyntaxException.invalid(
                    "a time has at most nine fractional digits", cursor.peek(-2).position());
        }
        return digits < 6 ? new DataType(type.kind(), 0, digits + 1) : type;
    }

    private static int size(Cursor cursor, int otherwise) {
        if (cursor.accept("( )") || !cursor.accept("(")) {
            return otherwise;
        }
        int size = cursor.integer();
        cursor.expect(")");
        return size;
    }

    /** The argument types after the name of a function or a procedure. No other kind has any. */
    static List<DataType> signature(Cursor cursor, ObjectKind kind) {
        return kind.isRoutine() ? cursor.bracketed(() -> parse(cursor)) : List.of();
    }
}
