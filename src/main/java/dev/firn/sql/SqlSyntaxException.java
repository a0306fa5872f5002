package dev.firn.sql;

/** Text that could not be read as a statement. */
public final class SqlSyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int offset;
    private final int line;
    private final int column;
    private final boolean unsupported;

    private SqlSyntaxException(String message, Position position, boolean unsupported) {
        super(message);
        this.offset = position.offset();
        this.line = position.line();
        this.column = position.column();
        this.unsupported = unsupported;
    }

    /** Snowflake would refuse the text too. */
    public static SqlSyntaxException invalid(String message, Position position) {
        return new SqlSyntaxException(message, position, false);
    }

    /** The text uses something that Firn does not model, and may be fine on Snowflake. */
    public static SqlSyntaxException unsupported(String construct, Position position) {
        return new SqlSyntaxException(construct, position, true);
    }

    public Position position() {
        return new Position(offset, line, column);
    }

    public boolean isUnsupported() {
        return unsupported;
    }
}
