package dev.firn.pipeline.load;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.firn.intake.ColumnRules;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.FeedSchema.FeedColumn;
import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import dev.firn.intake.check.LaterColumns;
import dev.firn.intake.profile.Profile;
import dev.firn.intake.profile.Profiles;
import dev.firn.pipeline.Feed;
import dev.firn.pipeline.StagedFiles;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads the columns that a feed has gained from the staged copies of its earlier loads, and puts their values in
 * {@code ops.column_fills}, where {@code ops.reprocess} finds them. Closing it removes whatever that has left.
 */
public final class ColumnFills implements AutoCloseable {
    private static final String CLEAR = "delete from ops.column_fills";

    private final Warehouse warehouse;
    private final Profiles profiles;
    private final List<String> notes = new ArrayList<>();
    private boolean hasWritten;

    public ColumnFills(Warehouse warehouse, Profiles profiles) {
        this.warehouse = warehouse;
        this.profiles = profiles;
    }

    /** Returns what to tell the user. */
    public List<String> find() throws IOException {
        warehouse.usePipelineWarehouse();
        for (Feed feed : Feed.all(warehouse)) {
            Destination destination = Destination.of(warehouse, feed.name());
            List<Row> loads = warehouse.query("""
                            select * from ops.loads
                            where feed = ? and source_file in (select source_file from ops.standing_loads)
                            order by source_file""", feed.name()).stream()
                    .filter(load -> !wanted(destination, load).isEmpty())
                    .toList();
            if (!loads.isEmpty()) {
                try (LoadFolder scratch = LoadFolder.create()) {
                    find(destination, loads, scratch);
                }
            }
        }
        return notes;
    }

    /** Those that came after the load. Where the ledger is too old to say, those that it recorded as unread. */
    private List<FeedColumn> wanted(Destination destination, Row load) {
        List<FeedColumn> columns = destination.feed().columns();
        List<FeedColumn> later;
        if (load.value("column_count").isPresent()) {
            later = columns.stream().skip(load.number("column_count")).toList();
        } else {
            Map<String, String> mapping =
                    profiles.usualFor(destination.feed().name()).rules().mapping();
            later =
                    JsonMapper.shared()
                            .readTree(load.optionalText("unread_columns").orElse("{}"))
                            .propertyNames()
                            .stream()
                            .flatMap(header -> destination.feed().column(mapping.getOrDefault(header, header)).stream())
                            .distinct()
                            .toList();
        }
        // Any other role would change which order a row is, or what it is of its order.
        return later.stream()
                .filter(column -> column.role() == ColumnRole.NONE
                        || (column.role() == ColumnRole.OCCASIONAL && column.kind() == ValueKind.MONEY))
                .toList();
    }

    private void find(Destination destination, List<Row> loads, LoadFolder scratch) throws IOException {
        String feed = destination.feed().name();
        StagedFiles staged = new StagedFiles(warehouse, List.of(destination.stagePath(), destination.originalsPath()));
        List<String> converted = warehouse.texts(
                "select distinct source_file from " + destination.rawTable().sql() + " where source_row is not null");
        ReadOptions usual = usual(feed);
        Path fills = scratch.emptied("fills").resolve(UUID.randomUUID() + ".csv");
        Map<String, Long> counts = new TreeMap<>();
        try (CsvWriter out = CsvWriter.builder().build(fills)) {
            out.writeRecord("feed", "source_file", "source_row", "column_name", "cell");
            for (Row load : loads) {
                String file = load.text("source_file");
                Optional<String> conventions = load.optionalText("conventions");
                // A conversion from before the ledger had conventions lacks the unread columns.
                boolean needsOriginal = converted.contains(file) && conventions.isEmpty();
                Optional<String> path = staged.of(List.of(file)).stream()
                        .filter(each -> each.startsWith(destination.originalsPath()) == needsOriginal)
                        .findFirst();
                try {
                    if (path.isPresent()) {
                        LaterColumns.read(
                                download(path.get(), scratch.emptied("staged")),
                                feed,
                                wanted(destination, load),
                                conventions.map(Profiles::options).orElse(usual).withRules(usual.rules()),
                                converted.contains(file) && !needsOriginal,
                                (row, column, value) -> {
                                    out.writeRecord(feed, file, Long.toString(row), column, value);
                                    counts.merge(column, 1L, Long::sum);
                                });
                    } else {
                        notes.add("No new column can be filled from " + file + ", which is no longer in the stage.");
                    }
                    out.writeRecord(feed, file, "", "", "");
                } catch (RefusedFileException unclear) {
                    notes.add("No new column was filled from " + file + ". "
                            + unclear.account().reason());
                }
            }
        }
        upload(fills, destination);
        counts.forEach((column, count) ->
                notes.add("The loaded files have " + Text.count(count, "value") + " for " + feed + "." + column + "."));
    }

    /** The feed's own options, with every profile's headers for its columns. */
    private ReadOptions usual(String feed) {
        ReadOptions usual = profiles.usualFor(feed);
        Map<String, String> mapping = new HashMap<>();
        for (Profile profile : profiles.all()) {
            if (feed.equalsIgnoreCase(profile.feed())) {
                mapping.putAll(profile.options().rules().mapping());
            }
        }
        mapping.putAll(usual.rules().mapping());
        return usual.withRules(new ColumnRules(mapping, Map.of(), usual.rules().words()));
    }

    private Path download(String stagedPath, Path folder) {
        warehouse.query("get " + Quoting.literal(stagedPath) + " " + StagePuts.url(folder, ""));
        return folder.resolve(stagedPath.substring(stagedPath.lastIndexOf('/') + 1));
    }

    private void upload(Path fills, Destination destination) {
        if (!hasWritten) {
            warehouse.execute(CLEAR);
            hasWritten = true;
        }
        String staged = destination.originalsPath() + fills.getFileName();
        try {
            warehouse.query("put " + StagePuts.url(fills.resolveSibling(""), "*") + " " + destination.originalsPath());
            warehouse.query("copy into ops.column_fills from " + staged
                    + " file_format = (format_name = 'bronze.csv_by_position')");
        } finally {
            warehouse.execute("remove " + Quoting.literal(staged));
        }
    }

    @Override
    public void close() {
        if (hasWritten) {
            warehouse.execute(CLEAR);
        }
    }
}
