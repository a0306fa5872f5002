package dev.firn.review.rehearsal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.firn.review.model.Checkout;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Usage;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;

/**
 * The files that tasks and procedures have written to stages. An unload has no order unless its query does, so a file
 * is known by its lines in any order, with the times of the run itself masked.
 */
record UnloadedFiles(Map<Name, Map<String, Long>> digests) {
    static UnloadedFiles read(Warehouse warehouse, Checkout checkout, Instant start, Path folder) {
        Pattern clock = Pattern.compile(start.atOffset(ZoneOffset.UTC)
                .toLocalDate()
                .minusDays(1)
                .datesUntil(
                        warehouse.now().atOffset(ZoneOffset.UTC).toLocalDate().plusDays(2))
                .map(day -> day.toString().replace("-", "-?"))
                .collect(Collectors.joining("|", "(", ")([ T_-]?[0-9:.]+)?")));
        UnloadedFiles files = new UnloadedFiles(new TreeMap<>());
        checkout.objects().objects().stream()
                .filter(DatabaseObject::runsLater)
                .flatMap(code -> checkout.objects().usage(code).ids(Usage.Access.WRITE).stream())
                .distinct()
                .flatMap(id -> checkout.objects().find(id).stream())
                .filter(stage -> stage.is(ObjectKind.STAGE))
                .forEach(stage -> files.digests.put(stage.name(), read(warehouse, stage, clock, folder)));
        return files;
    }

    private static Map<String, Long> read(Warehouse warehouse, DatabaseObject stage, Pattern clock, Path folder) {
        Map<String, Long> digests = new TreeMap<>();
        for (Row file : warehouse.query("list @" + stage.name().sql())) {
            String path = file.text("name").replaceFirst(stage.isInternalStage() ? "^[^/]*/" : "^\\w+://[^/]*/", "");
            // A bucket's files cannot be fetched, so only their size is known.
            long digest = file.number("size");
            if (stage.isInternalStage()) {
                warehouse.run("get %s %s"
                        .formatted(
                                Quoting.literal("@" + stage.name().sql() + "/" + path),
                                Quoting.literal("file://" + folder.toString().replace('\\', '/'))));
                digest = digest(folder.resolve(path.substring(path.lastIndexOf('/') + 1)), clock);
            }
            digests.merge(clock.matcher(path).replaceAll("(time)"), digest, Long::sum);
        }
        return digests;
    }

    private static long digest(Path file, Pattern clock) {
        try (InputStream stored = Files.newInputStream(file);
                BufferedReader text = new BufferedReader(
                        new InputStreamReader(isGzip(file) ? new GZIPInputStream(stored) : stored, ISO_8859_1))) {
            return text.lines()
                    .mapToLong(line -> UUID.nameUUIDFromBytes(
                                    clock.matcher(line).replaceAll("").getBytes(ISO_8859_1))
                            .getLeastSignificantBits())
                    .sum();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** An unload compresses by default, whatever the file is called. */
    private static boolean isGzip(Path file) throws IOException {
        try (InputStream start = Files.newInputStream(file)) {
            return (start.read() | start.read() << 8) == GZIPInputStream.GZIP_MAGIC;
        }
    }

    /** A new file is a new object. */
    List<Difference> differencesFrom(UnloadedFiles base) {
        List<Difference> differences = new ArrayList<>();
        base.digests.forEach((stage, files) -> files.forEach((path, digest) -> {
            Long now = digests.getOrDefault(stage, Map.of()).get(path);
            String name = "@" + stage.display() + "/" + path;
            if (!digest.equals(now)) {
                differences.add(new Difference(
                        List.of(stage.display(), "@" + stage.display(), name, name.substring(1)),
                        Difference.ROWS,
                        "The file %s %s.".formatted(name, now == null ? "is no longer written" : "has other lines")));
            }
        }));
        return differences;
    }
}
