package dev.firn.schema.diff;

import dev.firn.schema.ClauseSql;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.ObjectKey;
import dev.firn.schema.Privilege;
import dev.firn.schema.Schema;
import dev.firn.schema.diff.SchemaChange.AttachmentChange;
import dev.firn.schema.diff.SchemaChange.ColumnChange;
import dev.firn.schema.diff.SchemaChange.GrantChange;
import dev.firn.schema.diff.SchemaChange.KeyChange;
import dev.firn.schema.diff.SchemaChange.ObjectChange;
import dev.firn.schema.diff.SchemaChange.OrderChange;
import dev.firn.schema.diff.SchemaChange.OwnerChange;
import dev.firn.schema.diff.SchemaChange.PropertyChange;
import dev.firn.schema.diff.SchemaChange.StateChange;
import dev.firn.sql.DataType;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Wording;
import dev.firn.sql.tree.Attachment;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Options;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares two schemas. What either side does not know of an object is no difference. */
public final class SchemaDiff {
    private final DatabaseObject from;
    private final DatabaseObject to;
    private final List<SchemaChange> changes = new ArrayList<>();

    private SchemaDiff(DatabaseObject from, DatabaseObject to) {
        this.from = from;
        this.to = to;
    }

    /** What would turn the first into the second, in the order of the objects' names. */
    public static List<SchemaChange> between(Schema from, Schema to) {
        List<SchemaChange> changes = new ArrayList<>();
        from.definitions().stream()
                .filter(was -> to.find(was.key()).isEmpty())
                .forEach(was -> changes.add(new ObjectChange(was, false)));
        for (DatabaseObject now : to.definitions()) {
            changes.addAll(
                    from.find(now.key()).map(was -> between(was, now)).orElse(List.of(new ObjectChange(now, true))));
        }
        grants(from, to, false).forEach(changes::add);
        grants(to, from, true).forEach(changes::add);
        Map<ObjectKey, String> before = owners(from);
        Map<ObjectKey, String> after = owners(to);
        both(before.keySet(), after.keySet())
                .map(key -> new OwnerChange(key, before.getOrDefault(key, ""), after.getOrDefault(key, "")))
                .filter(owner -> !owner.before().equals(owner.after()))
                .forEach(changes::add);
        // An object's privileges go with it.
        changes.removeIf(change -> !(change instanceof ObjectChange)
                && from.find(change.object()).isPresent()
                && to.find(change.object()).isEmpty());
        changes.sort(Comparator.comparing(SchemaChange::object));
        return changes;
    }

    /** The same for two states of one object, without its privileges. */
    public static List<SchemaChange> between(DatabaseObject from, DatabaseObject to) {
        SchemaDiff diff = new SchemaDiff(from, to);
        if (from.unfollowed().isEmpty() && to.unfollowed().isEmpty()) {
            diff.columns();
            diff.properties();
            diff.keys();
            diff.attachments();
        } else {
            diff.property(ObjectProperties.TEXT, text(from), text(to));
        }
        if (from.isStarted() != to.isStarted()) {
            diff.changes.add(new StateChange(to.key(), to.isStarted()));
        }
        return diff.changes;
    }

    private static Optional<Options.Value> text(DatabaseObject object) {
        return object.unfollowed().stream()
                .map(action -> action.piece().text())
                .reduce((first, next) -> first + ";\n" + next)
                .map(Options.Value::word);
    }

    private void columns() {
        List<String> before = from.shape().names();
        List<String> after = to.shape().names();
        both(before, after).forEach(name -> {
            Optional<Definition.Column> was = from.shape().column(name);
            Optional<Definition.Column> now = to.shape().column(name);
            boolean differs = (was.isPresent() && now.isPresent())
                    ? !isSame(was.get(), now.get())
                    : (was.isEmpty() ? from : to).shape().complete() && !hasUnnamedColumns();
            if (differs) {
                changes.add(new ColumnChange(to.key(), name, was, now));
            }
        });
        List<String> earlier = before.stream().filter(after::contains).toList();
        List<String> later = after.stream().filter(before::contains).toList();
        if (!earlier.equals(later)) {
            changes.add(new OrderChange(to.key(), ClauseSql.names(earlier), ClauseSql.names(later)));
        }
    }

