package dev.firn.intake.columns;

import dev.firn.intake.ColumnRules;
import dev.firn.intake.FeedSchema;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import dev.firn.intake.value.WrittenTime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Refuses a file for its columns, with a command that may load it. */
public final class ProposedCommands {
    private ProposedCommands() {}

    /**
     * The refusal of a file that lacks a required column, with a command that may load it.
     *
     * @param command the command so far
     */
    public static RefusedFileException missingColumns(
            Path file, FeedSchema feed, ReadOptions options, FileLayout layout, String command) throws IOException {
        Header header = new Header(feed, options, layout.names());
        List<String> flags = new Guesses(feed, header, layout).flags(options);
        List<String> wanted = header.missing().stream()
                .map(column -> column.alternative().isEmpty()
                        ? column.name()
                        : column.name() + " (or " + String.join(" and ", column.alternative()) + ")")
                .toList();
        boolean isData =
                layout.headerLine() > 0 && layout.names().stream().anyMatch(name -> WrittenTime.parse(name) != null);
        return new RefusedFileException(
                file,
                Math.max(layout.headerLine(), 1),
                "missing-column",
                "The feed " + feed.name() + " needs a column for " + String.join(", ", wanted) + ".\n  The header has "
                        + Text.quotedList(layout.names()) + ".",
                isData
                        ? "if the file has no header, name its columns in their order, with - for one to skip:\n    "
                                + command + " --columns '" + feed.key() + ",-,...'"
                        : "say what the file calls them. These are guesses, so check each:\n    " + command + " "
                                + String.join(" ", flags)
                                + "\n  Add --save-as NAME to keep them. For another feed, pass --feed.");
    }

    /** The refusal of a file with an unread column that would change its figures, if it has one. */
    public static Optional<RefusedFileException> unreadColumns(FeedTable table, String command) throws IOException {
        SaleGuesses sales = new SaleGuesses(table.feed(), table.options(), table.layout(), List.of());
        List<String> flags = new ArrayList<>(sales.flags());
        List<String> headings = new ArrayList<>(sales.headings());
        new Guesses(table.feed(), table.header(), table.layout())
                .total(table.isLines())
                .forEach((heading, ours) -> {
                    flags.add(ColumnRules.mapFlag(heading, ours));
                    headings.add(heading);
                });
        if (flags.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new RefusedFileException(
                table.file().path(),
                Math.max(table.layout().headerLine(), 1),
                "unread-column",
                "Nothing reads " + Text.quotedList(headings)
                        + ", which seems to say what was paid, or whether a row is a sale.",
                "say how to read it. These are guesses, so check each:\n    " + command + " " + String.join(" ", flags)
                        + "\n  If it says no such thing, pass "
                        + headings.stream()
                                .map(heading -> ColumnRules.mapFlag(heading, ColumnRules.LEAVE_OUT))
                                .collect(Collectors.joining(" "))
                        + "."));
    }
}
