package dev.firn.cli.schema;

import dev.firn.cli.common.Subcommand;
import java.util.List;

/** The commands about the schema as a whole. */
public final class SchemaCommands {
    public static final List<Class<? extends Subcommand>> ALL = List.of(
            SchemaCommand.class, HistoryCommand.class, DiffCommand.class, RevertCommand.class, ImportCommand.class);

    private SchemaCommands() {}
}
