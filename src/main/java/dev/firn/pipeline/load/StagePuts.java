package dev.firn.pipeline.load;

import dev.firn.intake.Text;
import dev.firn.intake.check.PreparedCsv;
import dev.firn.intake.format.InputFile;
import dev.firn.pipeline.StagedFiles;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Compresses a load's files and PUTs them, several at once. PUT reports a failed file in a row, not as an error. */
final class StagePuts {
    /** Below this, compressing saves less than a request costs. */
    private static final long WORTH_COMPRESSING = 1 << 20;

    private static final int THREADS = 8;
    private static final String GZIP = ".gz";

    private final Warehouse warehouse;
    private final Destination destination;
    private final Path scratch;
    private final boolean compresses;
    private final Set<String> stagedPaths = new LinkedHashSet<>();

    private record Parcel(Path content, String name, boolean compress) {}

    StagePuts(Warehouse warehouse, Destination destination, Path scratch, boolean compresses) {
        this.warehouse = warehouse;
        this.destination = destination;
        this.scratch = scratch;
        this.compresses = compresses;
    }

    /** Whether CSV is staged as gzip. */
    boolean goesAsGzip(PreparedCsv csv) throws IOException {
        return csv.gzip() || (compresses && Files.size(csv.file()) >= WORTH_COMPRESSING);
    }

    void put(List<OutgoingFile> files) throws IOException {
        List<Parcel> originals = new ArrayList<>();
        List<Parcel> plain = new ArrayList<>();
        List<Parcel> packed = new ArrayList<>();
        for (OutgoingFile file : files) {
            InputFile original = file.checked().file();
            if (file.keepsOriginal()) {
                boolean compress = compresses && !original.isPacked() && original.size() >= WORTH_COMPRESSING;
                originals.add(new Parcel(original.path(), file.originalName() + (compress ? GZIP : ""), compress));
            }
            boolean gzip = goesAsGzip(file.csv());
            (gzip ? packed : plain)
                    .add(new Parcel(
                            file.csv().file(), file.name(), gzip && !file.csv().gzip()));
        }
        // PUT keeps a file's name and reads its path as a pattern, so it is given a folder of files with staged names.
        Map<Path, Parcel> parcels = new LinkedHashMap<>();
        Map.of("originals", originals, "plain", plain, "packed", packed)
                .forEach((folder, group) -> group.forEach(
                        parcel -> parcels.put(scratch.resolve(folder).resolve(parcel.name), parcel)));
        try {
            parcels.entrySet().parallelStream().forEach(entry -> pack(entry.getValue(), entry.getKey()));
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
        put("originals", originals, destination.originalsPath(), "none");
        put("plain", plain, destination.stagePath(), "none");
        put("packed", packed, destination.stagePath(), "gzip");
        for (OutgoingFile file : files) {
            file.checked().file().requireUnchanged();
        }
    }

    private static void pack(Parcel parcel, Path target) {
        try {
            Files.createDirectories(target.getParent());
            if (parcel.compress) {
                try (OutputStream packed = new QuickGzip(Files.newOutputStream(target))) {
                    Files.copy(parcel.content, packed);
                }
            } else {
                link(target, parcel.content);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** A hard link, because the driver follows a symbolic one and would stage the file under its old name. */
    private static void link(Path link, Path content) throws IOException {
        try {
            Files.createLink(link, content.toRealPath());
        } catch (IOException | UnsupportedOperationException noLinks) {
            Files.copy(content, link);
        }
    }

    /** The driver's own gzip has the default level, at which it takes longer than the rest of a load. */
    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream target) throws IOException {
            super(target, 1 << 16);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }

    private void put(String folder, List<Parcel> parcels, String stagePath, String compression) {
        if (parcels.isEmpty()) {
            return;
        }
        parcels.forEach(parcel -> stagedPaths.add(stagePath + parcel.name));
        List<Row> results = warehouse.query("put " + url(scratch.resolve(folder), "*") + " " + stagePath
                + " parallel = " + THREADS + " auto_compress = false source_compression = " + compression);
        // A skipped name is another load's file, and not ours to remove.
        results.stream()
                .filter(result -> result.text("status").equals("SKIPPED"))
                .forEach(result -> stagedPaths.remove(stagePath + result.text("source")));
        for (Row result : results) {
            if (!result.text("status").equals("UPLOADED")) {
                String answer = "PUT answered " + result.text("status") + " for " + stagePath + result.text("source")
                        + ". " + result.optionalText("message").orElse("");
                throw result.text("status").equals("SKIPPED") ? new Overtaken(answer) : BronzeCopy.failed(answer);
            }
        }
        if (results.size() != parcels.size()) {
            throw BronzeCopy.failed("PUT took " + results.size() + " of " + Text.count(parcels.size(), "file") + ".");
        }
    }

    /** A local folder, or a pattern in it, as PUT and GET take it. */
    static String url(Path folder, String pattern) {
        return Quoting.literal(
                "file://" + folder.toAbsolutePath().toString().replace(File.separatorChar, '/') + "/" + pattern);
    }

    /** For a load that failed: the next attempt has new names, so these files would only take up room. */
    void removeWhatWasPut(List<String> loaded) {
        Set<String> kept = loaded.stream().map(StagedFiles::identity).collect(Collectors.toSet());
        stagedPaths.removeIf(path -> kept.contains(StagedFiles.identity(path)));
        stagedPaths.forEach(path -> warehouse.execute("remove " + Quoting.literal(path)));
    }
}
