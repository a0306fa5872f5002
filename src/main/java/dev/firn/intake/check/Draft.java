package dev.firn.intake.check;

import dev.firn.intake.RefusedFileException;
import dev.firn.intake.columns.BoundColumn;
import dev.firn.intake.columns.FeedTable.RowShape;
import dev.firn.intake.format.FileRow;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A conversion that is written during the survey, under the conventions that the file's first rows show. It spares a
 * second pass if the whole file turns out to agree with them, and counts for nothing otherwise.
 */
final class Draft implements Closeable {
    private final Path file;
    private final ConvertedCsv csv;
    private boolean abandoned;
    private @Nullable PassResult result;

    Draft(Survey head, UnaryOperator<String> codeOf, Path folder) throws IOException {
        file = Files.createTempFile(folder, "draft", null);
        csv = new ConvertedCsv(head.table, head.columns(), likelyDialect(head), codeOf, file);
    }

    private static FileDialect likelyDialect(Survey head) {
        try {
            return head.dialect();
        } catch (RefusedFileException unclearSoFar) {
            return new FileDialect(
                    head.table.options().decimal(),
                    head.table.options().dateOrder(),
                    head.table.options().zoneOrUtc(),
                    head.currency());
        }
    }

    void add(FileRow row, RowShape shape) throws IOException {
        try {
            if (!abandoned) {
                csv.add(row, shape);
            }
        } catch (RefusedFileException early) {
            // The file may turn out to be loaded already. If not, converting it again meets the same refusal.
            abandoned = true;
        }
    }

    void finish() throws IOException {
        result = abandoned ? null : csv.result();
    }

    /** Moves the draft to the target if it is the conversion under these terms, and deletes it if not. */
    Optional<PassResult> adopt(
            List<BoundColumn> columns, FileDialect dialect, UnaryOperator<String> codeOf, Path target)
            throws IOException {
        Optional<PassResult> adopted =
                Optional.ofNullable(result).filter(unused -> csv.follows(columns, dialect, codeOf));
        result = null;
        if (adopted.isPresent()) {
            Files.move(file, target, StandardCopyOption.REPLACE_EXISTING);
        } else {
            discard();
        }
        return adopted;
    }

    void discard() throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public void close() throws IOException {
        csv.close();
    }
}
