package dev.firn.schema.ddl;

import dev.firn.schema.ClauseSql;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.ObjectKey;
import dev.firn.schema.Privilege;
import dev.firn.schema.Schema;
import dev.firn.schema.diff.SchemaChange;
import dev.firn.schema.diff.SchemaChange.GrantChange;
import dev.firn.schema.diff.SchemaChange.KeyChange;
import dev.firn.schema.diff.SchemaChange.ObjectChange;
import dev.firn.schema.diff.SchemaChange.OwnerChange;
import dev.firn.schema.diff.SchemaChange.StateChange;
import dev.firn.schema.diff.SchemaDiff;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The statements that bring about a difference, in an order in which they can run. */
public final class MigrationSql {
    private final Schema from;
    private final Schema to;
    private final Create.Mode mode;
    private final List<SchemaChange> changes;
    private final Map<ObjectKey, List<SchemaChange>> byObject;
    private final List<DdlStep> steps = new ArrayList<>();
    private final List<KeyChange> foreignKeys = new ArrayList<>();
    private final Set<Id> made = new HashSet<>();
    private final Set<ObjectKey> replaced = new HashSet<>();

    private MigrationSql(Schema from, Schema to, List<SchemaChange> changes, Create.Mode mode) {
        this.mode = mode;
        this.from = from;
        this.to = to;
        this.changes = changes;
        this.byObject = changes.stream().collect(Collectors.groupingBy(SchemaChange::object));
    }

    /**
     * The changes are any of those between the two schemas. What is started in {@code from} and must rest for a change is
     * suspended first and resumed last.
     */
    public static List<DdlStep> of(Schema from, Schema to, List<SchemaChange> changes) {
        return new MigrationSql(from, to, changes, Create.Mode.PLAIN).write();
    }

    /** The statements that make a schema's objects, and pass over any that is there. Privileges and states are left out. */
    public static List<DdlStep> ifMissing(Schema schema) {
        MigrationSql sql = new MigrationSql(
                Schema.EMPTY, schema, SchemaDiff.between(Schema.EMPTY, schema), Create.Mode.IF_NOT_EXISTS);
        DependencyOrder.of(schema).forEach(sql::define);
        sql.foreignKeys.forEach(change -> sql.steps.add(AlterSql.key(change)));
        return sql.steps;
    }

    /** Starts or stops a task, an alert, a dynamic table or a pipe. */
    public static DdlStep state(ObjectKey object, boolean starts) {
        return AlterSql.state(object, starts);
    }

    /** The statements that make one object as it stands, without its privileges. */
    public static List<DdlStep> create(DatabaseObject object, Create.Mode mode) {
        return ObjectSql.create(object, mode, key -> true);
    }

    /** The statement that starts or suspends an object, if it is not as a new one would be. */
    public static Optional<DdlStep> stateOf(DatabaseObject object) {
        return Optional.of(AlterSql.state(object.key(), object.isStarted()))
                .filter(step -> object.isStarted() != beginsAtWork(object));
    }

    private static boolean beginsAtWork(DatabaseObject object) {
        return object.is(ObjectKind.DYNAMIC_TABLE) || object.is(ObjectKind.PIPE);
    }

    private List<DdlStep> write() {
        List<DatabaseObject> resting = mustRest();
        resting.forEach(object -> steps.add(AlterSql.state(object.key(), false)));
        all(KeyChange.class)
                .filter(change -> !change.isAdded())
                .sorted(Comparator.comparing(change -> change.key().references() == null))
                .forEach(change -> steps.add(AlterSql.key(change)));
        all(KeyChange.class)
                .filter(change -> change.isAdded() && change.key().references() != null)
                .forEach(foreignKeys::add);
        List<DatabaseObject> dropped = new ArrayList<>(DependencyOrder.of(from));
        dropped.removeIf(object -> to.find(object.key()).isPresent() || !byObject.containsKey(object.key()));
        Collections.reverse(dropped);
        Predicate<DatabaseObject> isInTheWay = object -> to.has(object.id());
        dropped.stream().filter(isInTheWay).forEach(object -> steps.add(ObjectSql.drop(object)));
        DependencyOrder.of(to).stream()
                .filter(object -> byObject.containsKey(object.key()))
                .forEach(this::define);
        foreignKeys.forEach(change -> steps.add(AlterSql.key(change)));
        dropped.stream().filter(isInTheWay.negate()).forEach(object -> steps.add(ObjectSql.drop(object)));
        grants();
        states(resting);
        // Last, since whoever gives an object away can do no more to it.
        all(OwnerChange.class).forEach(change -> own(change.object(), change.after()));
        return steps;
    }

