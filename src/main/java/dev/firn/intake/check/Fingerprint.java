package dev.firn.intake.check;

import dev.firn.intake.ColumnRules;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.Sha256;
import dev.firn.intake.columns.BoundColumn;
import dev.firn.intake.columns.FeedTable;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Identifies a file's bytes and how they are read. An option counts only by its effect, so declaring what the file
 * shows anyway does not make it a new file. Nor does a column that the feed has gained since: loading the file again
 * would put old versions back over newer ones.
 *
 * <p>It is stored as {@code <content hash>:3:<the feed's columns>:<hash of the reading>}. Version 2 lacks the count, and
 * version 1 its number too. A change to what is hashed needs a new version, and {@link #matches} has to keep working
 * out the earlier ones.
 */
public final class Fingerprint {
    /** A migration that renames, retypes or drops a column appends this, since the hash can no longer be worked out. */
    public static final String OUTDATED = ":outdated";

    private final String contentHash;
    private final FeedTable table;
    private final String conventions;
    private final ColumnRules given;
    private final boolean hasProfile;

    /** {@code given} are the rules of the command line. */
    Fingerprint(String contentHash, FeedTable table, FileDialect dialect, ColumnRules given, boolean hasProfile) {
        this.contentHash = contentHash;
        this.table = table;
        this.given = given;
        this.hasProfile = hasProfile;
        conventions =
                table.file().encoding().name() + " " + dialect.mark() + " " + dialect.order() + " " + dialect.zone();
    }

    /** The SHA-256 of the file's bytes. */
    public String contentHash() {
        return contentHash;
    }

    /** The form to store. */
    public String text() {
        return thirdVersion(table.feed().columns().size());
    }

    /** Whether a stored fingerprint, of any version, is of these bytes read in this way. */
    public boolean matches(String stored) {
        if (stored.endsWith(OUTDATED)) {
            // Only options that pick other rows make it another load.
            return stored.startsWith(contentHash) && !picksRows();
        }
        if (stored.startsWith(contentHash + ":3:")) {
            return earlierCounts().anyMatch(count -> stored.equals(thirdVersion(count)));
        }
        // The profiles of versions 1 and 2 replaced statuses and read fewer columns, so their hash is not to be had.
        // Nor did they know --where or --shop.

        return (hasProfile && !picksRows() && stored.startsWith(contentHash))
                || stored.equals(firstVersion())
                || earlierCounts().boxed().flatMap(this::secondVersions).anyMatch(stored::equals);
    }

    private boolean picksRows() {
        String source = table.feed().nameOf(ColumnRole.SOURCE);
        return !given.filters().isEmpty() || (source != null && given.fills(source));
    }

    /** How many columns the feed may have had, for a load with the same options. New ones go last. */
    private IntStream earlierCounts() {
        List<String> names = table.feed().columnNames();
        int needed = IntStream.range(0, names.size())
                .filter(index -> given.fills(names.get(index)))
                .max()
                .orElse(0);
        return IntStream.rangeClosed(needed + 1, names.size());
    }

    private String thirdVersion(int count) {
        return contentHash + ":3:" + count + ":" + reading(first(count));
    }

    /** It did not find a currency by its values. */
    private Stream<String> secondVersions(int count) {
        return Stream.of(
                        first(count),
                        first(count)
                                .filter(column -> column.role() != ColumnRole.CURRENCY || given.fills(column.name())))
                .map(columns -> contentHash + ":2:" + reading(columns));
    }

    private Stream<BoundColumn> first(int count) {
        return table.columns().stream().filter(column -> table.feed().columns().indexOf(column.column()) < count);
    }

    private String reading(Stream<BoundColumn> columns) {
        return digest(joined(
                        columns,
                        column -> column.cells()
                                + column.constant()
                                + column.words()
                                + column.terms().stream()
                                        .map(term -> (term.isDiscount() ? "-" : "+") + term.cell())
                                        .collect(Collectors.joining()))
                + " " + table.layout().headerLine() + " "
                + table.layout().source().identity()
                + table.filterIdentity());
    }

    /** It knew only columns that are one cell each, and none of the occasional ones, which it left unread. */
    private String firstVersion() {
        if (table.isLines() || table.isFiltered() || !table.columns().stream().allMatch(BoundColumn::isDirect)) {
            return "";
        }
        return contentHash + ":"
                + digest(joined(
                        table.columns().stream()
                                .filter(column -> !column.column().isOccasional()),
                        column -> column.cells().get(0).toString()));
    }

    private static String joined(Stream<BoundColumn> columns, Function<BoundColumn, String> source) {
        return columns.map(column -> column.name() + "=" + source.apply(column))
                .sorted()
                .collect(Collectors.joining(","));
    }

    private String digest(String columns) {
        return Sha256.of(columns + " " + conventions).substring(0, 12);
    }
}
