package dev.firn.review.rehearsal;

import dev.firn.review.graph.Downstream;
import dev.firn.review.model.Change;
import dev.firn.review.rehearsal.Contents.Unloaded;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compares the rows of each relation, leaving out those columns in which the base does not agree with itself. */
final class DataComparison {
    /** What may give another answer from the same rows. */
    private static final Pattern VOLATILE = Pattern.compile(
            "(?i)\\b(random|randstr|uniform|normal|zipf|uuid_string|seq[1248]|nextval|sample|tablesample|any_value|last_query_id|sysdate"
                    + "|systimestamp|getdate|localtime(stamp)?|current_(time(stamp)?|session|transaction)|information_schema)\\b");

    private static final Pattern UNORDERED =
            Pattern.compile("(?i)\\b(limit|top|listagg|array_agg|row_number|first_value|last_value)\\b");

    private final Change change;
    private final NewNames renames;
    private final Map<Id, Set<String>> edited;
    private final Set<Id> reached = new HashSet<>();
    private final Map<Name, Set<String>> unsteady = new TreeMap<>();
    private final Set<Name> empty = new TreeSet<>();
    private final Set<Name> incomparable = new TreeSet<>();

    DataComparison(Change change, NewNames renames, Map<Id, Set<String>> edited) {
        this.change = change;
        this.renames = renames;
        this.edited = edited;
    }

    /** The control is a second run of the base, which is asked for only if it could explain a difference. */
    List<TableDiff> between(Contents before, Contents after, Supplier<Contents> control, Path spill) {
        Set<Name> names = new TreeSet<>(before.tables().keySet());
        names.addAll(after.tables().keySet());
        names.removeAll(after.unreadable().keySet());
        names.removeAll(before.unreadable().keySet());
        Map<Name, TableDiff> diffs = new TreeMap<>();
        try (DataDiff data = new DataDiff(spill)) {
            names.forEach(name -> diffs.put(name, compare(data, name, before, after)));
            List<Name> doubtful = names.stream()
                    .filter(name -> isDoubtful(Objects.requireNonNull(diffs.get(name))))
                    .toList();
            Contents again = doubtful.isEmpty() ? before : control.get();
            for (Name name : doubtful) {
                Unloaded was = before.tables().getOrDefault(name, Unloaded.ABSENT);
                Set<String> columns =
                        new TreeSet<>(data.unsteady(was, again.tables().getOrDefault(name, was)));
                // Two readings of a coin can agree by chance.
                if (!reached.contains(Id.relation(name)) && isChance(name)) {
                    columns.addAll(
                            Objects.requireNonNull(diffs.get(name))
                                            .changedColumns()
                                            .isEmpty()
                                    ? was.names()
                                    : Objects.requireNonNull(diffs.get(name)).changedColumns());
                }
                if (columns.containsAll(was.names())) {
                    incomparable.add(name);
                    diffs.remove(name);
                } else if (!columns.isEmpty()) {
                    unsteady.put(name, columns);
                    diffs.put(name, compare(data, name, before, after));
                }
            }
        }
        diffs.values().stream()
                .filter(diff -> diff.rowsBefore() + diff.rowsAfter() == 0
                        && diff.presence() == TableDiff.Presence.BOTH
                        && edited.containsKey(Id.relation(diff.table())))
                .forEach(diff -> empty.add(diff.table()));
        return List.copyOf(diffs.values());
    }

    private TableDiff compare(DataDiff data, Name name, Contents before, Contents after) {
        Unloaded was = before.tables().getOrDefault(name, Unloaded.ABSENT);
        Unloaded now = after.tables().getOrDefault(name, Unloaded.ABSENT);
        return data.between(
                name,
                was.renamed(column -> renames.ofColumn(name, column, was.names(), now.names())),
                now,
                change.head()
                        .objects()
                        .find(Id.relation(name))
                        .map(DatabaseObject::primaryKey)
                        .orElse(List.of()),
                unsteady.getOrDefault(name, Set.of()));
    }

    private boolean isDoubtful(TableDiff diff) {
        if (diff.presence() != TableDiff.Presence.BOTH || diff.added() + diff.removed() + diff.changed() == 0) {
            return false;
        }
        if (reached.isEmpty()) {
            reached.addAll(edited.keySet());
            Downstream.of(change.upgrade().end(), edited)
                    .forEach(affected -> reached.add(affected.object().id()));
        }
        boolean isReached = reached.contains(Id.relation(diff.table()));
        return ownSql(diff.table())
                        .anyMatch(sql -> VOLATILE.matcher(sql).find()
                                || (!isReached && UNORDERED.matcher(sql).find()))
                || !isReached;
    }

    /** Whether it is a view that draws lots. */
    private boolean isChance(Name name) {
        return change.base()
                        .objects()
                        .find(Id.relation(name))
                        .filter(object -> object.is(ObjectKind.VIEW))
                        .isPresent()
                && ownSql(name)
                        .anyMatch(sql -> Pattern.compile("(?i)\\b(random|sample|tablesample)\\b")
                                .matcher(sql)
                                .find());
    }

    /** In the base: its own definition and those of its writers, with the views and routines that they use. */
    private Stream<String> ownSql(Name name) {
        Schema schema = change.base().objects();
        Id id = Id.relation(name);
        return schema.objects().stream()
                .filter(object -> object.id().equals(id)
                        || (object.runsLater() && schema.usage(object).outputs().contains(id)))
                .flatMap(object -> schema.reach(object).stream())
                .map(object -> object.defined().piece().text());
    }

    /** The relations of which nothing could be compared. */
    Set<Name> incomparable() {
        return incomparable;
    }

    List<String> notes() {
        return Stream.concat(
                        empty.stream()
                                .map(name -> "What %s does with rows: none reached it, before or after."
                                        .formatted(name.display())),
                        unsteady.entrySet().stream()
                                .map(each -> "%s of %s, which the base itself fills otherwise each time."
                                        .formatted(
                                                Names.columns(each.getValue()),
                                                each.getKey().display())))
                .toList();
    }
}
