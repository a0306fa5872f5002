package dev.firn.cli.pipeline;

import dev.firn.cli.print.Format;
import dev.firn.intake.Text;
import dev.firn.pipeline.Correction;
import dev.firn.pipeline.RunReport;
import dev.firn.pipeline.Verification;
import dev.firn.pipeline.Verification.CheckResult;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Rows;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** Prints what a run, a verification or a correction found. */
final class PipelineReports {
    private PipelineReports() {}

    static String outcome(RunReport.Step step) {
        return step.outcome().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    static void print(PrintWriter out, RunReport.Step step) {
        out.printf("%-9s  %-26s  %s%n", outcome(step), step.name().display(), oneLine(step.detail()));
    }

    static void print(PrintWriter out, Rows rows) {
        Format.TABLE.print(
                out,
                rows.columns().stream()
                        .map(column -> column.toLowerCase(Locale.ROOT))
                        .toList(),
                rows.rows().stream().map(Row::values).toList());
    }

    static void print(PrintWriter out, Verification verification) {
        verification
                .checks()
                .forEach(check -> out.println(
                        switch (check.verdict()) {
                            case PASSED -> "passed  " + check.name();
                            case NOT_CHECKED -> "not checked  " + check.name() + ": " + oneLine(check.remedy());
                            case FAILED -> "FAILED  " + check.name();
                        }));
        for (CheckResult failure : verification.failures()) {
            out.println();
            out.println(failure.name() + ": " + oneLine(failure.remedy()));
            if (failure.offences() > 0) {
                print(out, failure.sample());
                out.println("%d of %s shown"
                        .formatted(failure.sample().rows().size(), Text.count(failure.offences(), "offending row")));
            }
        }
        int total = verification.checks().size();
        out.println();
        int unchecked = verification.with(Verification.Verdict.NOT_CHECKED).size();
        if (total == 0) {
            out.println("Nothing was checked. A check is a view named check_* that returns the offending rows.");
        } else if (!verification.passed()) {
            out.println(verification.failures().size() + " of " + total + " checks failed.");
        } else if (unchecked > 0) {
            out.printf(
                    "%d of %d checks passed, and %d could not be checked yet.%n", total - unchecked, total, unchecked);
        } else {
            out.println("All " + total + " checks passed.");
        }
    }

    /** With any format but a table, standard output holds the counts alone. */
    static void print(PrintWriter out, PrintWriter err, Format format, Correction correction, boolean dryRun) {
        PrintWriter prose = format == Format.TABLE ? out : err;
        correction.notes().forEach(note -> prose.println(oneLine(note)));
        boolean differs = !correction.tables().isEmpty();
        if (differs || format != Format.TABLE) {
            format.print(
                    out,
                    List.of("table", "added", "changed", "removed"),
                    correction.tables().stream()
                            .map(table -> List.of(table.name(), table.added(), table.changed(), table.removed()))
                            .toList());
        }
        if (!differs) {
            prose.println(dryRun ? "Nothing in Silver would change." : "Nothing in Silver changed.");
        } else if (dryRun) {
            prose.println("This was a dry run: nothing was written.");
        } else {
            prose.println("Gold follows on its schedule, or now with `firn run`.");
        }
    }

    /** Errors and file names come from outside, and may hold anything. */
    static String oneLine(String text) {
        return text.replaceAll("\\s*\\p{Cc}+\\s*", " ").strip();
    }
}
