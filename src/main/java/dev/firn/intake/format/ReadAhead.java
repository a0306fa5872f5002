package dev.firn.intake.format;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Splits a long file's next rows on another core while the last ones are being checked. */
final class ReadAhead implements RowCursor {
    /** A header or a sample is read with no thread, and no fault further on can disturb it. */
    private static final int DIRECT_ROWS = 2_000;

    private static final int BATCH_CHARACTERS = 1 << 18;

    private final RowCursor source;
    private final ExecutorService reader = Executors.newSingleThreadExecutor();
    private Iterator<FileRow> batch = Collections.emptyIterator();
    private @Nullable Future<List<FileRow>> following;
    private int direct;

    ReadAhead(RowCursor source) {
        this.source = source;
    }

    @Override
    public @Nullable FileRow next() throws IOException {
        if (direct < DIRECT_ROWS) {
            direct++;
            return source.next();
        }
        if (!batch.hasNext()) {
            batch = (following == null ? readBatch() : await(following)).iterator();
            following = reader.submit(this::readBatch);
        }
        return batch.hasNext() ? batch.next() : null;
    }

    private List<FileRow> readBatch() throws IOException {
        List<FileRow> rows = new ArrayList<>();
        FileRow row;
        for (long size = 0; size < BATCH_CHARACTERS && (row = source.next()) != null; size += row.size() + 1) {
            rows.add(row);
            for (String cell : row.cells()) {
                size += cell.length();
            }
        }
        return rows;
    }

    private static List<FileRow> await(Future<List<FileRow>> rows) throws IOException {
        try {
            return rows.get();
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof RuntimeException refusal) {
                throw refusal;
            }
            throw new IOException(failure.getCause());
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** Waits for any batch that is still being read. */
    @Override
    public void close() throws IOException {
        try (source) {
            if (following != null) {
                await(reader.submit(() -> List.<FileRow>of()));
            }
        } finally {
            reader.shutdown();
        }
    }
}
