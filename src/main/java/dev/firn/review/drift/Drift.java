package dev.firn.review.drift;

import dev.firn.deploy.DeployLog;
import dev.firn.failure.Failure;
import dev.firn.project.Environment;
import dev.firn.review.base.Base;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.GrantReader;
import dev.firn.schema.Id;
import dev.firn.schema.ObjectKey;
import dev.firn.schema.Privilege;
import dev.firn.schema.Schema;
import dev.firn.schema.SchemaReader;
import dev.firn.schema.SourceFile;
import dev.firn.schema.ddl.DdlStep;
import dev.firn.schema.ddl.MigrationSql;
import dev.firn.schema.diff.ObjectProperties;
import dev.firn.schema.diff.SchemaChange;
import dev.firn.schema.diff.SchemaChange.GrantChange;
import dev.firn.schema.diff.SchemaChange.ObjectChange;
import dev.firn.schema.diff.SchemaChange.OwnerChange;
import dev.firn.schema.diff.SchemaChange.StateChange;
import dev.firn.schema.diff.SchemaDiff;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.History;
import dev.firn.warehouse.LockRow;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what was changed by hand. It only reads the environment. */
public final class Drift {
    private final Warehouse warehouse;
    private final Environment environment;
    private final Doubts doubts;
    private final List<String> notCompared;

    private Drift(Warehouse warehouse, Environment environment, Base base) {
        this.warehouse = warehouse;
        this.environment = environment;
        this.doubts = new Doubts(base, environment.isLocal());
        this.notCompared = new ArrayList<>(doubts.caveats());
    }

    /**
     * Compares the objects for which {@code chosen} holds.
     *
     * @param base the environment's live history
     */
    public static DriftReport find(Environment environment, Base base, Predicate<Id> chosen) {
        try (Warehouse warehouse = Warehouse.connect(environment)) {
            requireKnownState(warehouse, environment, base);
            return new Drift(warehouse, environment, base).compare(chosen);
        }
    }

    private DriftReport compare(Predicate<Id> chosen) {
        Predicate<Id> wanted = chosen.and(doubts::knows).and(this::isOurs);
        String deployer = historyOwner();
        Optional<String> visitor = visitor(deployer);
        Schema expected = withOwner(
                doubts.expected().only(wanted), "role " + Name.of(deployer).display());
        SchemaReader reader = new SchemaReader(
                warehouse,
                wanted,
                expected.all(ObjectKind.WAREHOUSE).stream()
                        .map(DatabaseObject::name)
                        .toList());
        Schema live = visitor.isPresent()
                ? reader.schema()
                : new GrantReader(warehouse, warehouse.database().last()).addTo(reader.schema());
        FalseAlarms falseAlarms = new FalseAlarms(live, expected);
        List<SchemaChange> changes = new ArrayList<>(SchemaDiff.between(live, expected));
        changes.removeIf(change -> !doubts.knows(change) || falseAlarms.include(change));
        // A grant may be on a schema that no migration makes, and that was not read.
        changes.removeIf(change -> change instanceof GrantChange
                && expected.find(change.object()).isEmpty()
                && live.find(change.object()).isEmpty());
        changes.removeIf(change ->
                change instanceof ObjectChange && isGiven(change.object().id()));
        visitor.ifPresent(role -> changes.removeIf(change -> !isSeenBy(role, change, expected)));
        List<ObjectKey> unexplained = unexplained(changes, reader);
        changes.removeIf(change -> unexplained.contains(change.object()));
        if (visitor.isPresent()) {
            notCompared.add(
                    "Grants, owners, the bodies of procedures and functions, and what the %s cannot see. Only their owner is shown those."
                            .formatted(visitor.get()));
        } else {
            reader.unread()
                    .forEach((object, reason) ->
                            notCompared.add("The definition of the %s: %s.".formatted(object, reason)));
        }
        live.definitions().stream()
                .filter(FalseAlarms::hidesAttachments)
                .forEach(object ->
                        notCompared.add("The tags and policies of %s, which only a role that may apply them is shown."
                                .formatted(object)));
        return new DriftReport(
                environment.name(),
                live.definitions().size() - unexplained.size(),
                changes.stream()
                        .filter(change -> !followsFromAnother(change, changes))
                        .toList(),
                repair(live, expected, changes),
                notCompared);
    }

    /** The grants of a missing object, or the columns of a view with another query. */
    private static boolean followsFromAnother(SchemaChange change, List<SchemaChange> changes) {
        return changes.stream()
                .filter(other -> other.object().equals(change.object()) && !other.equals(change))
                .anyMatch(other -> other instanceof ObjectChange
                        || (other.aspect().equals(ObjectProperties.QUERY)
                                && change instanceof SchemaChange.ColumnChange));
    }

    /** The extra objects that a text which is not known may have made. */
    private List<ObjectKey> unexplained(List<SchemaChange> changes, SchemaReader reader) {
        if (doubts.knowsEveryObject()) {
            return List.of();
        }
        Instant lastMigration = warehouse
                .queryOne("select max(\"installed_on\") as applied_at from "
                        + environment.historyTable().sql())
                .instant("applied_at");
        List<ObjectKey> objects = changes.stream()
                .filter(change -> change instanceof ObjectChange extra && !extra.isAdded())
                .map(SchemaChange::object)
                .filter(object -> !reader.isYoungerThan(object.id(), lastMigration))
                .toList();
        if (!objects.isEmpty()) {
            notCompared.add("These, which may have come from such a text, or may be extra: "
                    + objects.stream().map(ObjectKey::toString).collect(Collectors.joining(", ")) + ".");
        }
        return objects;
    }

