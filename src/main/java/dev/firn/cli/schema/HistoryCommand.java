package dev.firn.cli.schema;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.project.Environment;
import dev.firn.review.history.Deployments;
import dev.firn.review.history.HistoryReport;
import dev.firn.review.history.SchemaHistory;
import dev.firn.review.model.Checkout;
import dev.firn.review.report.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "history",
        description =
                "List the migrations and commits that made or changed an object or a column. With --env, also when each was deployed there.",
        footer = {"  firn history sales.payments.amount", "  firn history sales.payments --env prod"})
final class HistoryCommand extends Subcommand {
    enum HistoryFormat {
        TEXT,
        JSON
    }

    @Parameters(
            paramLabel = "OBJECT[.COLUMN]",
            description = "Its name today, or one that it had. The schema may be left out.")
    private String name = "";

    @Option(names = "--format", paramLabel = "FORMAT", description = "text or json. Default: text.")
    private HistoryFormat format = HistoryFormat.TEXT;

    @Option(names = "--full", description = "Print long statements whole, as JSON always does.")
    private boolean isWhole;

    @Override
    protected Exit run() {
        Environment environment = environment();
        Checkout checkout = Checkout.read(environment);
        SchemaHistory history = new SchemaHistory(environment, checkout);
        HistoryReport report = new HistoryReport(history, name);
        if (namesEnvironment()) {
            report.add(environment.name(), Deployments.read(environment, history, () -> connect(environment)));
        }
        out().print(format == HistoryFormat.JSON ? Json.print(report.json()) : report.text(isWhole));
        return Exit.OK;
    }

    @Override
    protected boolean judgesProject() {
        return true;
    }
}
