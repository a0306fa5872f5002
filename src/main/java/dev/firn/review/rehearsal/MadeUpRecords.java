package dev.firn.review.rehearsal;

import dev.firn.review.rehearsal.MadeUpField.Part;
import dev.firn.review.rehearsal.MadeUpField.Sort;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded rows for one table that are made to hurt. The same table and literals always give the same rows. */
final class MadeUpRecords {
    private static final String CHECK_VIOLATION = "23514";
    private static final int SHUFFLED = 24;
    private static final int REFERRED = 40;
    private static final int MOST_ROUNDS = 8;
    private static final int REVISED = 3;
    private static final int CHANGES = 4;

    /** No column, so it is never inserted. */
    private static final String KEY = "";

    private static final int EXISTING = MadeUpField.IDS - 2;

    private final InputTable input;
    private final MadeUpValues values;
    private final Random random;
    private final List<MadeUpField> others;
    private int keys;

    /** Rows that arrive together. A row lacks the columns that are NULL in it. */
    record Delivery(String name, List<Map<String, String>> rows, List<Map<String, String>> deleted) {
        Delivery(String name, List<Map<String, String>> rows) {
            this(name, rows, List.of());
        }

        Delivery renamed(UnaryOperator<String> newName) {
            UnaryOperator<Map<String, String>> rename =
                    row -> row.keySet().stream().collect(Collectors.toMap(newName, row::get));
            return new Delivery(
                    name,
                    rows.stream().map(rename).toList(),
                    deleted.stream().map(rename).toList());
        }

        /** The rows that break a CHECK constraint are left out. */
        private void insert(InputTable input, Warehouse warehouse, List<Map<String, String>> some) {
            try {
                input.insert(warehouse, "made-up/" + input.table().last().toLowerCase(Locale.ROOT) + "-" + name, some);
            } catch (WarehouseException refusal) {
                if (!refusal.sqlState().equals(CHECK_VIOLATION)) {
                    throw refusal;
                }
                if (some.size() > 1) {
                    some.forEach(row -> insert(input, warehouse, List.of(row)));
                }
            }
        }

        void into(InputTable input, Warehouse warehouse) {
            if (!rows.isEmpty()) {
                insert(input, warehouse, rows);
            }
            if (!deleted.isEmpty()) {
                input.delete(warehouse, deleted);
            }
        }
    }

    /** What comes after the deploy: new rows, then changes to them and to those from before it, then rows that refer to the changed ones. */
    record Later(List<Delivery> first, List<Delivery> revised, Delivery last, Delivery widest) {}

    private MadeUpRecords(InputTable input, ComparedLiterals literals, int keys) {
        this.input = input;
        this.values = new MadeUpValues(input, literals);
        this.keys = keys;
        random = new Random(input.table().display().hashCode() + keys);
        others = input.with(Part.OTHER);
    }

    /** The rows that ids elsewhere refer to, which are there before the deploy. */
    static Delivery existing(InputTable input, ComparedLiterals literals) {
        MadeUpRecords maker = new MadeUpRecords(input, literals, 0);
        return new Delivery(
                "1-existing", Stream.generate(maker::shuffled).limit(EXISTING).toList());
    }

    /** The rows that wait in streams during the deploy. */
    static Delivery waiting(InputTable input, ComparedLiterals literals) {
        MadeUpRecords maker = new MadeUpRecords(input, literals, MadeUpField.IDS);
        return new Delivery("2-waiting", List.of(maker.plain(), maker.shuffled()));
    }

    static Later later(InputTable input, ComparedLiterals literals) {
        return new MadeUpRecords(input, literals, MadeUpField.IDS + 2).later();
    }

