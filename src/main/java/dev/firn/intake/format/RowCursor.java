package dev.firn.intake.format;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One pass over a file's rows. */
public interface RowCursor extends Closeable {
    /** The next row, blank ones included; null at the end. */
    @Nullable
    FileRow next() throws IOException;
}
