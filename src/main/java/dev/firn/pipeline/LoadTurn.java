package dev.firn.pipeline;

import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;

/**
 * Makes loads commit one after the other. COPY and INSERT lock nothing, so a load also updates the one row of the deploy
 * lock, without changing it: that is the table which the operator may update in every project, those of earlier
 * releases too. Snowflake holds the table's lock until the transaction ends, and each later statement sees what was
 * committed before.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/transactions#resource-locking">Resource locking</a>
 */
public final class LoadTurn {
    public static final String UNGUARDED = "this role cannot update ops.deploy_lock, so a load of the same file at the"
            + " same moment would not be noticed";

    private LoadTurn() {}

    /** Waits for the load that has the turn, and keeps it until the transaction ends. False if the role may not. */
    public static boolean take(Warehouse warehouse) {
        try {
            warehouse.execute("update ops.deploy_lock set token = token");
            return true;
        } catch (WarehouseException refused) {
            if (refused.isMissingObject() || refused.isDenied()) {
                return false;
            }
            throw refused;
        }
    }
}
