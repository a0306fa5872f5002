package dev.firn.cli.review;

import dev.firn.project.Environment;
import dev.firn.review.base.Base;
import dev.firn.review.base.Throwaway;
import dev.firn.review.drift.Drift;
import dev.firn.review.drift.DriftReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "drift",
        description = "Show what was changed by hand, and the SQL that puts it back. Changes nothing.",
        footer = {"  firn drift --env prod", "  firn drift --env prod --sql --output mend.sql"})
final class DriftCommand extends ReviewCommand {
    @Option(names = "--format", paramLabel = "FORMAT", description = "text, markdown, json or html. Default: text.")
    private ReportFormat format = ReportFormat.TEXT;

    @Option(names = "--sql", description = "Give only the SQL.")
    private boolean isScript;

    @Override
    protected Result review(Throwaway scratch) {
        Environment environment = environment();
        DriftReport report = Drift.find(environment, Base.live(environment, scratch), object -> true);
        String text = ReportFormat.TEXT.render(report) + (report.passed() ? "" : "\n" + report.script());
        String formatted = format == ReportFormat.TEXT ? text : format.render(report);
        return new Result(report.passed(), isScript ? report.script() : formatted, text);
    }

    @Override
    protected String failure(String message) {
        return isScript ? message.replaceAll("(?m)^", "-- ") + "\n" : format.failure("Drift", message);
    }
}
