package dev.firn.cli.review;

import dev.firn.cli.common.Failures;
import dev.firn.cli.print.BusyLine;
import dev.firn.gate.CheckReport;
import dev.firn.gate.Gate;
import dev.firn.local.api.Result;
import dev.firn.project.Environment;
import dev.firn.review.base.Base;
import dev.firn.review.base.Git;
import dev.firn.review.base.Throwaway;
import dev.firn.review.lint.LintReport;
import dev.firn.sqltest.JunitXml;
import dev.firn.sqltest.ProjectTests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Judge a change: lint, schema/, the plan, the tests and a rehearsal, with one verdict.",
        footer = {"  firn check", "  firn check --env prod --report html=check.html --report codequality=findings.json"
        })
final class CheckCommand extends ReviewCommand {
    enum CheckFormat {
        TEXT,
        MARKDOWN,
        JSON,
        HTML,
        CODEQUALITY,
        JUNIT,
        GITHUB
    }

    @Option(
            names = "--base",
            paramLabel = "GIT_REF",
            description = "What the change goes into. Default: the remote's default branch.")
    private @Nullable String ref;

    @Mixin
    private RehearsalOptions options = new RehearsalOptions();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text, markdown, json, html, codequality, junit or github. Default: text.")
    private CheckFormat format = CheckFormat.TEXT;

    @Option(
            names = "--report",
            paramLabel = "FORMAT=FILE",
            description = "Also write the report to a file in that format. May be repeated.")
    private Map<CheckFormat, Path> reports = new EnumMap<>(CheckFormat.class);

    @Override
    protected Result review(Throwaway scratch) {
        write(each -> failure(each, "The command did not finish."));
        CheckReport report;
        try (BusyLine busy = new BusyLine(err(), Duration.ofSeconds(2))) {
            Environment environment = environment();
            Base base = Base.atRef(
                    environment, ref == null ? new Git(environment.project().root()).defaultBranch() : ref, scratch);
            report = new Gate(
                            environment,
                            base,
                            options.files(environment, base),
                            options.isStrict,
                            options.cache(environment))
                    .run(scratch, RehearsalOptions.progress(busy, err()));
        } catch (RuntimeException problem) {
            write(each -> failure(each, String.valueOf(Failures.of(problem).getMessage())));
            throw problem;
        }
        write(each -> render(each, report));
        return new Result(report.passed(), render(format, report), render(CheckFormat.TEXT, report));
    }

    private void write(Function<CheckFormat, String> text) {
        try {
            for (Map.Entry<CheckFormat, Path> report : reports.entrySet()) {
                Files.writeString(report.getValue(), text.apply(report.getKey()));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private String render(CheckFormat wanted, CheckReport report) {
        return switch (wanted) {
            case TEXT, MARKDOWN, JSON, HTML ->
                ReportFormat.valueOf(wanted.name()).render(report);
            case CODEQUALITY -> report.findings().codeQuality(new Git(projectFolder()).folder());
            case GITHUB -> report.findings().annotations(new Git(projectFolder()).folder());
            case JUNIT -> JunitXml.render(report.tests());
        };
    }

    @Override
    protected String failure(String message) {
        return failure(format, message);
    }

    private static String failure(CheckFormat wanted, String message) {
        return switch (wanted) {
            case TEXT, MARKDOWN, JSON, HTML ->
                ReportFormat.valueOf(wanted.name()).failure("Check", message);
            case CODEQUALITY -> LintReport.unfinished(message).codeQuality("");
            case GITHUB -> LintReport.unfinished(message).annotations("");
            case JUNIT ->
                JunitXml.render(
                        List.of(new ProjectTests.TestResult("firn check", Duration.ZERO, Optional.of(message))));
        };
    }
}
