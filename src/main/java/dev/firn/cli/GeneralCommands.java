package dev.firn.cli;

import java.util.List;

/** The commands that know nothing of migrations or orders. */
final class GeneralCommands {
    static final List<Class<? extends Subcommand>> ALL =
            List.of(SqlCommand.class, ServeCommand.class, InitCommand.class, NewCommand.class);

    private GeneralCommands() {}
}
