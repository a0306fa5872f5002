package dev.firn.sql;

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
        return QueryParser.expression(Cursor.over(text, start));
    }
}
