package dev.firn.review.rehearsal;

import dev.firn.review.base.Throwaway;
import dev.firn.review.model.Change;
import dev.firn.review.setaside.AssumedObjects;
import dev.firn.schema.Id;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The step of a rehearsal that sets the upgraded rows and unloaded files beside the base's. */
record DataStep(
        Change change,
        Map<Id, Set<String>> edited,
        NewNames renames,
        AssumedObjects assumed,
        Baseline baseline,
        SetAside setAside,
        Observations observed) {
    List<TableDiff> compare(Sandbox upgraded, BaseOutcome outcome, MadeUpTrial trial, Throwaway scratch) {
        Faults faults = observed.faults();
        Contents before = outcome.contents();
        Instant start = baseline.build.start();
        Contents after = Contents.read(upgraded, change.head(), assumed, start, scratch.folder("rows"));
        before.unreadable().keySet().stream()
                .filter(after.tables()::containsKey)
                .forEach(name -> observed.notChecked()
                        .add("How the rows of %s change, which cannot be read in the base.".formatted(name.display())));
        after.unreadable().forEach((name, error) -> {
            if (!setAside.excuses(Id.relation(name), error, before.unreadable().containsKey(name))) {
                faults.add(
                        "run",
                        faults.placeOf(name.display()),
                        "%s cannot be read: %s\n%s".formatted(name.display(), error, faults.whereToLook(name)));
            }
        });
        DataComparison comparison = new DataComparison(change, renames, edited);
        Starvation starvation = new Starvation(change, setAside);
        Set<String> starved = starvation.ofUpgradeAlone();
        if (!starved.isEmpty()) {
            observed.differences()
                    .removeIf(difference -> difference.aspect().isEmpty() && starved.contains(difference.name()));
            observed.notChecked()
                    .add("The runs and rows that follow from what did not run: they are left out of the diff.");
        }
        List<TableDiff> tables =
                comparison.between(before, after, () -> baseline.replay(trial), scratch.folder("spill")).stream()
                        .filter(table -> table.presence() != TableDiff.Presence.GONE
                                || !setAside.isSetAside(Id.relation(table.table())))
                        .filter(table -> !table.keepsShape()
                                || !starved.contains(table.table().display()))
                        .toList();
        comparison
                .incomparable()
                .forEach(name -> setAside.excuses(Id.relation(name), "it gives another answer at each reading.", true));
        starvation.requireRowsFor(edited.keySet(), comparison.empty(), faults);
        observed.notChecked().addAll(comparison.notes());
        tables.forEach(table -> observed.differences().addAll(table.differences()));
        observed.differences()
                .addAll(UnloadedFiles.read(upgraded.warehouse(), change.head(), start, scratch.folder("files"))
                        .differencesFrom(outcome.files()));
        return tables;
    }
}
