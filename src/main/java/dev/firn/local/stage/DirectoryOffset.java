package dev.firn.local.stage;

import dev.firn.local.api.Result;
import dev.firn.local.session.Context;
import dev.firn.local.stage.DirectoryTable.Registered;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Stored;
import dev.firn.sql.DataType;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The position of a stream on a stage: the files that the directory table had when the stream was last consumed.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/data-load-dirtables-pipeline">A pipeline on a directory table</a>
 */
@Stored("directory_offset(files)")
public record DirectoryOffset(List<Registered> files) {
    /** Fails if the stage has no directory table. */
    public static DirectoryOffset now(Context context, Entry stage) {
        return new DirectoryOffset(DirectoryTable.of(context, stage));
    }

    /** The stream's rows. A file that was written again has gone and come. */
    public Result changes(Context context, Entry stage) {
        List<Registered> now = DirectoryTable.of(context, stage);
        return DirectoryTable.<Map.Entry<Registered, String>>listing(context, stage, Map.Entry::getKey)
                .text("METADATA$ACTION", Map.Entry::getValue)
                .column("METADATA$ISUPDATE", DataType.BOOLEAN, change -> false)
                .text("METADATA$ROW_ID", change -> change.getKey().path())
                .of(Stream.concat(beyond(files, now, "DELETE"), beyond(now, files, "INSERT")));
    }

    private static Stream<Map.Entry<Registered, String>> beyond(
            List<Registered> these, List<Registered> others, String action) {
        Set<Registered> known = new HashSet<>(others);
        return these.stream().filter(file -> !known.contains(file)).map(file -> Map.entry(file, action));
    }
}
