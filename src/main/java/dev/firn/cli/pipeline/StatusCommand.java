package dev.firn.cli.pipeline;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.cli.print.Format;
import dev.firn.pipeline.status.Status;
import dev.firn.project.Environment;
import dev.firn.review.graph.Lineage;
import dev.firn.review.model.Checkout;
import dev.firn.review.report.Html;
import dev.firn.warehouse.Warehouse;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = "Show whether tasks, streams, dynamic tables, feeds and deploys are healthy.",
        footer = "  firn status --env prod --format json")
final class StatusCommand extends Subcommand {
    enum StatusFormat {
        TABLE,
        CSV,
        JSON,
        HTML
    }

    @Option(names = "--format", paramLabel = "FORMAT", description = "table, csv, json or html. Default: table.")
    private StatusFormat format = StatusFormat.TABLE;

    @Override
    protected Exit run() {
        Environment environment = environment();
        Status status;
        try (Warehouse warehouse = connect(environment)) {
            status = Status.read(warehouse, environment);
        }
        switch (format) {
            case TABLE -> new StatusScreen(out(), status).print();
            case JSON -> out().println(status.json());
            case HTML ->
                out().print(Html.render(
                        new StatusScreen(out(), status).document(Lineage.ofPipeline(Checkout.read(environment))),
                        Html.Verdict.of(status.healthy())));
            case CSV ->
                Format.CSV.print(
                        out(),
                        List.of("id", "subject", "cause", "remedy"),
                        status.problems().stream()
                                .map(found -> List.of(found.id(), found.subject(), found.cause(), found.remedy()))
                                .toList());
        }
        return status.healthy() ? Exit.OK : Exit.FINDING;
    }
}
