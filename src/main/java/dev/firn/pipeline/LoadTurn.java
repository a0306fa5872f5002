package dev.firn.pipeline;

import dev.firn.warehouse.Warehouse;

/**
 * Makes loads commit one after the other. COPY and INSERT lock nothing, so a load also updates the one row of the deploy
 * lock, without changing it: that is the table which the operator may update.
 * Snowflake holds the table's lock until the transaction ends, and each later statement sees what was
 * committed before.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/transactions#resource-locking">Resource locking</a>
 */
public final class LoadTurn {

    private LoadTurn() {}

    /** Waits for the load that has the turn, and keeps it until the transaction ends. */
    public static void take(Warehouse warehouse) {
        warehouse.execute("update ops.deploy_lock set token = token");
    }
}
