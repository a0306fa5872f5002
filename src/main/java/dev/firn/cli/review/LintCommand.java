package dev.firn.cli.review;

import dev.firn.failure.Failure;
import dev.firn.gate.GeneratedFiles;
import dev.firn.local.api.Result;
import dev.firn.project.Environment;
import dev.firn.review.base.Base;
import dev.firn.review.base.Git;
import dev.firn.review.base.Throwaway;
import dev.firn.review.lint.LintReport;
import dev.firn.review.lint.Linter;
import dev.firn.review.model.Change;
import dev.firn.review.model.Checkout;
import dev.firn.review.model.Setup;
import dev.firn.review.report.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "lint",
        description = "Find what would lose data, break a reader or give wrong results. Needs no database.",
        footer = {"  firn lint", "  firn lint --base origin/main --format codequality --output report.json"})
final class LintCommand extends ReviewCommand {
    enum LintFormat {
        TEXT,
        JSON,
        CODEQUALITY
    }

    @Option(
            names = "--base",
            paramLabel = "GIT_REF",
            description = "Judge only what has changed since this branch left that one. Default: the whole history.")
    private @Nullable String ref;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text, json or codequality. Default: text.")
    private LintFormat format = LintFormat.TEXT;

    @Option(
            names = "--write-baseline",
            description = "Record today's findings in " + Setup.BASELINE + ", so that only new ones fail.")
    private boolean writesBaseline;

    @Override
    protected Result review(Throwaway scratch) {
        if (writesBaseline) {
            writeBaseline();
        }
        Environment environment = environment();
        Optional<Change> change = Optional.ofNullable(ref)
                .map(base -> Base.atRef(environment, base, scratch).change());
        Checkout head = change.map(Change::head).orElseGet(() -> Checkout.read(environment));
        LintReport report = change.map(Linter::lint)
                .orElseGet(() -> Linter.lint(head))
                .with(GeneratedFiles.findings(environment.project(), head));
        String formatted = switch (format) {
            case TEXT -> report.text();
            case JSON -> Json.print(report.json());
            case CODEQUALITY -> report.codeQuality(new Git(environment.project().root()).folder());
        };
        return new Result(report.passed(), formatted, report.text());
    }

    @Override
    protected String failure(String message) {
        return switch (format) {
            case TEXT -> ReportFormat.TEXT.failure("Lint", message);
            case JSON -> ReportFormat.JSON.failure("Lint", message);
            case CODEQUALITY -> LintReport.unfinished(message).codeQuality("");
        };
    }

    private void writeBaseline() {
        if (ref != null) {
            throw Failure.badInput(
                    "usage",
                    "a baseline records the whole history.",
                    "Leave out --base, and run it on the default branch.");
        }
        Environment environment = ownEnvironment();
        try {
            Files.writeString(
                    environment.project().root().resolve(Setup.BASELINE),
                    Linter.lint(Checkout.read(environment)).baseline());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        err().println("Wrote " + Setup.BASELINE + ". Commit it.");
    }
}