    private Later later() {
        List<Map<String, String>> first = new ArrayList<>();
        List<Map<String, String>> revised = new ArrayList<>();
        int firstKey = keys + 1;
        for (MadeUpField field : others) {
            values.traced(field).forEach(value -> first.add(with(plain(), field, value)));
            if (field.isOptional()) {
                first.add(without(plain(), field));
            }
            Map<String, String> row = plain();
            first.add(row);
            changedAlone(row, field).ifPresent(revised::add);
        }
        Map<String, String> touched = plain();
        first.add(touched);
        revised.add(version(touched, 3));
        Stream.generate(this::shuffled).limit(SHUFFLED).forEach(first::add);
        List<Map<String, String>> deleted = addVersions(first, revised);
        IntStream.rangeClosed(1, REVISED).forEach(key -> revised.add(version(rekeyed(shuffled(), key), 3)));

        List<Map<String, String>> last = new ArrayList<>();
        if (!input.isFeed()) {
            addChangesOfState(first, revised);
            first.addAll(referring(firstKey, REFERRED));
            // The ids in JSON are its row's own key.
            while (keys < firstKey + REFERRED && others.stream().anyMatch(field -> field.sort() == Sort.JSON)) {
                first.add(plain());
            }
            last.addAll(referring(1, REVISED));
        }

        List<Delivery> firsts = new ArrayList<>(List.of(new Delivery("3-new", withOwnKeys(first))));
        if (input.isFeed()) {
            // A tie between two files of one batch. The winner by its file is the loser by its row.
            firsts.add(new Delivery("3-tied", List.of(other(first.get(1)))));
        }
        List<Delivery> revisions = new ArrayList<>(List.of(new Delivery("5-revised", withOwnKeys(revised), deleted)));
        if (!input.with(Part.LINE_NUMBER).isEmpty()) {
            List<Map<String, String>> lines = lines();
            List<Map<String, String>> again = new ArrayList<>(lines.subList(0, lines.size() / 3));
            for (MadeUpField field : others) {
                Map<String, String> line =
                        with(plain(), input.with(Part.LINE_NUMBER).get(0), "1");
                lines.add(line);
                changedAlone(line, field).ifPresent(again::add);
            }
            firsts.add(new Delivery("4-lines", lines));
            revisions.add(new Delivery("6-lines", again));
        }
        Map<String, String> widest = plain();
        others.forEach(field -> widest.put(field.name(), field.sort() == Sort.JSON ? "{}" : field.widest()));
        return new Later(
                firsts,
                revisions,
                new Delivery("7-last", withOwnKeys(last)),
                new Delivery("8-widest", List.of(widest, rekeyed(widest, ++keys))));
    }

    /** A narrow column runs out of keys, and a key that repeats by accident would stop a MERGE. */
    private List<Map<String, String>> withOwnKeys(List<Map<String, String>> rows) {
        Map<List<String>, Integer> owners = new HashMap<>();
        return rows.stream()
                .filter(row -> {
                    List<String> key = input.with(Part.KEY).stream()
                            .map(field -> field.id(keyOf(row)))
                            .toList();
                    return key.isEmpty() || owners.computeIfAbsent(key, free -> keyOf(row)) == keyOf(row);
                })
                .toList();
    }

    /**
     * Rows whose ids refer to so many keys, so that a join brings those rows of other tables with it. Each key comes with
     * each word that a filter may look for.
     */
    private List<Map<String, String>> referring(int firstKey, int count) {
        List<MadeUpField> ids = others.stream().filter(values::isId).toList();
        List<MadeUpField> filtered = others.stream()
                .filter(field ->
                        field.sort() == Sort.TEXT && !values.traced(field).isEmpty())
                .toList();
        int rounds = filtered.stream()
                .mapToInt(field -> values.passing(field, 0).size())
                .reduce(2, Math::max);
        List<Map<String, String>> rows = new ArrayList<>();
        for (int index = 0; index < count * Math.min(rounds, MOST_ROUNDS) && !ids.isEmpty(); index++) {
            int key = firstKey + index % count;
            Map<String, String> row = plain();
            for (MadeUpField field : filtered) {
                List<String> words = values.passing(field, key);
                row.put(field.name(), words.get((index / count + key / (1 + filtered.indexOf(field))) % words.size()));
            }
            ids.forEach(field -> row.put(field.name(), values.id(field, key)));
            rows.add(row);
        }
        return rows;
    }

    /** From each of the first words that a column is compared with to each other one, as a status goes. */
    private void addChangesOfState(List<Map<String, String>> first, List<Map<String, String>> revised) {
        for (MadeUpField field : others) {
            List<String> states = field.sort() == Sort.TEXT
                    ? values.traced(field).stream().limit(CHANGES).toList()
                    : List.of();
            for (String from : states) {
                states.stream().filter(to -> !to.equals(from)).forEach(to -> {
                    Map<String, String> row = with(plain(), field, from);
                    first.add(row);
                    revised.add(with(row, field, to));
                });
            }
        }
    }

    /** The row with a change to this column alone, which only a comparison of that column can notice. */
    private Optional<Map<String, String>> changedAlone(Map<String, String> row, MadeUpField field) {
        return values.documents(field, keyOf(row)).orElseGet(() -> values.pool(field)).stream()
                .filter(value -> !value.equals(row.get(field.name())))
                .findFirst()
                .map(value -> with(row, field, value));
    }

