package dev.firn.intake.check;

import dev.firn.intake.RefusedFileException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What converting a file's rows showed. A refusal is held back, since the file may turn out to be loaded already.
 *
 * @param unclear why it is not clear what its rows are
 * @param hopeless why none of its rows would count
 */
record PassResult(
        long rows,
        List<String> notes,
        SeenTimes times,
        StatusWords statuses,
        @Nullable RefusedFileException unclear,
        @Nullable RefusedFileException hopeless) {}