    /** A database has a name of its own for a query's expression that has none. */
    private boolean hasUnnamedColumns() {
        return Stream.of(from, to)
                .filter(object -> !object.is(ObjectKind.TABLE) && !object.namesColumns())
                .anyMatch(
                        object -> object.shape().names().stream().anyMatch(name -> name.matches("(?s).*[(:'+*|-].*")));
    }

    /** What a query gives its columns is a matter of that query. */
    private boolean isSame(Definition.Column was, Definition.Column now) {
        if (!to.is(ObjectKind.TABLE) && !to.isCustomIncremental()) {
            return Objects.equals(was.comment(), now.comment());
        }
        return was.type().is(DataType.Kind.NULL)
                || now.type().is(DataType.Kind.NULL)
                || ObjectProperties.words(
                                ClauseSql.column(was), from.namespace().database())
                        .equals(ObjectProperties.words(
                                ClauseSql.column(now), to.namespace().database()));
    }

    private void properties() {
        Map<String, Options.Value> before = ObjectProperties.of(from);
        Map<String, Options.Value> after = ObjectProperties.of(to);
        both(before.keySet(), after.keySet())
                .forEach(name ->
                        property(name, Optional.ofNullable(before.get(name)), Optional.ofNullable(after.get(name))));
    }

    private void property(String name, Optional<Options.Value> was, Optional<Options.Value> now) {
        if (!was.equals(now)
                && !ObjectProperties.meaning(from, name, was).equals(ObjectProperties.meaning(to, name, now))) {
            changes.add(new PropertyChange(
                    to.key(), name, was.or(() -> from.implied().value(name.toUpperCase(Locale.ROOT))), now));
        }
    }

    private void keys() {
        from.keys().stream()
                .distinct()
                .filter(key -> lacks(to, key))
                .forEach(key -> changes.add(new KeyChange(to.key(), key, false)));
        to.keys().stream()
                .distinct()
                .filter(key -> lacks(from, key))
                .forEach(key -> changes.add(new KeyChange(to.key(), key, true)));
    }

    private static boolean lacks(DatabaseObject table, Definition.Key key) {
        return table.keys().stream()
                .noneMatch(other ->
                        key.isCheck() ? Wording.same(ClauseSql.key(key), ClauseSql.key(other)) : key.equals(other));
    }

    private void attachments() {
        List<Attachment> gone = new ArrayList<>(from.attachments());
        gone.removeAll(to.attachments());
        for (Attachment link : to.attachments()) {
            if (!from.attachments().contains(link)) {
                Optional<Attachment> displaced =
                        gone.stream().filter(link::competesWith).findFirst();
                displaced.ifPresent(gone::remove);
                changes.add(new AttachmentChange(to.key(), displaced, Optional.of(link)));
            }
        }
        gone.forEach(link -> changes.add(new AttachmentChange(to.key(), Optional.of(link), Optional.empty())));
    }

    /** The privileges of the first schema that the second lacks. */
    private static Stream<SchemaChange> grants(Schema these, Schema others, boolean isAdded) {
        return these.privileges().stream()
                .filter(privilege -> !privilege.isOwnership()
                        && !(others.privileges().contains(privilege)
                                && others.subjectOf(privilege).equals(these.subjectOf(privilege))))
                .map(privilege -> new GrantChange(these.subjectOf(privilege), privilege, isAdded));
    }

    private static Map<ObjectKey, String> owners(Schema schema) {
        return schema.privileges().stream()
                .filter(Privilege::isOwnership)
                .collect(Collectors.toMap(schema::subjectOf, Privilege::grantee, (first, second) -> second));
    }

    private static <T> Stream<T> both(Collection<T> first, Collection<T> second) {
        return Stream.concat(first.stream(), second.stream()).distinct();
    }
}
