package dev.firn.pipeline.status;

import dev.firn.warehouse.Locks;
import dev.firn.warehouse.Warehouse;
import java.time.Duration;

/** Transactions that keep the pipeline's writers waiting. SHOW does not say whether their clients are alive. */
final class HeldLocks {
    private static final Duration BRIEF = Duration.ofSeconds(15);

    private HeldLocks() {}

    static void inspect(Inspection inspection) {
        Warehouse warehouse = inspection.warehouse();
        for (Locks.LockHolder holder : Locks.read(warehouse)
                .clientsSince(warehouse.database(), inspection.now().minus(BRIEF))) {
            inspection.report(
                    "table-locked",
                    holder.table(),
                    "Transaction %d of %s locked it %s and is still open. Other writers wait."
                            .formatted(holder.transaction(), holder.owner(), inspection.ago(holder.since())),
                    holder.remedy(inspection.environment().options()));
        }
    }
}
