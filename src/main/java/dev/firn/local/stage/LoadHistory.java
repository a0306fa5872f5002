package dev.firn.local.stage;

import dev.firn.local.api.Result;
import dev.firn.local.session.Arguments;
import dev.firn.local.session.Context;
import dev.firn.local.session.Listing;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Event;
import dev.firn.local.store.StoredTable;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The files that a table has taken in since it was last truncated. */
final class LoadHistory {
    /** The history outlives what Snowflake remembers, since a file that it has forgotten is still not loaded again. */
    static final Instant NEVER = Instant.parse("9999-01-01T00:00:00Z");

    private static final Duration SHOWN = Duration.ofDays(14);

    private final Context context;
    private final Entry table;
    private final int truncations;

    LoadHistory(Context context, Entry table) {
        this.context = context;
        this.table = table;
        this.truncations = table.get(StoredTable.class).truncations();
    }

    /** Oldest first; of one file name if that is given. */
    List<LoadedFile> loads(@Nullable String name) {
        return context.history().of(LoadedFile.class, table.id(), name).stream()
                .filter(load -> load.truncations() == truncations)
                .toList();
    }

    void add(StageFolder stage, FileInStage file, String contentKey, @Nullable Name pipe, LoadedFile.Tally tally) {
        LoadedFile load = new LoadedFile(
                stage.location(),
                file.name(),
                file.size(),
                file.written(),
                contentKey,
                context.now(),
                truncations,
                pipe,
                tally);
        context.transaction().record(new Event(table.id(), file.name(), NEVER, load));
    }

    /** https://docs.snowflake.com/en/sql-reference/functions/copy_history */
    static Result copyHistory(Context context, Arguments arguments) {
        arguments.only("TABLE_NAME START_TIME END_TIME PIPE_NAME");
        Entry table = context.require(ObjectKind.TABLE, arguments.name("TABLE_NAME"));
        Instant start = arguments.time("START_TIME").orElseThrow(() -> arguments.missing("START_TIME"));
        Instant end = arguments.time("END_TIME").orElseGet(context::now);
        Instant oldest = context.now().minus(SHOWN);
        Optional<Name> pipe =
                arguments.text("PIPE_NAME").map(name -> context.qualify(ObjectKind.PIPE, Name.parse(name)));
        return new Listing<LoadedFile>()
                .text("FILE_NAME", LoadedFile::name)
                .text("STAGE_LOCATION", LoadedFile::location)
                .time("LAST_LOAD_TIME", LoadedFile::at)
                .number("ROW_COUNT", load -> load.tally().loaded())
                .number("ROW_PARSED", load -> load.tally().parsed())
                .number("FILE_SIZE", LoadedFile::size)
                .text("FIRST_ERROR_MESSAGE", load -> load.tally().ofFault(Fault::message))
                .number("FIRST_ERROR_LINE_NUMBER", load -> load.tally().ofFault(Fault::line))
                .number("FIRST_ERROR_CHARACTER_POS", load -> load.tally().ofFault(Fault::character))
                .text("FIRST_ERROR_COLUMN_NAME", load -> load.tally().ofFault(Fault::column))
                .number("ERROR_COUNT", load -> load.tally().errors())
                .number("ERROR_LIMIT", load -> load.tally().errorLimit())
                .text("STATUS", load -> sentence(load.tally().status()))
                .text("TABLE_CATALOG_NAME", load -> table.database())
                .text("TABLE_SCHEMA_NAME", load -> table.schema())
                .text("TABLE_NAME", load -> table.name().last())
                .text("PIPE_CATALOG_NAME", ofPipe(name -> name.parts().get(0)))
                .text("PIPE_SCHEMA_NAME", ofPipe(name -> name.parts().get(1)))
                .text("PIPE_NAME", ofPipe(Name::last))
                .time("PIPE_RECEIVED_TIME", load -> load.pipe() == null ? null : load.at())
                .of(new LoadHistory(context, table)
                        .loads(null).stream()
                                .filter(load -> !load.at().isBefore(start)
                                        && load.at().isAfter(oldest)
                                        && !load.at().isAfter(end))
                                .filter(load -> pipe.isEmpty() || pipe.get().equals(load.pipe())));
    }

    private static Listing.Cell<LoadedFile> ofPipe(Function<Name, String> part) {
        return load -> load.pipe() == null ? null : part.apply(load.pipe());
    }

    private static String sentence(String status) {
        return status.charAt(0) + status.substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
