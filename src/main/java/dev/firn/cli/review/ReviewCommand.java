package dev.firn.cli.review;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Failures;
import dev.firn.cli.common.Subcommand;
import dev.firn.review.base.Throwaway;
import dev.firn.review.report.Document;
import dev.firn.review.report.Html;
import dev.firn.review.report.Json;
import dev.firn.review.report.Markdown;
import dev.firn.review.report.PlainText;
import dev.firn.review.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.json.JsonMapper;

/** A command whose report a CI job keeps as a file, whatever the outcome. */
public abstract class ReviewCommand extends Subcommand {
    /** The formats of a plan and of a rehearsal. */
    public enum ReportFormat {
        TEXT,
        MARKDOWN,
        JSON,
        HTML;

        String render(Report report) {
            return this == JSON ? Json.print(report.json()) : render(report.document(), report.passed());
        }

        String render(Document document, boolean passed) {
            return this == HTML
                    ? Html.render(document, Html.Verdict.of(passed))
                    : this == MARKDOWN ? Markdown.render(document) : PlainText.render(document);
        }

        public String failure(String title, String message) {
            return this == JSON
                    ? Json.print(JsonMapper.shared()
                            .createObjectNode()
                            .put("passed", false)
                            .put("error", message))
                    : render(
                            new Document()
                                    .title(title + ": could not be made")
                                    .paragraph(message.lines().toArray()),
                            false);
        }
    }

    /** A report in the format that was asked for, and as text. */
    public record Result(boolean passed, String formatted, String text) {
        public static Result of(Report report, ReportFormat format) {
            return new Result(report.passed(), format.render(report), ReportFormat.TEXT.render(report));
        }
    }

    @Option(
            names = "--output",
            paramLabel = "FILE",
            order = 50,
            description = "Write the report to this file, and print it as text.")
    private @Nullable Path output;

    protected abstract Result review(Throwaway scratch);

    /** What the file says when there is no report. */
    protected abstract String failure(String message);

    @Override
    protected final Exit run() throws IOException {
        if (output != null) {
            // Fails now if it cannot be written, and leaves no earlier report standing if this process is killed.
            Files.writeString(output, failure("The command did not finish."));
        }
        Result result;
        try (Throwaway scratch = new Throwaway()) {
            result = review(scratch);
        } catch (RuntimeException problem) {
            if (output != null) {
                Files.writeString(output, failure(Failures.of(problem).getMessage()));
            }
            throw problem;
        }
        if (output != null) {
            Files.writeString(output, result.formatted());
        }
        out().print(output == null ? result.formatted() : result.text());
        return result.passed() ? Exit.OK : Exit.FINDING;
    }

    @Override
    protected final boolean judgesProject() {
        return true;
    }
}
