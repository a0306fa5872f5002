package dev.firn.cli.project;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.cli.pipeline.FileFormOptions;
import dev.firn.cli.print.TextTable;
import dev.firn.cli.schema.FolderUpdate;
import dev.firn.failure.Failure;
import dev.firn.feed.ColumnKind;
import dev.firn.feed.FeedMode;
import dev.firn.feed.FeedRequest;
import dev.firn.feed.NewFeed;
import dev.firn.intake.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "feed",
        description = "Propose a feed from a sample file, and write its declaration, SQL, sample and test.",
        footer = "  firn new feed payments --from payments.csv --key payment_id")
final class NewFeedCommand extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "The name of its tables, such as payments.")
    private String name = "";

    @Option(
            names = "--from",
            required = true,
            paramLabel = "FILE",
            description = "A sample, in any format that load reads.")
    private Path sample = Path.of("");

    @Option(
            names = "--key",
            paramLabel = "HEADER",
            description = "What identifies a record. Repeat it, or use commas, for several columns.")
    private List<String> key = new ArrayList<>();

    @Option(
            names = "--version-column",
            paramLabel = "HEADER",
            description = "The time or number that says which of two rows is newer.")
    private @Nullable String version;

    @Option(
            names = "--deleted-column",
            paramLabel = "HEADER[=WORD]",
            description = "The flag that marks a row as a deletion, or the word that does, as in 'Op=D'.")
    private @Nullable String deleted;

    @Option(names = "--snapshot", description = "Each file is the whole table, so a key that it lacks is deleted.")
    private boolean snapshot;

    @Option(names = "--append", description = "Each row is an event: it has no key, and replaces nothing.")
    private boolean append;

    @Option(names = "--history", description = "Also keep each version, with the time for which it held.")
    private boolean history;

    @Option(names = "--person", paramLabel = "HEADER", description = "What says whose a row is, for `firn erase`.")
    private @Nullable String person;

    @Option(
            names = "--personal",
            paramLabel = "HEADER",
            description = "A column that an erasure empties. May be repeated. Default: by their names.")
    private List<String> personal = new ArrayList<>();

    @Option(
            names = "--kind",
            paramLabel = "HEADER=KIND",
            description = "A column's kind, in place of the proposed one. May be repeated.")
    private List<String> kinds = new ArrayList<>();

    @Mixin
    private FileFormOptions form;

    @Override
    protected Exit run() throws IOException {
        NewFeed feed = NewFeed.propose(
                ownEnvironment(),
                new FeedRequest(
                        name,
                        sample,
                        key,
                        Optional.ofNullable(version),
                        Optional.ofNullable(deleted).map(given -> given.replaceFirst("=[^=]*$", "")),
                        new FeedMode(
                                snapshot,
                                append,
                                history,
                                Optional.ofNullable(deleted)
                                        .filter(given -> given.contains("="))
                                        .map(given -> given.substring(given.lastIndexOf('=') + 1))),
                        Optional.ofNullable(person),
                        personal,
                        givenKinds(),
                        form.options()));
        List<String> written = new ArrayList<>(feed.edits().write());
        written.addAll(FolderUpdate.after(ownEnvironment()));
        TextTable.print(out(), List.of("Header", "Column", "Kind", "Why"), feed.columns());
        out().println();
        feed.reasons().forEach(reason -> out().println(Text.printable(reason)));
        out().println();
        written.forEach(out()::println);
        out().printf(
                        "%nNext: firn migrate && firn load %s --feed %s && firn run%n",
                        Text.shellWord(sample.toString()), feed.name());
        return Exit.OK;
    }

    private Map<String, ColumnKind> givenKinds() {
        Map<String, ColumnKind> given = new LinkedHashMap<>();
        for (String pair : kinds) {
            int equals = pair.lastIndexOf('=');
            if (equals < 0) {
                throw Failure.badInput("usage", "--kind takes a header and its kind, such as --kind 'Zip=text'.", "");
            }
            given.put(pair.substring(0, equals), ColumnKind.named(pair.substring(equals + 1)));
        }
        return given;
    }
}
