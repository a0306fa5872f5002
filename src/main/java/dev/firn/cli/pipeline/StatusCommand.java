package dev.firn.cli.pipeline;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.cli.print.FormatOption;
import dev.firn.pipeline.status.Status;
import dev.firn.project.Environment;
import dev.firn.warehouse.Warehouse;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "status",
        description = "Show whether tasks, streams, dynamic tables, feeds and deploys are healthy.",
        footer = "  firn status --env prod --format json")
final class StatusCommand extends Subcommand {
    @Mixin
    private FormatOption format = new FormatOption();

    @Override
    protected Exit run() {
        Environment environment = environment();
        Status status;
        try (Warehouse warehouse = Warehouse.connect(environment)) {
            status = Status.read(warehouse, environment);
        }
        switch (format.value()) {
            case TABLE -> new StatusScreen(out(), status).print();
            case JSON -> out().println(status.json());
            case CSV ->
                format.print(
                        out(),
                        List.of("id", "subject", "cause", "remedy"),
                        status.problems().stream()
                                .map(found -> List.of(found.id(), found.subject(), found.cause(), found.remedy()))
                                .toList());
        }
        return status.healthy() ? Exit.OK : Exit.FINDING;
    }
}
