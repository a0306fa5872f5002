package dev.firn.intake.format;

import dev.firn.intake.Limits;
import dev.firn.intake.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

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
        AtomicLong inAllRows = new AtomicLong();
        AtomicLong inLongRows = new AtomicLong();
        return source.open(wanted, progress).map(row -> {
            int characters = row.characters();
            if (characters > Limits.SHORT_ROW_CHARACTERS) {
                Limits.checkExpansion(file, size, inLongRows.addAndGet(characters), longRowTimes);
            }
            Limits.checkExpansion(file, size, inAllRows.addAndGet(characters), times);
            return row;
        });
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
