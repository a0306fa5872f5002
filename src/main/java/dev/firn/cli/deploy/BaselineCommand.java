package dev.firn.cli.deploy;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.deploy.Deployer;
import dev.firn.failure.Failure;
import dev.firn.project.Environment;
import dev.firn.warehouse.History;
import dev.firn.warehouse.Warehouse;
import java.util.Optional;
import org.flywaydb.core.api.MigrationVersion;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "baseline",
        description = "Start the history of an existing database, so that the versions up to one never run there.",
        footer = "  firn baseline 7 --env prod")
final class BaselineCommand extends Subcommand {
    @Parameters(paramLabel = "VERSION", description = "The last version that the database already has, or 0 for none.")
    private String written = "";

    @Override
    protected Exit run() {
        Environment environment = environment();
        MigrationVersion version = Optional.of(written)
                .filter(text -> text.matches("[0-9]+([._][0-9]+)*"))
                .map(MigrationVersion::fromVersion)
                .filter(named -> written.equals("0")
                        || environment.migrations().stream()
                                .anyMatch(file -> file.version().equals(Optional.of(named))))
                .orElseThrow(() -> Failure.badInput(
                        "usage",
                        "no migration has the version " + written + ".",
                        "Give the number in a file's name, such as 7 for V007__grant_privileges.sql."));
        try (Warehouse warehouse = connect(environment)) {
            if (History.exists(warehouse, environment)) {
                throw Failure.badInput(
                        "has-history",
                        "%s already has a history, in %s."
                                .formatted(
                                        environment.name(),
                                        environment.historyTable().display()),
                        "`firn info` lists it. To start another, give Flyway's `table` a new name.");
            }
        }
        new Deployer(environment, err()::println).baseline(version);
        out().println("No version up to %s will run in %s.".formatted(version, environment.name()));
        out().println("Next: firn plan " + environmentOptions());
        return Exit.OK;
    }
}
