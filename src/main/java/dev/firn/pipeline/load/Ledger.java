package dev.firn.pipeline.load;

import dev.firn.intake.check.CheckedFile;
import dev.firn.intake.profile.Profiles;
import dev.firn.pipeline.UnreadColumns;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The table ops.loads, which knows a file by its content. COPY's own memory goes by name, and lasts 64 days. */
final class Ledger {
    private final Warehouse warehouse;
    private final Destination destination;

    /** A load that has not been retracted. */
    record StandingLoad(String fingerprint, String sourceFile) {}

    Ledger(Warehouse warehouse, Destination destination) {
        this.warehouse = warehouse;
        this.destination = destination;
    }

    /** A table may go back to an earlier state, so a snapshot under a new name is a new one. */
    String identity(CheckedFile file) {
        return identity(
                file.fingerprint().contentHash(), String.valueOf(file.path().getFileName()));
    }

    private String identity(String contentHash, String name) {
        return contentHash + (destination.isSnapshot() ? name : "");
    }

    /** By {@link #identity}, the latest standing load of each of these files that has one. */
    Map<String, StandingLoad> latestLoads(List<CheckedFile> files) {
        Map<String, StandingLoad> latest = new HashMap<>();
        for (List<CheckedFile> batch : Batches.of(files)) {
            String sql = "select left(fingerprint, 64) as content_hash, fingerprint, source_file, original_name"
                    + " from ops.standing_loads where feed = ? and left(fingerprint, 64) in ("
                    + repeated("?", batch) + ") order by source_file";
            Object[] binds = Stream.concat(
                            Stream.of(destination.feed().name()),
                            batch.stream().map(file -> file.fingerprint().contentHash()))
                    .toArray();
            for (Row row : warehouse.query(sql, binds)) {
                latest.put(
                        identity(row.text("content_hash"), row.text("original_name")),
                        new StandingLoad(row.text("fingerprint"), row.text("source_file")));
            }
        }
        return latest;
    }

    /** Every file that was ever loaded, retracted or not. */
    List<String> sourceFiles() {
        return warehouse.texts(
                "select source_file from ops.loads where feed = ?",
                destination.feed().name());
    }

    StagedNames newNames(int files) {
        Row row = warehouse.queryOne(
                "select sysdate() as now, max(source_file) as latest from ops.loads where feed = ?",
                destination.feed().name());
        return new StagedNames(row.instant("now"), row.optionalText("latest"), files);
    }

    /** By file, what to record of its unread columns. */
    Map<OutgoingFile, String> unreadColumns(List<OutgoingFile> files) throws IOException {
        Map<OutgoingFile, String> unread = new HashMap<>();
        for (OutgoingFile file : files) {
            Map<String, List<String>> cells = file.checked().unreadColumns(UnreadColumns.SAMPLE_ROWS);
            if (!cells.isEmpty()) {
                unread.put(file, UnreadColumns.record(cells));
            }
        }
        return unread;
    }

    void record(List<OutgoingFile> files, Map<OutgoingFile, String> unread) {
        for (List<OutgoingFile> batch : Batches.of(files)) {
            warehouse.execute(
                    "insert into ops.loads (feed, source_file, original_name, fingerprint, row_count, unread_columns,"
                            + " column_count, conventions) values " + repeated("(?, ?, ?, ?, ?, ?, ?, ?)", batch),
                    batch.stream()
                            .flatMap(file -> Stream.<Object>of(
                                    destination.feed().name(),
                                    destination.sourceFile(file.name()),
                                    String.valueOf(file.checked().path().getFileName()),
                                    file.checked().fingerprint().text(),
                                    file.csv().rows(),
                                    unread.getOrDefault(file, "{}"),
                                    destination.feed().columns().size(),
                                    Profiles.text(file.checked().conventions())))
                            .toArray());
        }
    }

    private static String repeated(String marks, List<?> items) {
        return String.join(", ", Collections.nCopies(items.size(), marks));
    }
}
