package dev.firn.sql;

/**
 * One token of a script.
 *
 * @param text the characters as written
 * @param value a word in upper case, a string or quoted name without its quotes and escapes, otherwise the text
 */
public record Token(Kind kind, String text, String value, Position position) {
    /** The lexical classes of Snowflake SQL. */
    public enum Kind {
        WORD,
        QUOTED_NAME,
        /** In single quotes or between {@code $$} marks. */
        STRING,
        NUMBER,
        /** {@code @stage/path}, unquoted. */
        STAGE,
        /** {@code file:///path}, unquoted. */
        URL,
        /** {@code $1} or {@code $name}. */
        DOLLAR,
        SYMBOL,
        COMMENT,
        END
    }

    /** Whether this is the given keyword (in upper case) or symbol. */
    public boolean is(String wordOrSymbol) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && value.equals(wordOrSymbol);
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    public int endOffset() {
        return position.offset() + text.length();
    }
}
