package dev.firn.importer;

import dev.firn.schema.ClauseSql;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.ObjectKey;
import dev.firn.schema.Privilege;
import dev.firn.schema.Schema;
import dev.firn.schema.ddl.DdlStep;
import dev.firn.sql.ObjectKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The grants and owners of a database, as statements. What belongs to the role that imports is to belong to whichever
 * role deploys.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/grant-ownership">GRANT OWNERSHIP</a>
 */
record ImportedGrants(ExistingDatabase database, Consumer<String> notes) {
    /** A schema changes hands first if the role keeps its rights that way: a future owner would block it later. */
    List<DdlStep> onAll(Schema objects) {
        List<DdlStep> first = new ArrayList<>();
        List<DdlStep> last = new ArrayList<>();
        objects.definitions().stream()
                .sorted(Comparator.comparing(object -> -object.kind().depth()))
                .forEach(object -> otherOwner(object.key())
                        .ifPresent(owner -> (object.is(ObjectKind.SCHEMA) && database.controls(object.key())
                                        ? first
                                        : last)
                                .add(handOver(object, owner))));
        Stream<DdlStep> grants = objects.privileges().stream()
                .filter(held -> !held.isOwnership() && objects.subjectOf(held).kind() != ObjectKind.DATABASE)
                .map(this::grant);
        return Stream.of(first.stream(), grants, last.stream().distinct())
                .flatMap(steps -> steps)
                .toList();
    }

    /** As comments, if an administrator owns the database. */
    List<DdlStep> onDatabase() {
        ObjectKey key = new ObjectKey(ObjectKind.DATABASE, database.name(), "");
        List<DdlStep> steps = database.schema().privileges().stream()
                .filter(held -> held.on().equals(Optional.of(key.id())) && !held.isOwnership())
                .map(this::grant)
                .toList();
        if (steps.isEmpty() || database.controls(key)) {
            return steps;
        }
        String note = "The grants on the database itself are only comments, since the %s does not own it."
                .formatted(database.role());
        notes.accept(note);
        return Stream.concat(Stream.of(note), steps.stream().map(step -> step.sql() + ";"))
                .map(line -> new DdlStep(key, "", DdlStep.Risk.IMPOSSIBLE, line))
                .toList();
    }

    /** In a new database the future grants come first, and give it things that it may never have had. */
    List<DdlStep> onDefinition(DatabaseObject object) {
        Schema schema = database.schema();
        ObjectKey key = object.key();
        List<Privilege> promised = schema.promisedFor(object);
        Stream<DdlStep> revokes = promised.stream()
                .filter(privilege ->
                        !privilege.isOwnership() && !schema.privileges().contains(privilege))
                .map(privilege -> step(
                        key, "revoke %s from %s".formatted(ClauseSql.granted(privilege, key), privilege.grantee())));
        Stream<DdlStep> grants = schema.privileges().stream()
                .filter(held -> held.isOn(key.id()) && held.signature().equals(key.signature()) && !held.isOwnership())
                .map(this::grant);
        Optional<String> owner =
                promised.stream().anyMatch(Privilege::isOwnership) ? database.owner(key) : otherOwner(key);
        return Stream.of(revokes, grants, owner.map(role -> handOver(object, role)).stream())
                .flatMap(steps -> steps)
                .toList();
    }

    private Optional<String> otherOwner(ObjectKey object) {
        return database.owner(object).filter(owner -> !owner.equals(database.role()));
    }

    /** A task that changes hands by itself loses its links, and a pipe must be paused and then forced to resume. */
    private DdlStep handOver(DatabaseObject object, String owner) {
        ObjectKey key = object.key();
        Schema schema = database.schema();
        String subject = key.toString();
        if (object.is(ObjectKind.TASK)
                && schema.all(ObjectKind.TASK).stream()
                        .filter(task ->
                                task.name().parent().equals(object.name().parent()))
                        .allMatch(task -> database.owner(task.key()).equals(Optional.of(owner)))) {
            key = new ObjectKey(ObjectKind.SCHEMA, object.name().parent(), "");
            subject = "all tasks in " + key;
        } else if (object.is(ObjectKind.PIPE)
                || (object.is(ObjectKind.TASK)
                        && (!object.isRootTask() || !schema.below(object).isEmpty()))) {
            String note = "The %s belongs to the %s. No statement gives it away, since that would stop it."
                    .formatted(key, owner);
            notes.accept(note);
            return new DdlStep(key, "", DdlStep.Risk.IMPOSSIBLE, note);
        }
        return step(key, "grant ownership on %s to %s copy current grants".formatted(subject, owner));
    }

    private DdlStep grant(Privilege privilege) {
        ObjectKey object = database.schema().subjectOf(privilege);
        return step(object, "grant " + ClauseSql.grant(privilege, object));
    }

    private static DdlStep step(ObjectKey object, String sql) {
        return new DdlStep(object, sql, DdlStep.Risk.NONE, "");
    }
}
