package dev.firn.erase;

import dev.firn.erase.ErasureReport.Remnant;
import dev.firn.pipeline.StagedFiles;
import dev.firn.project.Environment;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Where an erased person may still be.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/data-failsafe">Fail-safe</a>
 */
final class Remnants {
    private static final Duration FAIL_SAFE = Duration.ofDays(7);
    private static final int MOST_NAMED = 10;

    private final Warehouse warehouse;
    private final Environment environment;
    private final Pattern named;
    private final List<String> inBucket = new ArrayList<>();
    private final List<String> unread = new ArrayList<>();
    private int fileNames;

    Remnants(Warehouse warehouse, Environment environment, Person person) {
        this.warehouse = warehouse;
        this.environment = environment;
        this.named = Pattern.compile(
                "(?<![\\p{L}\\p{N}])" + Pattern.quote(person.value()) + "(?![\\p{L}\\p{N}])",
                person.isAddress() ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0);
    }

    /**
     * Notes one feed's files.
     *
     * @param naming those in Bronze that named an erased person
     * @param unloaded those in the stage that Bronze does not have
     */
    void addFeed(String feed, List<String> naming, List<String> unloaded) {
        List<Row> loads = warehouse.query("select source_file, original_name from ops.loads where feed = ?", feed);
        Set<String> loaded =
                loads.stream().map(load -> load.text("source_file")).collect(Collectors.toSet());
        naming.stream().filter(file -> !loaded.contains(file)).forEach(inBucket::add);
        unloaded.stream().filter(file -> !StagedFiles.isFromLoad(file)).forEach(unread::add);
        fileNames += (int) loads.stream()
                .filter(load -> naming.contains(load.text("source_file"))
                        && named.matcher(load.text("original_name")).find())
                .count();
    }

    List<Remnant> list() {
        long days = warehouse
                .query("show tables in database " + warehouse.database().sql())
                .stream()
                .mapToLong(table -> table.number("retention_time"))
                .max()
                .orElseGet(() -> environment.retention().toDays());
        Instant travel = warehouse
                .now()
                .truncatedTo(ChronoUnit.MINUTES)
                .plus(Duration.ofDays(days).plusMinutes(1));
        List<Remnant> remnants = new ArrayList<>();
        remnants.add(new Remnant("Time Travel", "until " + travel));
        remnants.add(new Remnant("Fail-safe", "until " + travel.plus(FAIL_SAFE) + "; only Snowflake can read it"));
        remnants.add(new Remnant(
                "The bucket",
                inBucket.isEmpty()
                        ? "no file that a pipe has loaded names an erased person; one that it skipped might"
                        : "until you delete " + some(inBucket)));
        remnants.add(new Remnant(
                "Clones",
                "until each that was made before now is dropped or erased with --clone; `firn clone list` shows them"));
        if (!unread.isEmpty()) {
            remnants.add(new Remnant("Files staged by hand", "never loaded, so not searched: " + some(unread)));
        }
        if (fileNames > 0) {
            remnants.add(new Remnant(
                    "File names", "for ever: the value is in the name of %d, in source_file".formatted(fileNames)));
        }
        remnants.add(
                new Remnant("Query history", "a year, for any query in which someone wrote the value; erase does not"));
        return remnants;
    }

    private static String some(List<String> files) {
        return String.join(", ", files.subList(0, Math.min(MOST_NAMED, files.size())))
                + (files.size() > MOST_NAMED ? " and " + (files.size() - MOST_NAMED) + " more" : "");
    }
}
