package dev.firn.cli.schema;

import dev.firn.cli.review.ReviewCommand;
import dev.firn.project.Project;
import dev.firn.review.base.Throwaway;
import dev.firn.review.diff.ProjectDiff;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = "Show what differs between two commits, object by object. Needs no database.",
        footer = {"  firn diff origin/main", "  firn diff v1.0 v1.1 --env prod --format markdown"})
final class DiffCommand extends ReviewCommand {

    @Parameters(index = "0", paramLabel = "FROM", description = "A branch, a tag or a commit.")
    private String from = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "TO", description = "Another. Default: the work tree.")
    private @Nullable String to;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text, markdown, json or html. Default: text.")
    private ReportFormat format = ReportFormat.TEXT;

    @Override
    protected Result review(Throwaway scratch) {
        return Result.of(
                ProjectDiff.between(
                        Project.at(projectFolder()), environmentName(), from, Optional.ofNullable(to), scratch),
                format);
    }

    @Override
    protected String failure(String message) {
        return format.failure("Diff", message);
    }
}
