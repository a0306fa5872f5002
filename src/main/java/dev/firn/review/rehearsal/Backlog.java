package dev.firn.review.rehearsal;

import dev.firn.schema.Action;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Timeline;
import dev.firn.schema.Usage;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.warehouse.Streams;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How many rows wait in each stream that can be read. */
record Backlog(Map<Id, Long> rows) {
    static Backlog of(Warehouse warehouse) {
        Map<Id, Long> rows = new TreeMap<>();
        for (Streams.Stream stream : Streams.list(warehouse, List.of())) {
            try {
                rows.put(
                        Id.relation(stream.name()),
                        warehouse
                                .queryOne("select count(*) as waiting from "
                                        + stream.name().sql())
                                .number("waiting"));
            } catch (WarehouseException broken) {
                if (broken.isConnectionFailure()) {
                    throw broken;
                }
            }
        }
        return new Backlog(rows);
    }

    long total() {
        return rows.values().stream().mapToLong(Long::longValue).sum();
    }

    /** A sentence for each stream whose rows are gone after a deploy, without anything having taken them over. */
    List<String> lostIn(Backlog after, Timeline upgrade) {
        List<String> losses = new ArrayList<>();
        rows.forEach((stream, waiting) -> {
            long left = heirs(stream, upgrade)
                    .mapToLong(heir -> after.waitingIn(heir))
                    .max()
                    .orElse(0);
            if (left < waiting && !isConsumed(stream, upgrade) && !isRetired(stream, upgrade)) {
                losses.add("%d of the %s that waited in %s are gone after the deploy, and no task has seen them.%s"
                        .formatted(waiting - left, Names.count(waiting, "row"), stream, culprit(stream, upgrade)));
            }
        });
        return losses;
    }

    /** The streams that go for good with rows in them. */
    List<Difference> retiredBy(Timeline upgrade) {
        return rows.entrySet().stream()
                .filter(stream -> stream.getValue() > 0
                        && !isConsumed(stream.getKey(), upgrade)
                        && isRetired(stream.getKey(), upgrade))
                .map(stream -> Difference.of(
                        stream.getKey().toString(),
                        Difference.GONE,
                        "%s is gone, with the %s that waited in it."
                                .formatted(stream.getKey(), Names.count(stream.getValue(), "row"))))
                .toList();
    }

    /** It is dropped and no other stream is made, so nothing was meant to get its rows. */
    private static boolean isRetired(Id stream, Timeline upgrade) {
        return heirs(stream, upgrade).findAny().isEmpty()
                && upgrade.end().all(ObjectKind.STREAM).stream()
                        .allMatch(kept -> upgrade.start().laterSelf(kept).isPresent());
    }

    /** A dynamic table that starts at a stream has taken all of its rows. */
    private long waitingIn(DatabaseObject heir) {
        return heir.is(ObjectKind.STREAM) ? rows.getOrDefault(heir.id(), 0L) : Long.MAX_VALUE;
    }

    /** The stream itself, under whatever name, and what was started at its position. */
    private static Stream<DatabaseObject> heirs(Id stream, Timeline upgrade) {
        Optional<Action> birth = upgrade.start().find(stream).map(DatabaseObject::born);
        return upgrade.end().objects().stream()
                .filter(object -> object.id().equals(stream)
                        || birth.equals(Optional.of(object.born()))
                        || object.startedAt().equals(Optional.of(stream)));
    }

    /** Whether a migration processes the rows itself. The checks then say whether it did so properly. */
    private static boolean isConsumed(Id stream, Timeline upgrade) {
        return upgrade.start().find(stream).isEmpty()
                || upgrade.steps().stream()
                        .filter(step -> !(step.statement() instanceof Create))
                        .anyMatch(step -> {
                            Usage usage = step.usage();
                            Stream<Id> runners = step.statement() instanceof Command.ExecuteTask
                                    ? usage.ids(Usage.Access.NAME).stream()
                                    : usage.ids(Usage.Access.CALL).stream();
                            return usage.ids(Usage.Access.CONSUME).contains(stream)
                                    || runners.flatMap(id -> step.before().find(id).stream())
                                            .anyMatch(runner -> step.before()
                                                    .streamsConsumedBy(runner)
                                                    .contains(stream));
                        });
    }

    private static String culprit(Id stream, Timeline upgrade) {
        List<Id> suspects = Stream.concat(Stream.of(stream), upgrade.start().streamSource(stream).stream())
                .toList();
        return upgrade.steps().stream()
                .filter(step -> step.ended().stream().anyMatch(object -> suspects.contains(object.id())))
                .map(step -> " See %s:%d."
                        .formatted(step.file().path(), step.action().position().line()))
                .findFirst()
                .orElse("");
    }
}
