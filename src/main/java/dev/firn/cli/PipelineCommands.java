package dev.firn.cli;

import java.util.List;

/** The commands that load, run and check the pipeline. */
final class PipelineCommands {
    static final List<Class<? extends Subcommand>> ALL = List.of(
            DemoCommand.class,
            LoadCommand.class,
            RunCommand.class,
            StatusCommand.class,
            VerifyCommand.class,
            CorrectionCommand.Reprocess.class,
            CorrectionCommand.Retract.class);

    private PipelineCommands() {}
}
