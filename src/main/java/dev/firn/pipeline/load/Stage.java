package dev.firn.pipeline.load;

import dev.firn.intake.Text;
import dev.firn.intake.Upload;
import dev.firn.sql.Name;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** PUT and COPY. Both report a failed file in a row of their result, not as an error, so every row is checked. */
final class Stage {
    private final Warehouse warehouse;
    private final Destination destination;
    private final Path scratch;
    private final List<String> stagedPaths = new ArrayList<>();

    Stage(Warehouse warehouse, Destination destination, Path scratch) {
        this.warehouse = warehouse;
        this.destination = destination;
        this.scratch = scratch;
    }

    void put(StagedFile file) throws IOException {
        Upload upload = file.upload();
        if (upload.converted()) {
            put(file.checked().path(), destination.originalsPath(), file.originalName(), false);
        }
        put(upload.file(), destination.stagePath(), file.name(), upload.gzip());
        file.checked().requireUnchanged();
    }

    /** PUT keeps a file's name and reads it as a pattern, so it is given a link that has the staged name. */
    private void put(Path content, String folder, String name, boolean gzip) throws IOException {
        Path link = scratch.resolve(name);
        try {
            Files.createSymbolicLink(link, content.toAbsolutePath());
        } catch (IOException | UnsupportedOperationException noLinks) {
            Files.copy(content, link);
        }
        String url = "file://" + link.toAbsolutePath().toString().replace(File.separatorChar, '/');
        // The driver's gzip runs on one core, and takes longer than the rest of a load.
        Row result = warehouse.queryOne("put " + Quoting.literal(url) + " " + folder
                + " auto_compress = false source_compression = " + (gzip ? "gzip" : "none"));
        Files.delete(link);
        if (!result.text("status").equals("UPLOADED")) {
            throw new LoadFailedException("PUT answered " + result.text("status") + " for " + folder + name + ". "
                    + result.optionalText("message").orElse(""));
        }
        stagedPaths.add(folder + name);
    }

    /** For a load that failed: the next attempt has new names, so these files would only take up room. */
    void removeWhatWasPut() {
        stagedPaths.forEach(path -> warehouse.execute("remove " + Quoting.literal(path)));
    }

    /** Copies the files, with one statement for all that have their columns in the same places. */
    void copy(List<StagedFile> files) {
        Map<String, List<StagedFile>> alike = files.stream()
                .collect(Collectors.groupingBy(
                        file -> copyInto(file.upload()), LinkedHashMap::new, Collectors.toList()));
        alike.forEach((start, group) -> Batches.of(group).forEach(batch -> copy(start, batch)));
    }

    private void copy(String start, List<StagedFile> files) {
        String names = files.stream().map(file -> Quoting.literal(file.name())).collect(Collectors.joining(", "));
        List<Row> results = warehouse.query(start + " files = (" + names + ")"
                + " file_format = (format_name = 'bronze.csv_by_position') on_error = skip_file");
        for (StagedFile file : files) {
            Row result = results.stream()
                    .filter(row -> row.has("file") && row.text("file").endsWith(file.name()))
                    .findFirst()
                    .orElseThrow(() -> new LoadFailedException("COPY passed over " + file.name() + "."));
            if (result.number("rows_loaded") != file.upload().rows()) {
                throw new LoadFailedException("COPY took " + result.number("rows_loaded") + " of the "
                        + Text.count(file.upload().rows(), "row") + " of "
                        + Text.printable(file.checked().path().toString()) + ". "
                        + result.optionalText("first_error").orElse(""));
            }
        }
    }

    private String copyInto(Upload upload) {
        List<String> columns = new ArrayList<>();
        List<String> values = new ArrayList<>();
        upload.positions().forEach((column, position) -> {
            columns.add(Name.parse(column).display());
            values.add("$" + position);
        });
        columns.addAll(List.of("source_file", "arrived_at", "source_row"));
        values.addAll(List.of("metadata$filename", "metadata$file_last_modified"));
        if (upload.converted()) {
            columns.add("load_fault");
            values.addAll(List.of("$" + upload.linePosition(), "$" + upload.faultPosition()));
        } else {
            values.add("metadata$file_row_number + 1");
        }
        return "copy into " + destination.rawTable().display() + " (" + String.join(", ", columns) + ") from (select "
                + String.join(", ", values) + " from " + destination.stagePath() + ")";
    }
}
