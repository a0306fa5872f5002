package dev.firn.intake.format;

import java.io.Closeable;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works on a long file's next rows on another core while the caller is busy with the last ones. */
public final class ReadAhead<T> implements Closeable {
    /** A header or a sample is read with no thread, and no fault further on can disturb it. */
    private static final int DIRECT_ROWS = 2_000;

    private static final int BATCH_CHARACTERS = 1 << 18;

    private final Rows<T> source;
    private final Function<T, FileRow> rowOf;
    private final ExecutorService reader = Executors.newSingleThreadExecutor();
    private Iterator<T> batch = Collections.emptyIterator();
    private @Nullable Future<List<T>> following;
    private int direct;

    /** Gives a row, or what has been made of one; null at the end. */
    public interface Rows<T> {
        @Nullable
        T next() throws IOException;
    }

    public ReadAhead(Rows<T> source, Function<T, FileRow> rowOf) {
        this.source = source;
        this.rowOf = rowOf;
    }

    /** The same rows. Closing the result closes their source. */
    static RowCursor of(RowCursor rows) {
        ReadAhead<FileRow> ahead = new ReadAhead<>(rows::next, row -> row);
        return new RowCursor() {
            @Override
            public @Nullable FileRow next() throws IOException {
                return ahead.next();
            }

            @Override
            public void close() throws IOException {
                try (rows) {
                    ahead.close();
                }
            }
        };
    }

    public @Nullable T next() throws IOException {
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

    private List<T> readBatch() throws IOException {
        List<T> rows = new ArrayList<>();
        T row;
        for (long size = 0; size < BATCH_CHARACTERS && (row = source.next()) != null; ) {
            rows.add(row);
            size += rowOf.apply(row).characters();
        }
        return rows;
    }

    private List<T> await(Future<List<T>> rows) throws IOException {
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
        try {
            if (following != null) {
                await(reader.submit(() -> List.<T>of()));
            }
        } finally {
            reader.shutdown();
        }
    }
}
