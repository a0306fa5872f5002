package dev.firn.sql.parse;

import java.util.function.Supplier;

/** Keeps a tree small enough for all that recurses over it afterwards. Parsing never backtracks, so it is linear. */
final class Bounds {
    private static final int MAX_CHAIN = 250;

    private final Cursor cursor;
    private int brackets;
    private int descents;

    /** The longest chain in the part being read. An operator counts two, and a join or a set operation one. */
    private int height;

    /** The characters that stand for the copies of operands that were written once. */
    private long copied;

    Bounds(Cursor cursor) {
        this.cursor = cursor;
    }

    <T> T inBrackets(Supplier<T> part) {
        return between("(", part, ")");
    }

    <T> T between(String open, Supplier<T> part, String close) {
        if (++brackets > Parser.MAX_NESTING) {
            throw cursor.unsupported("brackets or CASE nested over " + Parser.MAX_NESTING + " deep");
        }
        cursor.expect(open);
        T read = part.get();
        cursor.expect(close);
        brackets--;
        return read;
    }

    /** Reads a part whose chains are its own, and do not lengthen those of its neighbours. */
    <T> T branch(Supplier<T> part) {
        int beside = height;
        height = 0;
        descents++;
        link(0);
        T read = part.get();
        descents--;
        height = Math.max(beside, height);
        return read;
    }

    void link(int weight) {
        height += weight;
        if (height > 2 * MAX_CHAIN || descents > MAX_CHAIN) {
            throw cursor.unsupported("a chain of over " + MAX_CHAIN + " operators");
        }
    }

    /** How much has been read so far, copies included. */
    long size() {
        return cursor.peek().position().offset() + copied;
    }

    /** Notes that an operand of that size stands in the tree once more, as the subject of a CASE does. */
    void copy(long size) {
        copied += size;
        if (copied > Parser.MAX_LENGTH) {
            throw cursor.unsupported("CASE or LIKE ANY on an operand this large");
        }
    }
}
