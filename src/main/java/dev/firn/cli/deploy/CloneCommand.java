package dev.firn.cli.deploy;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.cli.print.FormatOption;
import dev.firn.clone.CloneSet;
import dev.firn.failure.Failure;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "clone",
        description = "Create, drop or list zero-copy clones of the environment's database.",
        subcommands = {CloneCommand.CreateClone.class, CloneCommand.DropClone.class, CloneCommand.ListClones.class},
        footer = {"  firn clone create mr_12 --env dev", "  firn migrate --env dev --clone mr_12"})
final class CloneCommand extends Subcommand {
    @Override
    protected Exit run() {
        throw Failure.badInput(
                "usage", "clone needs to be told what to do.", "Follow it with create NAME, drop NAME or list.");
    }

    @Command(
            name = "create",
            description = "Clone the database, with its schedules off and without its pipes.",
            footer = "  firn clone create mr_12 --env dev")
    static final class CreateClone extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "Letters, digits, hyphens and underscores.")
        private String name = "";

        @Override
        protected Exit run() {
            String database = new CloneSet(sourceEnvironment())
                    .create(name, err()::println)
                    .database();
            out().printf("Created %s.%nNext: firn migrate --env %s --clone %s%n", database, environmentName(), name);
            return Exit.OK;
        }
    }

    @Command(name = "drop", description = "Drop a clone that Firn made.", footer = "  firn clone drop mr_12 --env dev")
    static final class DropClone extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "As `clone list` shows it.")
        private String name = "";

        @Option(names = "--if-exists", description = "Succeed if there is no such clone.")
        private boolean mayBeAbsent;

        @Override
        protected Exit run() {
            boolean existed = new CloneSet(sourceEnvironment()).drop(name, mayBeAbsent);
            out().println(existed ? "Dropped the clone " + name + "." : "There is no clone " + name + ".");
            return Exit.OK;
        }
    }

    @Command(name = "list", description = "List the clones.", footer = "  firn clone list --env dev")
    static final class ListClones extends Subcommand {
        @Mixin
        private FormatOption format = new FormatOption();

        @Override
        protected Exit run() {
            format.print(
                    out(),
                    List.of("name", "database", "created_at"),
                    new CloneSet(sourceEnvironment())
                            .list().stream()
                                    .map(clone -> List.of(
                                            clone.name(),
                                            clone.database(),
                                            clone.createdAt()
                                                    .truncatedTo(ChronoUnit.SECONDS)
                                                    .atOffset(ZoneOffset.UTC)))
                                    .toList());
            return Exit.OK;
        }
    }
}
