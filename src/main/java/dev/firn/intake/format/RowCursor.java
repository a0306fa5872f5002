package dev.firn.intake.format;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One pass over a file's rows. */
public interface RowCursor extends Closeable {
    /** The next row, blank ones included; null at the end. */
    @Nullable
    FileRow next() throws IOException;

    /** The same pass with each row changed or looked at. Closing the result closes this. */
    default RowCursor map(UnaryOperator<FileRow> change) {
        return new RowCursor() {
            @Override
            public @Nullable FileRow next() throws IOException {
                FileRow row = RowCursor.this.next();
                return row == null ? null : change.apply(row);
            }

            @Override
            public void close() throws IOException {
                RowCursor.this.close();
            }
        };
    }
}
