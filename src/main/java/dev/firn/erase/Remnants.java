package dev.firn.erase;

import dev.firn.erase.ErasureReport.Remnant;
import dev.firn.intake.Text;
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
import org.jspecify.annotations.Nullable;

/**
 * Where an erased person may still be.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/data-failsafe">Fail-safe</a>
 */
final class Remnants {
    private static final Duration FAIL_SAFE = Duration.ofDays(7);

    private final Warehouse warehouse;
    private final Environment environment;
    private final Pattern named;
    private final List<String> inBucket = new ArrayList<>();
    private final List<String> unread = new ArrayList<>();
    private int fileNames;
    private @Nullable List<String> holders;

    Remnants(Warehouse warehouse, Environment environment, Person person) {
        this.warehouse = warehouse;
        this.environment = environment;
        this.named = person.mention();
    }

    /**
     * Notes one feed's files.
     *
     * @param naming those in Bronze that named an erased person
     * @param unloaded those in the stage that Bronze does not have, and that were not searched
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

    /** Notes that the past has gone from the disk, but for what these streams and dynamic tables have yet to read. */
    void purged(List<String> readers) {
        holders = List.copyOf(readers);
    }

    boolean isPurged() {
        return holders != null;
    }

    List<Remnant> list() {
        List<Remnant> remnants = new ArrayList<>();
        if (holders == null) {
            Instant travel = endOfTimeTravel();
            remnants.add(new Remnant("Time Travel", "until " + travel));
            remnants.add(new Remnant("Fail-safe", "until " + travel.plus(FAIL_SAFE) + "; only Snowflake can read it"));
        } else if (!holders.isEmpty()) {
            remnants.add(new Remnant(
                    "Unread changes", "until you erase again, after these have read them: " + Text.list(holders)));
        }
        remnants.add(new Remnant(
                "The bucket",
                inBucket.isEmpty()
                        ? "no file that a pipe has loaded names an erased person; one that it skipped might"
                        : "until you delete " + Text.list(inBucket)));
        remnants.add(new Remnant(
                "Clones",
                "until each that was made before now is dropped or erased with --clone; `firn clone list` shows them"));
        if (!unread.isEmpty()) {
            remnants.add(new Remnant("Files staged by hand", "never loaded, so not searched: " + Text.list(unread)));
        }
        if (fileNames > 0) {
            remnants.add(new Remnant(
                    "File names", "for ever: the value is in the name of %d, in source_file".formatted(fileNames)));
        }
        if (holders == null) {
            remnants.add(new Remnant(
                    "Query history", "a year, for any query in which someone wrote the value; erase does not"));
        }
        return remnants;
    }

    private Instant endOfTimeTravel() {
        long days = warehouse.show("tables").stream()
                .mapToLong(table -> table.number("retention_time"))
                .max()
                .orElseGet(() -> environment.retention().toDays());
        return warehouse
                .now()
                .truncatedTo(ChronoUnit.MINUTES)
                .plus(Duration.ofDays(days).plusMinutes(1));
    }
}