    private static boolean isSeenBy(String role, SchemaChange change, Schema expected) {
        if (change instanceof ObjectChange object) {
            return !object.isAdded()
                    || expected.privileges().stream()
                            .anyMatch(held -> held.isOn(object.object().id())
                                    && held.grantee().equals(role));
        }
        return !(change instanceof GrantChange) && !change.object().kind().isRoutine();
    }

    private Schema withOwner(Schema expected, String deployer) {
        List<Privilege> held = new ArrayList<>(expected.privileges());
        expected.definitions().stream()
                .filter(object -> doubts.knowsOwners() && object.kind().depth() == 3)
                .filter(object -> expected.privileges().stream()
                        .noneMatch(other -> other.isOwnership() && other.isOn(object.id())))
                .forEach(object -> held.add(new Privilege(
                        Privilege.OWNERSHIP,
                        Optional.of(object.id()),
                        object.key().signature(),
                        "",
                        deployer,
                        false)));
        return expected.with(held);
    }

    /** An object must be its owner's again before that role can mend it. A child task that is put back is started. */
    private static List<DdlStep> repair(Schema live, Schema expected, List<SchemaChange> changes) {
        List<SchemaChange> rest = new ArrayList<>(changes);
        rest.removeIf(OwnerChange.class::isInstance);
        changes.stream()
                .filter(change -> change.object().kind() == ObjectKind.TASK
                        && List.of("object", ObjectProperties.AFTER, "finalize").contains(change.aspect()))
                .flatMap(change -> expected.find(change.object()).stream())
                .filter(task -> !task.isRootTask())
                .distinct()
                .forEach(task -> rest.add(new StateChange(task.key(), true)));
        return Stream.of(changes.stream().filter(OwnerChange.class::isInstance).toList(), rest)
                .flatMap(part -> MigrationSql.of(live, expected, part).stream())
                .toList();
    }

    /** For a plan: only what its pending migrations name, and nothing if it has read no database or finds nothing applied. */
    public static DriftReport inWhatIsPending(Environment environment, Base base) {
        Set<Name> touched = base.change().upgrade().steps().stream()
                .flatMap(step -> step.target().stream())
                .map(Id::name)
                .collect(Collectors.toSet());
        List<String> notCompared = List.of();
        if (base.tasks().isPresent()
                && !touched.isEmpty()
                && !base.change().base().files().isEmpty()) {
            try {
                return find(environment, base, object -> touched.contains(object.name()));
            } catch (Failure unknown) {
                notCompared = List.of(unknown.diagnosis());
            }
        }
        return new DriftReport(environment.name(), 0, List.of(), List.of(), notCompared);
    }

    private static void requireKnownState(Warehouse warehouse, Environment environment, Base base) {
        History history = History.read(warehouse, environment.historyTable());
        if (history.entries().isEmpty()) {
            throw Failure.notDeployed("applied migrations");
        }
        if (history.failed().isPresent()
                || LockRow.read(warehouse, environment.historySchema())
                        .flatMap(LockRow::holder)
                        .filter(holder -> !holder.expired())
                        .isPresent()) {
            throw Failure.unfinished(
                    "deploy-unfinished",
                    "a deploy to %s is at work or has failed, so there is no saying what should be there."
                            .formatted(environment.name()),
                    "`firn status` says which. Try again when a deploy has finished.");
        }
        List<History.Entry> unknown = history.missingFrom(
                base.change().base().files().stream().map(SourceFile::migration).toList());
        if (!unknown.isEmpty()) {
            throw Failure.badInput(
                    "checkout-behind",
                    "%s has applied %s, which is not among these files."
                            .formatted(environment.name(), unknown.get(0).script()),
                    "Fetch or check out the commit that was deployed.");
        }
    }

    /** Flyway and the deploy say what their own tables are, and an administrator what the account's objects are. */
    private boolean isOurs(Id object) {
        Name name = object.name();
        String schema = name.parts().get(0);
        return object.family() == ObjectKind.WAREHOUSE
                || ((object.family().depth() == 3 || object.family() == ObjectKind.SCHEMA)
                        && name.size() < object.family().depth()
                        && !name.equals(environment.historyTable())
                        && !DeployLog.ownTables(environment.historySchema()).contains(name)
                        && environment.deploySettings().covers(Name.of(schema, schema)));
    }

    /** Flyway makes the schema of its history, and every database has PUBLIC. */
    private boolean isGiven(Id object) {
        return object.family() == ObjectKind.SCHEMA
                && List.of(environment.historySchema(), Name.of("PUBLIC")).contains(object.name());
    }

    private String historyOwner() {
        Name history = environment.historyTable();
        return warehouse.query("show tables in schema " + history.parent().sql()).stream()
                .filter(table -> table.text("name").equals(history.last()))
                .flatMap(table -> table.optionalText("owner").stream())
                .findFirst()
                .orElse("");
    }

    /** The session's role, unless it has the rights of the owner of Flyway's history. */
    private Optional<String> visitor(String owner) {
        Row session = warehouse.queryOne("select current_role() as role, is_role_in_session(?) as is_owner", owner);
        return session.isTrue("is_owner") || !environment.enforcesPrivileges()
                ? Optional.empty()
                : Optional.of("role " + Name.of(session.text("role")).display());
    }
}
