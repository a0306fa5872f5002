package dev.firn.cli.schema;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.failure.Failure;
import dev.firn.project.Environment;
import dev.firn.review.page.SchemaPage;
import dev.firn.review.report.PlainText;
import dev.firn.review.schemafolder.SchemaFolder;
import dev.firn.schema.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "schema",
        description =
                "Write each object as it stands to a file in schema/, or all of them to one page. Needs no database.",
        footer = {"  firn schema", "  firn schema --check", "  firn schema --format html --output schema.html"})
final class SchemaCommand extends Subcommand {
    private static final int LONGEST_LIST = 20;

    @Option(names = "--check", description = "Write nothing, and exit 1 if the folder is out of date.")
    private boolean checks;

    enum SchemaFormat {
        SQL,
        HTML
    }

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "sql, the folder, or html, a page with comments, lineage and history. Default: sql.")
    private SchemaFormat format = SchemaFormat.SQL;

    @Option(
            names = "--output",
            paramLabel = "FILE",
            description = "Write the page to this file instead of printing it.")
    private @Nullable Path output;

    @Override
    protected Exit run() throws IOException {
        if (format == SchemaFormat.HTML ? checks : output != null) {
            throw Failure.badInput(
                    "usage",
                    checks
                            ? "--check is for the folder schema/, and not for a page."
                            : "--output is for a page; the SQL always goes to schema/.",
                    checks ? "Leave out --format and --output." : "Add --format html.");
        }
        return format == SchemaFormat.HTML ? page() : folder();
    }

    private Exit page() throws IOException {
        String page = SchemaPage.render(environment());
        if (output == null) {
            out().print(page);
        } else {
            Files.writeString(output, page);
            out().println("Wrote " + output + ".");
        }
        return Exit.OK;
    }

    @Override
    protected boolean judgesProject() {
        return true;
    }

    private Exit folder() throws IOException {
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
            out().println(folder.remedy());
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
