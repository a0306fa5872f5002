package dev.firn.cli.pipeline;

import dev.firn.cli.common.Subcommand;
import java.util.List;

/** The commands that load, run and check the pipeline. */
public final class PipelineCommands {
    public static final List<Class<? extends Subcommand>> ALL = List.of(
            DemoCommand.class,
            LoadCommand.class,
            RunCommand.class,
            StatusCommand.class,
            VerifyCommand.class,
            CorrectionCommand.Reprocess.class,
            CorrectionCommand.Retract.class,
            EraseCommand.class);

    private PipelineCommands() {}
}
