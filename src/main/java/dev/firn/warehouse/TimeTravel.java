package dev.firn.warehouse;

import java.util.List;
import java.util.Optional;

/** The old row versions that a warehouse keeps. */
public final class TimeTravel {
    private TimeTravel() {}

    /**
     * Ends Time Travel where that can be done, and returns the readers that hold old rows back. Snowflake has no such
     * function, so there the statement does not compile.
     */
    public static Optional<List<String>> purge(Warehouse warehouse) {
        try {
            Row answer = warehouse.queryOne("select system$purge_history() as holders");
            return Optional.of(answer.optionalText("holders").orElse("").lines().toList());
        } catch (WarehouseException failure) {
            if (failure.sqlState().matches("(42|0A).*")) {
                return Optional.empty();
            }
            throw failure;
        }
    }
}
