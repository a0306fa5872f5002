package dev.firn.intake.format;

import dev.firn.intake.Limits;
import dev.firn.intake.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are held to the limit on expansion as they come out. A format can give one stored text many times: a shared
 * string, a dictionary's entry, or a record's member in the row of each element of its array.
 *
 * @param times how many times the file's size all its rows may come to
 * @param longRowTimes the same for its long rows alone
 */
record MeasuredRows(RowSource source, Path file, long size, int times, int longRowTimes) implements RowSource {
    @Override
    public RowCursor open(List<Integer> wanted, Progress progress) throws IOException {
        RowCursor rows = source.open(wanted, progress);
        return new RowCursor() {
            private long characters;
            private long inLongRows;

            @Override
            public @Nullable FileRow next() throws IOException {
                FileRow row = rows.next();
                if (row != null) {
                    characters += row.characters();
                    inLongRows += row.characters() > Limits.SHORT_ROW_CHARACTERS ? row.characters() : 0;
                    Limits.checkExpansion(file, size, inLongRows, longRowTimes);
                    Limits.checkExpansion(file, size, characters, times);
                }
                return row;
            }

            @Override
            public void close() throws IOException {
                rows.close();
            }
        };
    }

    @Override
    public List<String> form() {
        return source.form();
    }

    @Override
    public String identity() {
        return source.identity();
    }

    @Override
    public List<String> names() {
        return source.names();
    }

    @Override
    public String arrayOf(int cell) {
        return source.arrayOf(cell);
    }
}