    /** Ties, late and repeated versions, and deletions. Returns the rows to delete from a table that has no flag for it. */
    private List<Map<String, String>> addVersions(List<Map<String, String>> first, List<Map<String, String>> revised) {
        List<Map<String, String>> rows = Stream.generate(this::plain).limit(9).toList();
        first.addAll(rows);
        revised.addAll(List.of(
                rows.get(0), version(other(rows.get(1)), 1), version(other(rows.get(2)), 3), other(rows.get(3))));
        if (input.isDeduplicated()) {
            // Every column differs, so whichever decides between them leaves no tie.
            for (Map<String, String> row : rows.subList(5, 9)) {
                Map<String, String> rival = new TreeMap<>(row);
                others.forEach(field -> changedAlone(rival, field).ifPresent(rival::putAll));
                first.add(rival);
            }
        }
        if (!input.isFeed()) {
            return List.of(rows.get(4));
        }
        // Several rows for one key in one file, which only a feed promises to take.
        first.addAll(List.of(other(rows.get(4)), version(other(rows.get(5)), 1)));
        for (MadeUpField version : input.with(Part.VERSION)) {
            first.add(without(other(rows.get(5)), version));
            revised.add(without(other(rows.get(4)), version));
        }
        for (MadeUpField flag : input.with(Part.DELETED)) {
            revised.addAll(List.of(
                    with(version(rows.get(6), 3), flag, input.deletionWord()),
                    with(version(rows.get(7), 1), flag, input.deletionWord())));
            first.add(with(version(rows.get(8), 3), flag, input.deletionWord()));
            revised.add(rows.get(8));
        }
        for (MadeUpField textKey : input.with(Part.TEXT_KEY)) {
            Stream.of("#m1", "#M1", "007")
                    .forEach(ref ->
                            first.add(with(without(plain(), input.with(Part.KEY).get(0)), textKey, ref)));
        }
        for (MadeUpField field : input.fields()) {
            if (field.sort() != Sort.TEXT && field.part() != Part.LINE_NUMBER) {
                first.add(with(plain(), field, "unreadable"));
            }
        }
        return List.of();
    }

    private List<Map<String, String>> lines() {
        List<Map<String, String>> lines = new ArrayList<>();
        for (int order = 0; order < 8; order++) {
            int key = ++keys;
            for (int line = 1; line <= 1 + order % 3; line++) {
                Map<String, String> row = rekeyed(order % 2 == 0 ? other(plain()) : shuffled(), key);
                lines.add(with(row, input.with(Part.LINE_NUMBER).get(0), order < 4 ? String.valueOf(10 * line) : ""));
            }
        }
        Collections.shuffle(lines, random);
        return lines;
    }

    private Map<String, String> plain() {
        return plain(++keys);
    }

    /** A row with values that should pass. */
    private Map<String, String> plain(int key) {
        Map<String, String> row = version(rekeyed(new TreeMap<>(), key), 2);
        others.forEach(field -> row.put(field.name(), any(values.passing(field, key))));
        if (!input.currency().isEmpty()) {
            input.with(Part.CURRENCY).forEach(field -> row.put(field.name(), input.currency()));
        }
        return row;
    }

    /** A row with a new key, and any values. */
    private Map<String, String> shuffled() {
        Map<String, String> row = plain();
        for (MadeUpField field : others) {
            int choice = random.nextInt(10);
            if (choice < 2 && field.isOptional()) {
                row.remove(field.name());
            } else if (choice < 6) {
                row.put(field.name(), any(values.pool(field)));
            }
        }
        return row;
    }

    /** The same key and version, with other values. */
    private Map<String, String> other(Map<String, String> row) {
        Map<String, String> changed = new TreeMap<>(row);
        Map<String, String> fresh = plain(keyOf(row));
        others.forEach(field -> changed.put(field.name(), fresh.getOrDefault(field.name(), "")));
        return changed;
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static int keyOf(Map<String, String> row) {
        return Integer.parseInt(row.getOrDefault(KEY, ""));
    }

    private Map<String, String> rekeyed(Map<String, String> row, int key) {
        Map<String, String> changed = new TreeMap<>(row);
        input.with(Part.KEY).forEach(field -> changed.put(field.name(), values.id(field, key)));
        changed.put(KEY, String.valueOf(key));
        return changed;
    }

    private Map<String, String> version(Map<String, String> row, int rank) {
        Map<String, String> changed = new TreeMap<>(row);
        input.with(Part.VERSION).forEach(field -> changed.put(field.name(), field.version(rank)));
        return changed;
    }

    private static Map<String, String> with(Map<String, String> row, MadeUpField field, String value) {
        Map<String, String> changed = new TreeMap<>(row);
        changed.put(field.name(), value);
        return changed;
    }

    private static Map<String, String> without(Map<String, String> row, MadeUpField field) {
        Map<String, String> changed = new TreeMap<>(row);
        changed.remove(field.name());
        return changed;
    }
}
