package dev.firn.cli;

import java.util.List;

/** The commands that deploy migrations and control the task graphs. */
final class DeployCommands {
    static final List<Class<? extends Subcommand>> ALL = List.of();

    private DeployCommands() {}
}
