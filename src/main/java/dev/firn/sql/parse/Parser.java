package dev.firn.sql.parse;

import dev.firn.sql.DataType;
import dev.firn.sql.Position;
import dev.firn.sql.Script;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.Statement;

/** Reads one statement. Failures are {@link SqlSyntaxException}s, which tell bad SQL from SQL that Firn lacks. */
public final class Parser {
    /** The longest statement, in characters. */
    public static final int MAX_LENGTH = 1_000_000;

    /** How deep brackets, CASE expressions and Scripting blocks may nest. */
    public static final int MAX_NESTING = 40;

    private Parser() {}

    public static Statement statement(Script.Piece piece) {
        return statement(piece.text(), piece.position());
    }

    public static Statement statement(String text) {
        return statement(text, Position.START);
    }

    /** Positions in the result are those of a script in which the text begins at {@code start}. */
    public static Statement statement(String text, Position start) {
        Cursor cursor = Cursor.over(text, start);
        Statement statement = StatementParser.parse(cursor);
        cursor.accept(";");
        cursor.expectEnd();
        return statement;
    }

    public static Expression expression(String text, Position start) {
        Cursor cursor = Cursor.over(text, start);
        Expression expression = QueryParser.expression(cursor);
        cursor.expectEnd();
        return expression;
    }

    public static Query query(Fragment fragment) {
        if (statement(fragment.text(), fragment.position()) instanceof Query query) {
            return query;
        }
        throw SqlSyntaxException.invalid("a query is expected here", fragment.position());
    }

    /** Reads what {@link DataType#sql} wrote. */
    public static DataType type(String sql) {
        if (sql.startsWith("NUMBER(")) {
            // The type of a view's column is computed, and is not held to the limits on a declared one.
            String[] sizes = sql.split("\\D+", -1);
            return DataType.number(Integer.parseInt(sizes[1]), Integer.parseInt(sizes[2]));
        }
        Cursor cursor = Cursor.over(sql, Position.START);
        return sql.equals("NULL") ? DataType.NULL : TypeParser.collated(cursor, TypeParser.parse(cursor));
    }

    /** Reads what {@link Options#sql} wrote. */
    public static Options options(String sql) {
        Cursor cursor = Cursor.over(sql, Position.START);
        Options options = OptionParser.all(cursor);
        cursor.expectEnd();
        return options;
    }
}
