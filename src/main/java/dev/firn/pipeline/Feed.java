package dev.firn.pipeline;

import dev.firn.failure.Failure;
import dev.firn.project.Environment;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A source of files, as the view {@code ops.feeds} describes it.
 *
 * @param maxSilence how long it may go without a file; empty for no limit
 * @param isSnapshot whether each file is the whole table
 */
public record Feed(
        String name,
        Name rawTable,
        Name rawStream,
        Name rejectsTable,
        Optional<Duration> maxSilence,
        boolean isSnapshot,
        boolean isRetired) {

    /** Every feed, in name order. */
    public static List<Feed> all(Warehouse warehouse) {
        try {
            return warehouse.query("""
                            select * from ops.feeds order by feed\
                            """).stream()
                    .map(row -> new Feed(
                            row.text("feed"),
                            Name.parse(row.text("raw_table")),
                            Name.parse(row.text("raw_stream")),
                            Name.parse(row.text("rejects_table")),
                            Optional.of(Duration.ofHours(row.number("max_silence_hours")))
                                    .filter(limit -> !limit.isZero()),
                            row.has("feed_mode") && row.text("feed_mode").equals("snapshot"),
                            row.has("is_retired") && row.isTrue("is_retired")))
                    .toList();
        } catch (WarehouseException e) {
            throw e.isMissingObject() ? Failure.notDeployed("view ops.feeds") : e;
        }
    }

    /** Every feed; none if the project's migrations do not define {@code ops.feeds}, as in any other Flyway project. */
    public static List<Feed> of(Warehouse warehouse, Environment environment) {
        return areUsedBy(warehouse, environment) ? all(warehouse) : List.of();
    }

    /** The migrations are read only if the view cannot be seen, to tell a project without it from one not yet deployed. */
    public static boolean areUsedBy(Warehouse warehouse, Environment environment) {
        return !warehouse.queryIfExists("select count(*) from ops.feeds").isEmpty()
                || environment.migrations().stream()
                        .flatMap(file -> file.effects().stream())
                        .anyMatch(effect -> effect.creates(ObjectKind.VIEW)
                                && effect.targets().get(0).tail(2).equals(Name.of("OPS", "FEEDS")));
    }
}
