package dev.firn.intake.check;

import dev.firn.intake.columns.BoundColumn;
import dev.firn.intake.columns.FeedTable;
import java.util.stream.Collectors;

/**
 * Identifies a file's bytes and how they are read. An option counts only by its effect, so declaring what the file
 * shows anyway does not make it a new file.
 *
 * <p>It is stored as {@code <content hash>:<version>:<hash of the reading>}. Version 1 has no number. A change to what
 * is hashed needs a new version, and {@link #matches} has to keep working out the earlier ones.
 */
public final class Fingerprint {
    private final String contentHash;
    private final FeedTable table;
    private final String conventions;

    Fingerprint(String contentHash, FeedTable table, FileDialect dialect) {
        this.contentHash = contentHash;
        this.table = table;
        conventions =
                table.file().encoding().name() + " " + dialect.mark() + " " + dialect.order() + " " + dialect.zone();
    }

    /** The SHA-256 of the file's bytes. */
    public String contentHash() {
        return contentHash;
    }

    /** The form to store. */
    public String text() {
        String columns = table.columns().stream()
                .map(column -> column.name() + "=" + column.cells() + column.constant() + column.words())
                .sorted()
                .collect(Collectors.joining(","));
        return contentHash + ":2:"
                + digest(columns + " " + table.layout().headerLine() + " "
                        + table.layout().source().identity());
    }

    /** Whether a stored fingerprint, of any version, is of these bytes read in this way. */
    public boolean matches(String stored) {
        return stored.equals(text()) || stored.equals(firstVersion());
    }

    /** It knew only columns that are one cell each, and none of the occasional ones, which it left unread. */
    private String firstVersion() {
        if (table.isLines() || !table.columns().stream().allMatch(BoundColumn::isDirect)) {
            return "";
        }
        return contentHash + ":"
                + digest(table.columns().stream()
                        .filter(column -> !column.column().isOccasional())
                        .map(column -> column.name() + "=" + column.cells().get(0))
                        .sorted()
                        .collect(Collectors.joining(",")));
    }

    private String digest(String columns) {
        return ContentHash.of(columns + " " + conventions).substring(0, 12);
    }
}
