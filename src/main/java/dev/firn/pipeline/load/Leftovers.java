package dev.firn.pipeline.load;

import dev.firn.intake.Text;
import dev.firn.pipeline.StagedFiles;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Clears away what dead loads have staged. The warehouse cannot say whether a load lives, so one counts as dead if it
 * ran on this machine and its process has ended, or if it began over a day ago.
 */
record Leftovers(Warehouse warehouse, Destination destination) {
    /** Returns what to tell the user. Listing a stage is slow, so without a sign of death it is done once a day. */
    Optional<String> clear(List<DeadLoad> dead, StagedNames names) {
        if (dead.isEmpty() && !names.isFirstToday()) {
            return Optional.empty();
        }
        try {
            int removed = remove(dead, names.now().minus(DeadLoad.LONGEST_LIFE));
            return Optional.of("Removed " + Text.count(removed, "staged file") + " that a killed load had left.")
                    .filter(note -> removed > 0);
        } catch (WarehouseException refused) {
            return Optional.of("Could not look for staged files that a killed load has left: " + refused.diagnosis());
        }
    }

    private int remove(List<DeadLoad> dead, Instant longAgo) {
        StagedFiles stage = new StagedFiles(warehouse, List.of(destination.stagePath(), destination.originalsPath()));
        Set<String> ofTheDead = dead.stream()
                .flatMap(load -> stage.of(sourceFiles(load)).stream())
                .collect(Collectors.toSet());
        List<String> doomed = new ArrayList<>(stage.otherThan(new Ledger(warehouse, destination).sourceFiles()));
        doomed.removeIf(path -> !StagedFiles.isFromLoad(path)
                || !(ofTheDead.contains(path)
                        || StagedNames.time(path).filter(longAgo::isAfter).isPresent()));
        if (!doomed.isEmpty()) {
            // The ledger does not have a file that someone copied in by hand.
            doomed.retainAll(Set.copyOf(stage.otherThan(warehouse.texts(
                    "select distinct source_file from " + destination.rawTable().sql()))));
        }
        doomed.forEach(stage::remove);
        // A load whose files are not here may have been meant for another feed or warehouse.
        dead.stream().filter(load -> !stage.of(sourceFiles(load)).isEmpty()).forEach(DeadLoad::forget);
        return doomed.size();
    }

    private List<String> sourceFiles(DeadLoad load) {
        return load.stagedNames().stream().map(destination::sourceFile).toList();
    }
}
