package dev.firn.review.rehearsal;

import dev.firn.review.model.Change;
import dev.firn.review.rehearsal.MadeUpTrial.Played;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Schema;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What the schedules did for the base and no longer do, and the new tasks that they never come to. */
record ClockFindings(Change change, Played before, Played after) {
    List<Difference> find(Predicate<Id> isSetAside, List<String> notChecked) {
        List<Difference> differences = new ArrayList<>();
        Schema schema = change.upgrade().end();
        for (DatabaseObject task : schema.all(ObjectKind.TASK)) {
            if (after.ran().contains(task.name()) || isSetAside.test(task.id())) {
                continue;
            }
            boolean isNew = !change.base().objects().has(task.id());
            if (roots(task, schema).stream().anyMatch(after.distant()::contains)) {
                notChecked.add("The schedule of %s, whose next run is more than a day off. It was run by hand."
                        .formatted(task));
            } else if (before.ran().contains(task.name())) {
                differences.add(Difference.of(
                        task.toString(), "", "%s ran by the clock in the base, and no longer does.".formatted(task)));
            } else if (isNew && roots(task, schema).stream().noneMatch(after.looked()::contains)) {
                differences.add(Difference.of(
                        task.toString(), "", "%s never runs by itself: nothing starts it.".formatted(task)));
            } else if (task.isStarted()) {
                notChecked.add(
                        "Whether anything wakes %s: no row of the rehearsal did. It was run by hand.".formatted(task));
            }
        }
        for (Name stream : after.unwoken()) {
            List<String> readers = schema.all(ObjectKind.TASK).stream()
                    .filter(task -> schema.streamsConsumedBy(task).contains(Id.relation(stream)))
                    .filter(task -> change.base().objects().has(Id.relation(stream))
                            || roots(task, schema).stream().noneMatch(after.rare()::contains))
                    .map(DatabaseObject::toString)
                    .toList();
            if (!before.unwoken().contains(stream) && !readers.isEmpty()) {
                List<String> names = new ArrayList<>(readers);
                names.add(stream.display());
                differences.add(new Difference(
                        names,
                        "",
                        "Rows that arrive in %s alone do not wake %s.".formatted(stream.display(), readers.get(0))));
            }
        }
        after.refused().forEach((table, error) -> {
            if (!before.refused().containsKey(table)) {
                differences.add(Difference.of(
                        table.display(),
                        "inserts",
                        "%s refuses rows that it should take: %s".formatted(table.display(), error)));
            }
        });
        return differences;
    }

    private static List<Name> roots(DatabaseObject task, Schema schema) {
        List<Id> above = new ArrayList<>(task.parents());
        task.finalizes().ifPresent(above::add);
        return above.isEmpty()
                ? List.of(task.name())
                : above.stream()
                        .flatMap(id -> schema.find(id).stream())
                        .flatMap(parent -> roots(parent, schema).stream())
                        .distinct()
                        .toList();
    }
}
