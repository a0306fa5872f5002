package dev.firn.review.rehearsal;

import dev.firn.review.model.Names;
import dev.firn.sql.Name;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one relation's rows differ between the base and the upgrade. Rows are compared in the columns that both have.
 *
 *
 * @param examples the first few rows that differ
 */
record TableDiff(
        Name table,
        Presence presence,
        int rowsBefore,
        int rowsAfter,
        int added,
        int removed,
        int changed,
        List<String> changedColumns,
        List<NewColumn> addedColumns,
        List<String> removedColumns,
        List<Total> totals,
        List<String> examples) {

    private static final int EXAMPLES = 3;

    /** Which sides have the relation. */
    enum Presence {
        BOTH,
        NEW,
        GONE
    }

    /** A column that only the upgrade has, and the number of rows with a value in it. */
    record NewColumn(String name, long filled) {}

    /** The sum of a numeric column; zero where there is no such column. */
    record Total(String column, BigDecimal before, BigDecimal after) {
        boolean moved() {
            return before.compareTo(after) != 0;
        }
    }

    boolean isEmpty() {
        return added + removed + changed == 0 && addedColumns.isEmpty() && removedColumns.isEmpty();
    }

    /** Rows are paired by the primary key if it is unique on both sides, or else by the fewest leading columns that are. */
    static TableDiff between(Name name, Contents.Table before, Contents.Table after, List<String> primaryKey) {
        List<String> shared =
                after.columns().stream().filter(before.columns()::contains).toList();
        List<String> key = Stream.concat(
                        Stream.of(primaryKey).filter(columns -> !columns.isEmpty() && shared.containsAll(columns)),
                        IntStream.rangeClosed(1, shared.size()).mapToObj(count -> shared.subList(0, count)))
                .filter(columns -> isUnique(before, columns) && isUnique(after, columns))
                .findFirst()
                .orElse(shared);
        Pairing pairing = new Pairing(shared, key);
        pairing.pair(before, after);
        return new TableDiff(
                name,
                before.columns().isEmpty() ? Presence.NEW : after.columns().isEmpty() ? Presence.GONE : Presence.BOTH,
                before.rows().size(),
                after.rows().size(),
                pairing.added,
                pairing.removed,
                pairing.changed,
                shared.stream().filter(pairing.changedColumns::contains).toList(),
                after.columns().stream()
                        .filter(column -> !shared.contains(column))
                        .map(column ->
                                new NewColumn(column, values(after, column).count()))
                        .toList(),
                before.columns().stream()
                        .filter(column -> !shared.contains(column))
                        .toList(),
                totals(before, after),
                shared.isEmpty() ? List.of() : List.copyOf(pairing.examples));
    }

    private static boolean isUnique(Contents.Table table, List<String> columns) {
        Set<List<@Nullable Object>> seen = new HashSet<>();
        return table.rows().stream().allMatch(row -> seen.add(identity(table, row, columns)));
    }

    private static List<@Nullable Object> pick(Contents.Table table, List<@Nullable Object> row, List<String> columns) {
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        for (String column : columns) {
            values.add(row.get(table.columns().indexOf(column)));
        }
        return values;
    }

    private static List<@Nullable Object> identity(Contents.Table table, List<@Nullable Object> row, List<String> key) {
        List<@Nullable Object> values = pick(table, row, key);
        values.replaceAll(TableDiff::withoutScale);
        return values;
    }

    private static @Nullable Object withoutScale(@Nullable Object value) {
        return value instanceof BigDecimal number ? number.stripTrailingZeros() : value;
    }

    /** Ids are left out, since their sum means nothing. */
    private static List<Total> totals(Contents.Table before, Contents.Table after) {
        return Stream.concat(after.columns().stream(), before.columns().stream())
                .distinct()
                .filter(column -> !column.endsWith("_ID"))
                .filter(column -> Stream.concat(values(before, column), values(after, column))
                        .anyMatch(Number.class::isInstance))
                .map(column -> new Total(column, sum(before, column), sum(after, column)))
                .toList();
    }

    private static BigDecimal sum(Contents.Table table, String column) {
        return values(table, column)
                .filter(value -> value instanceof BigDecimal || (value instanceof Double real && Double.isFinite(real)))
                .map(value -> new BigDecimal(value.toString()))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static Stream<Object> values(Contents.Table table, String column) {
        int index = table.columns().indexOf(column);
        return index < 0 ? Stream.empty() : table.rows().stream().flatMap(row -> Stream.ofNullable(row.get(index)));
    }

    /** Counts what differs. With no unique key, the key is the whole row, and rows are only ever added or removed. */
    private static final class Pairing {
        private final List<String> shared;
        private final List<String> key;
        private final Set<String> changedColumns = new HashSet<>();
        private final TreeSet<String> examples = new TreeSet<>();
        private int added;
        private int removed;
        private int changed;

        Pairing(List<String> shared, List<String> key) {
            this.shared = shared;
            this.key = key;
        }

        void pair(Contents.Table before, Contents.Table after) {
            Map<List<@Nullable Object>, Deque<List<@Nullable Object>>> unpaired = new HashMap<>();
            before.rows()
                    .forEach(row -> unpaired.computeIfAbsent(identity(before, row, key), values -> new ArrayDeque<>(1))
                            .add(row));
            for (List<@Nullable Object> row : after.rows()) {
                List<@Nullable Object> identity = identity(after, row, key);
                Deque<List<@Nullable Object>> partners = unpaired.get(identity);
                if (partners == null || partners.isEmpty()) {
                    added++;
                    example(identity, "added");
                } else {
                    compare(identity, pick(before, partners.remove(), shared), pick(after, row, shared));
                }
            }
            unpaired.forEach((identity, rows) -> {
                removed += rows.size();
                rows.forEach(row -> example(identity, "removed"));
            });
        }

        private void compare(List<@Nullable Object> identity, List<@Nullable Object> was, List<@Nullable Object> now) {
            StringJoiner differences = new StringJoiner(", ");
            for (int index = 0; index < shared.size(); index++) {
                if (!Objects.equals(withoutScale(was.get(index)), withoutScale(now.get(index)))) {
                    changedColumns.add(shared.get(index));
                    differences.add("%s from %s to %s"
                            .formatted(Names.column(shared.get(index)), text(was.get(index)), text(now.get(index))));
                }
            }
            if (differences.length() > 0) {
                changed++;
                example(identity, differences.toString());
            }
        }

        /** The first in text order are kept, so that the report does not depend on the order of rows. */
        private void example(List<@Nullable Object> identity, String what) {
            examples.add(IntStream.range(0, key.size())
                            .mapToObj(index -> Names.column(key.get(index)) + " " + text(identity.get(index)))
                            .collect(Collectors.joining(", "))
                    + ": " + what);
            if (examples.size() > EXAMPLES) {
                examples.pollLast();
            }
        }

        private static String text(@Nullable Object value) {
            return value instanceof BigDecimal number
                    ? number.toPlainString()
                    : value == null ? "NULL" : value.toString();
        }
    }
}
