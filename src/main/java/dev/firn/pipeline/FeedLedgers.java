package dev.firn.pipeline;

import dev.firn.failure.Failure;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;

/** The tables and views in {@code ops} that commands about feeds read. They are read only as this release makes them. */
public final class FeedLedgers {
    public static final String OLDER_SCHEMA = "older-schema";

    /** Names the newest columns and the newest view. A release that comes to need others names those here. */
    private static final String NEWEST =
            "select loads.conventions, feeds.is_retired from ops.loads as loads, ops.feeds as feeds, ops.bronze_losses limit 0";

    private FeedLedgers() {}

    /** For a database that has feeds: whether it lacks something that this release reads. */
    public static boolean areOlder(Warehouse warehouse) {
        try {
            warehouse.run(NEWEST);
            return false;
        } catch (WarehouseException e) {
            if (e.isMissingObject() || e.isMissingColumn()) {
                return true;
            }
            throw e;
        }
    }

    /** To be called before a command reads or changes anything of a feed. */
    public static void requireCurrent(Warehouse warehouse) {
        if (areOlder(warehouse)) {
            // Fails first if nothing is deployed at all.
            Feed.all(warehouse);
            throw Failure.badInput(
                    OLDER_SCHEMA,
                    "this database has an older schema than this release of Firn reads.",
                    "Deploy with `firn migrate%s`. In a project that an earlier `firn init` wrote, use the ./firn that it carries."
                            .formatted(warehouse.options()));
        }
    }
}