    private void define(DatabaseObject object) {
        Optional<DatabaseObject> was = from.find(object.key());
        List<SchemaChange> own = byObject.getOrDefault(object.key(), List.of());
        if (was.isPresent()) {
            ObjectSql alteration = new ObjectSql(from, was.get(), object, own);
            steps.addAll(alteration.steps());
            if (alteration.isReplaced()) {
                replaced.add(object.key());
            }
        } else if (own.stream().anyMatch(ObjectChange.class::isInstance)) {
            made.add(object.id());
            // The key that it refers to may still be to come.
            Predicate<Definition.Key> isReady = key -> key.references() == null
                    || made.contains(Id.relation(key.references()))
                    || !byObject.containsKey(new ObjectKey(ObjectKind.TABLE, key.references(), ""));
            object.keys().stream()
                    .filter(isReady.negate())
                    .forEach(key -> foreignKeys.add(new KeyChange(object.key(), key, true)));
            steps.addAll(ObjectSql.create(object, mode, isReady));
        }
    }

    /** A new object gets what future grants promised before this began, so those that it is not to have are revoked. */
    private void grants() {
        Set<GrantChange> all = all(GrantChange.class).collect(Collectors.toCollection(LinkedHashSet::new));
        for (DatabaseObject object : to.definitions()) {
            if (made.contains(object.id()) && from.find(object.key()).isEmpty()) {
                from.promisedFor(object).stream()
                        .filter(privilege -> !to.privileges().contains(privilege) && !privilege.isOwnership())
                        .forEach(privilege -> all.add(new GrantChange(object.key(), privilege, false)));
            }
        }
        for (Privilege privilege : to.privileges()) {
            ObjectKey object = to.subjectOf(privilege);
            if (replaced.contains(object) && !privilege.isOwnership() && !CreateSql.copiesGrants(object.kind())) {
                all.add(new GrantChange(object, privilege, true));
            }
        }
        // A role that has been dropped has nothing left to revoke.
        all(ObjectChange.class)
                .filter(gone -> !gone.isAdded())
                .forEach(gone ->
                        all.removeIf(change -> change.privilege().grantee().equals(gone.text())));
        all.stream()
                .sorted(Comparator.comparing(GrantChange::isAdded))
                .forEach(change -> steps.add(DdlStep.of(
                        change.object(),
                        change.isAdded()
                                ? "grant " + change.text()
                                : "revoke %s from %s"
                                        .formatted(
                                                ClauseSql.granted(change.privilege(), change.object()),
                                                change.privilege().grantee()))));
    }

    private void own(ObjectKey object, String owner) {
        steps.add(
                owner.isEmpty()
                        ? DdlStep.impossible(object, "Name the role that is to own the %s.".formatted(object))
                        : DdlStep.of(
                                object, "grant ownership on %s to %s copy current grants".formatted(object, owner)));
    }

    /** No task of a running graph can be changed, and no running alert. Roots come first. */
    private List<DatabaseObject> mustRest() {
        Set<Id> touched = changes.stream()
                .filter(change -> !(change instanceof GrantChange))
                .map(change -> change.object().id())
                .collect(Collectors.toSet());
        Predicate<DatabaseObject> leadsTouched = root -> root.isRootTask()
                && Stream.of(from, to)
                        .flatMap(schema -> schema.below(root).stream())
                        .anyMatch(task -> touched.contains(task.id()));
        return Stream.concat(from.all(ObjectKind.TASK).stream(), from.all(ObjectKind.ALERT).stream())
                .filter(object -> object.isStarted() && (touched.contains(object.id()) || leadsTouched.test(object)))
                .sorted(Comparator.comparing(object -> !object.isRootTask()))
                .toList();
    }

    /** Children start before their root. */
    private void states(List<DatabaseObject> rested) {
        Map<ObjectKey, Boolean> wanted =
                all(StateChange.class).collect(Collectors.toMap(StateChange::object, StateChange::starts));
        for (DatabaseObject object : to.definitions().stream()
                .sorted(Comparator.comparing(DatabaseObject::isRootTask))
                .toList()) {
            boolean isNew = made.contains(object.id()) || replaced.contains(object.key());
            boolean was = from.find(object.key()).map(DatabaseObject::isStarted).orElse(object.isStarted());
            boolean is = isNew
                    ? beginsAtWork(object)
                    : was && rested.stream().noneMatch(other -> other.id().equals(object.id()));
            boolean should = wanted.getOrDefault(object.key(), was);
            if (is != should && (isNew || from.has(object.id()))) {
                steps.add(AlterSql.state(object.key(), should));
            }
        }
    }

    private <C extends SchemaChange> Stream<C> all(Class<C> type) {
        return changes.stream().filter(type::isInstance).map(type::cast);
    }
}
