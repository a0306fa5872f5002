package dev.firn.pipeline.load;

import dev.firn.failure.Failure;
import dev.firn.intake.Text;
import dev.firn.intake.check.PreparedCsv;
import dev.firn.sql.Name;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** COPY into a feed's raw table. It reports a failed file in a row of its result, so every row is checked. */
final class BronzeCopy {
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final Warehouse warehouse;
    private final Destination destination;
    private final Instant arrival;

    /** Files that go up together finish in any order, so all get one time of arrival and their names decide. */
    BronzeCopy(Warehouse warehouse, Destination destination, Instant arrival) {
        this.warehouse = warehouse;
        this.destination = destination;
        this.arrival = arrival;
    }

    /** Copies the files, with one statement for all that have their columns in the same places. */
    void copy(List<OutgoingFile> files) {
        Map<String, List<OutgoingFile>> alike = files.stream()
                .collect(Collectors.groupingBy(file -> copyInto(file.csv()), LinkedHashMap::new, Collectors.toList()));
        alike.forEach((start, group) -> Batches.of(group).forEach(batch -> copy(start, batch)));
    }

    private void copy(String start, List<OutgoingFile> files) {
        String names = files.stream().map(file -> Quoting.literal(file.name())).collect(Collectors.joining(", "));
        List<Row> results = warehouse.query(start + " files = (" + names + ")"
                + " file_format = (format_name = 'bronze.csv_by_position') on_error = skip_file");
        for (OutgoingFile file : files) {
            Row result = results.stream()
                    .filter(row -> row.has("file") && row.text("file").endsWith(file.name()))
                    .findFirst()
                    .orElseThrow(() -> new Overtaken("COPY passed over " + file.name() + "."));
            if (result.number("rows_loaded") != file.csv().rows()) {
                throw BronzeCopy.failed("COPY took " + result.number("rows_loaded") + " of the "
                        + Text.count(file.csv().rows(), "row") + " of "
                        + Text.printable(file.checked().path().toString()) + ". "
                        + result.optionalText("first_error").orElse(""));
            }
        }
    }

    /** The time of arrival, as SQL. */
    String arrival() {
        return Quoting.literal(TIMESTAMP.format(arrival)) + "::timestamp_ntz";
    }

    /** Only what https://docs.snowflake.com/en/user-guide/data-load-transform lists, which arithmetic is not. */
    private String copyInto(PreparedCsv csv) {
        List<String> columns = new ArrayList<>();
        List<String> values = new ArrayList<>();
        csv.positions().forEach((column, position) -> {
            columns.add(Name.parse(column).display());
            values.add("$" + position);
        });
        columns.addAll(List.of("source_file", "arrived_at"));
        values.addAll(List.of("metadata$filename", arrival()));
        if (csv.converted()) {
            columns.addAll(List.of("source_row", "load_fault"));
            values.addAll(List.of("$" + csv.linePosition(), "$" + csv.faultPosition()));
        } else {
            columns.add("source_record");
            values.add("metadata$file_row_number");
        }
        return "copy into " + destination.rawTable().display() + " (" + String.join(", ", columns) + ") from (select "
                + String.join(", ", values) + " from " + destination.stagePath() + ")";
    }

    /** The warehouse did not take a file that had passed its checks. */
    static Failure failed(String reason) {
        return new Failure(
                Failure.Kind.UNFINISHED,
                new Failure.Account(
                        "load-failed",
                        "",
                        reason.strip(),
                        List.of(),
                        List.of("No row of this load was kept."),
                        "load the files again."),
                true);
    }
}
