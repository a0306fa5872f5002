package dev.firn.cli;

import java.util.List;

/** The commands that review a change. */
final class ReviewCommands {
    static final List<Class<? extends Subcommand>> ALL =
            List.of(LintCommand.class, PlanCommand.class, RehearseCommand.class, GraphCommand.class);

    private ReviewCommands() {}
}
