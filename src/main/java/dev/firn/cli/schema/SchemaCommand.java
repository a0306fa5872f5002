package dev.firn.cli.schema;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.project.Environment;
import dev.firn.review.report.PlainText;
import dev.firn.review.schemafolder.SchemaFolder;
import dev.firn.schema.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "schema",
        description = "Write each object as it stands to a file in schema/. Needs no database.",
        footer = {"  firn schema", "  firn schema --check"})
final class SchemaCommand extends Subcommand {
    private static final int LONGEST_LIST = 20;

    @Option(names = "--check", description = "Write nothing, and exit 1 if the folder is out of date.")
    private boolean checks;

    @Override
    protected Exit run() throws IOException {
        Environment environment = ownEnvironment();
        SchemaFolder folder = new SchemaFolder(environment);
        folder.unfollowed().forEach(line -> warn(PlainText.printable(line)));
        List<String> paths = folder.outOfDate();
        if (paths.isEmpty()) {
            out().println("schema/ is up to date: "
                    + Names.count(folder.wanted().size(), "file") + ".");
        } else if (checks) {
            out().println("schema/ is out of date in " + Names.count(paths.size(), "file") + ":");
            print(paths.stream().map(path -> "  " + path).toList());
            out().println(
                            folder.edits().isEmpty()
                                    ? "Run `firn schema`, and commit what it writes."
                                    : "Turn the edits into a migration with `firn new migration NAME --from-schema`, or undo them with `firn schema`.");
            return Exit.FINDING;
        } else {
            setAside(folder.edits());
            print(FolderUpdate.write(environment.project(), folder, paths));
        }
        return Exit.OK;
    }

    /** Git may not have them. */
    private void setAside(Map<String, String> edits) throws IOException {
        if (edits.isEmpty()) {
            return;
        }
        Path kept = Files.createTempDirectory("firn-schema-edits-");
        for (Map.Entry<String, String> edit : edits.entrySet()) {
            Path copy = kept.resolve(edit.getKey());
            Files.createDirectories(copy.resolve("..").normalize());
            Files.writeString(copy, edit.getValue());
            warn(PlainText.printable("%s had been edited. That text is now in %s.".formatted(edit.getKey(), copy)));
        }
    }

    private void print(List<String> lines) {
        lines.stream().limit(LONGEST_LIST).forEach(line -> out().println(PlainText.printable(line)));
        if (lines.size() > LONGEST_LIST) {
            out().println("and " + (lines.size() - LONGEST_LIST) + " more");
        }
    }
}
