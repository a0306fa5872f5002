package dev.firn.sql;

/** A place in a script. Lines and columns count from one; the offset counts characters from zero. */
public record Position(int offset, int line, int column) {
    public static final Position START = new Position(0, 1, 1);
}
