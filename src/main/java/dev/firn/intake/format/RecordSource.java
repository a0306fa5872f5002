package dev.firn.intake.format;

import dev.firn.intake.Progress;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file of records, in which objects and arrays may nest. */
interface RecordSource {
    /**
     * One record. A value is a map, a list, a {@link Numeral}, a {@link JsonWord} or a string.
     *
     * @param line where it starts, or 0 in a format without lines
     */
    record NestedRecord(long line, Map<String, Object> members) {}

    /** A number with every digit that the file gives it. */
    record Numeral(String text) {}

    /** JSON's own words, and the cell that each gives. */
    enum JsonWord {
        TRUE("true"),
        FALSE("false"),
        NULL("");

        final String cell;

        JsonWord(String cell) {
            this.cell = cell;
        }
    }

    /** One pass over the records. */
    interface RecordCursor extends Closeable {
        /** Null at the end. */
        @Nullable
        NestedRecord next() throws IOException;
    }

    RecordCursor open(Progress progress) throws IOException;

    /** The format, for the summary. */
    String form();
}
