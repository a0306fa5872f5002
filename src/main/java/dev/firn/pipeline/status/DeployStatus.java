package dev.firn.pipeline.status;

import dev.firn.warehouse.History;
import dev.firn.warehouse.LockRow;
import java.time.Instant;
import java.util.Optional;

/**
 * What deploys have left behind.
 *
 * @param state {@code idle}, {@code deploying} or {@code unfinished}
 */
public record DeployStatus(
        String state,
        Optional<String> lockHolder,
        Optional<Instant> lockedSince,
        Optional<Instant> unfinishedSince,
        Optional<String> failedMigration) {
    private static final String IDLE = "idle";

    static DeployStatus read(Inspection inspection) {
        Optional<LockRow> lock =
                LockRow.read(inspection.warehouse(), inspection.environment().historySchema());
        Optional<LockRow.Holder> holder = lock.flatMap(LockRow::holder);
        Optional<Instant> unfinished = lock.flatMap(LockRow::unfinishedSince);
        Optional<String> failed = History.read(
                        inspection.warehouse(), inspection.environment().historyTable())
                .failed()
                .map(History.Entry::script);

        boolean isAtWork = holder.filter(held -> !held.expired()).isPresent();
        if (!isAtWork) {
            holder.ifPresent(dead -> inspection.report(
                    "lock-abandoned",
                    "deploy",
                    "%s took the deploy lock %s and has died."
                            .formatted(dead.description(), inspection.ago(dead.since())),
                    "Run %s, then deploy again.".formatted(inspection.command("unlock"))));
            if (failed.isPresent()) {
                inspection.report(
                        "migration-failed",
                        "deploy",
                        failed.get() + " failed. It blocks every deploy, and the tasks stay suspended.",
                        "Correct it, then run %s and %s."
                                .formatted(inspection.command("repair"), inspection.command("migrate")));
            } else if (unfinished.isPresent()) {
                inspection.report(
                        "deploy-unfinished",
                        "deploy",
                        "A deploy that began %s did not finish.".formatted(inspection.ago(unfinished.get())),
                        "Run %s, which also restarts the tasks.".formatted(inspection.command("migrate")));
            }
        }
        boolean isUnfinished = holder.isPresent() || unfinished.isPresent() || failed.isPresent();
        return new DeployStatus(
                isAtWork ? "deploying" : isUnfinished ? "unfinished" : IDLE,
                holder.map(LockRow.Holder::description),
                holder.map(LockRow.Holder::since),
                unfinished,
                failed);
    }

    /** A deploy suspends the roots, and they are its to restore until it has finished. */
    boolean holdsRoots() {
        return !state.equals(IDLE);
    }
}
