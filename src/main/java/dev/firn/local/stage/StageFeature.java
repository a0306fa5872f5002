package dev.firn.local.stage;

import dev.firn.local.session.Features;
import dev.firn.sql.DataType;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Staging;

/** Adds everything about files to an engine. */
public final class StageFeature {
    private StageFeature() {}

    public static void register(Features features) {
        ScratchFolder scratch = new ScratchFolder();
        PipeType pipes = new PipeType(scratch);
        features.add(new FileFormats());
        features.add(new Stages(scratch));
        features.addCleanUp(ObjectKind.STAGE, Stages::deleteFiles);
        features.addCleanUp(ObjectKind.TABLE, Stages::deleteFiles);
        features.add(pipes);
        features.addStatement(Staging.Put.class, FileCommands::put);
        features.addStatement(Staging.Get.class, FileCommands::get);
        features.addStatement(Staging.ListFiles.class, FileCommands::list);
        features.addStatement(Staging.Remove.class, FileCommands::remove);
        features.addStatement(Staging.Load.class, (context, copy) -> CopyIntoTable.run(context, copy, scratch));
        features.addStatement(Staging.Unload.class, (context, copy) -> CopyIntoStage.run(context, copy, scratch));
        features.addTableFunction("COPY_HISTORY", LoadHistory::copyHistory);
        features.addTableFunction("VALIDATE", (context, given) -> LoadErrors.validate(context, given, scratch));
        features.addSystemFunction("SYSTEM$PIPE_STATUS", DataType.TEXT, PipeType::status);
        features.addArrivals(new FileTimes()::noteMove);
        features.addArrivals(pipes::ingest);
    }
}
