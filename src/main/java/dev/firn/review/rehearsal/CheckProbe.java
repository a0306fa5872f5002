package dev.firn.review.rehearsal;

import dev.firn.review.model.Change;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.Usage;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Damages tables in transactions that are rolled back, to see whether an edited check notices what it used to. */
final class CheckProbe {
    private final Schema before;
    private final Schema after;

    private record Damage(String description, String statement) {}

    CheckProbe(Change change) {
        before = change.base().objects();
        after = change.upgrade().end();
    }

    static boolean isCheck(DatabaseObject object) {
        return object.is(ObjectKind.VIEW) && object.name().last().startsWith("CHECK_");
    }

    List<Difference> removed() {
        return checks().filter(check -> !after.has(check.id()))
                .map(check ->
                        Difference.of(check.toString(), Difference.GONE, "The check %s is gone.".formatted(check)))
                .toList();
    }

    /** Rules that a check shares with the tasks are left to the data diff, which sees them at work. */
    List<DatabaseObject> edited() {
        Set<Id> shared = after.objects().stream()
                .filter(object -> object.is(ObjectKind.TASK) || object.is(ObjectKind.DYNAMIC_TABLE))
                .flatMap(runner -> after.reach(runner).stream())
                .map(DatabaseObject::id)
                .collect(Collectors.toSet());
        return checks().filter(check -> after.has(check.id()))
                .filter(check -> before.reach(check).stream()
                        .filter(part -> !shared.contains(part.id()) && (part.is(ObjectKind.VIEW) || part.isRoutine()))
                        .anyMatch(part -> after.find(part.id())
                                .filter(now -> now.defined().saysTheSameAs(part.defined()))
                                .isEmpty()))
                .toList();
    }

    private Stream<DatabaseObject> checks() {
        return before.objects().stream().filter(CheckProbe::isCheck);
    }

    /** The first damage that the check misses in part or whole; or, as a note, that it noticed none in the base. */
    Optional<Difference> weakening(DatabaseObject check, Warehouse base, Warehouse head, List<String> notes) {
        Map<Name, List<Row>> columns = TableColumns.read(base, before);
        boolean hasSameGrain = after.find(check.id())
                .orElseThrow()
                .shape()
                .names()
                .containsAll(check.shape().names());
        long standing = offences(base, check, "").orElse(0);
        boolean noticedAny = false;
        for (Damage damage : damages(check, columns)) {
            long was = offences(base, check, damage.statement).orElse(0);
            if (was > standing) {
                noticedAny = true;
                long now = offences(head, check, damage.statement).orElse(was);
                if (now == 0 || (hasSameGrain && now < was)) {
                    return Optional.of(Difference.of(
                            check.toString(),
                            "check",
                            "The check %s has stopped noticing: with %s it found %s, and now finds %d."
                                    .formatted(check, damage.description, Names.count(was, "offence"), now)));
                }
            }
        }
        if (!noticedAny) {
            notes.add("Whether %s is as strict as it was: it noticed none of the damage tried.".formatted(check));
        }
        return Optional.empty();
    }

    /** Whole tables first, and the tables that the check reads itself before those behind its views. */
    private List<Damage> damages(DatabaseObject check, Map<Name, List<Row>> columns) {
        List<Damage> whole = new ArrayList<>();
        List<Damage> single = new ArrayList<>();
        List<Id> direct = before.usage(check).inputs();
        List<DatabaseObject> tables = before.reach(check).stream()
                .flatMap(part -> before.usage(part).inputs().stream())
                .distinct()
                .flatMap(id -> before.find(id).stream())
                .filter(table -> table.is(ObjectKind.TABLE))
                .toList();
        boolean readsOne = tables.stream().anyMatch(table -> direct.contains(table.id()));
        for (DatabaseObject table : tables) {
            String name = table.name().sql();
            whole.add(new Damage("every row of " + table + " deleted", "delete from " + name));
            whole.add(new Damage(
                    "every row of " + table + " doubled", "insert into %1$s select * from %1$s".formatted(name)));
            for (Row column : direct.contains(table.id()) || !readsOne
                    ? columns.getOrDefault(table.name(), List.of())
                    : List.<Row>of()) {
                String own = column.text("column_name");
                if (before.reach(check).stream()
                        .map(before::usage)
                        .anyMatch(usage -> usage.uses(table.id(), own) || usage.uses(table.id(), Usage.ALL_COLUMNS))) {
                    spoiled(column)
                            .forEach(value -> single.add(new Damage(
                                    "%s.%s set to %s"
                                            .formatted(
                                                    table,
                                                    Names.column(own),
                                                    value.equals("null") ? "NULL" : "other values"),
                                    "update %s set %s = %s"
                                            .formatted(name, Name.of(own).sql(), value))));
                }
            }
        }
        whole.addAll(single);
        return whole;
    }

    private static Stream<String> spoiled(Row column) {
        String name = Name.of(column.text("column_name")).sql();
        String type = column.text("data_type");
        String other = switch (type) {
            case "TEXT" -> "left(uuid_string(), %d)".formatted(Math.min(36, column.number("character_maximum_length")));
            case "NUMBER", "FLOAT" -> "-1 - coalesce(" + name + ", 0)";
            case "BOOLEAN" -> "not coalesce(" + name + ", false)";
            default -> type.matches("DATE|TIMESTAMP.*") ? "'2999-01-01'" : "null";
        };
        return column.text("is_nullable").equals("YES")
                ? Stream.of(other, "null").distinct()
                : Stream.of(other);
    }

    /** Empty if the table does not take the damage, or the check fails on it. */
    private static OptionalLong offences(Warehouse warehouse, DatabaseObject check, String damage) {
        warehouse.execute("begin transaction");
        try {
            if (!damage.isEmpty()) {
                warehouse.execute(damage);
            }
            return OptionalLong.of(warehouse
                    .queryOne("select count(*) as offences from " + check.name().sql())
                    .number("offences"));
        } catch (WarehouseException refused) {
            if (refused.isConnectionFailure()) {
                throw refused;
            }
            return OptionalLong.empty();
        } finally {
            warehouse.execute("rollback");
        }
    }
}
