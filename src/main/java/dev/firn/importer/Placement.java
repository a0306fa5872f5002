package dev.firn.importer;

import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.ObjectKey;
import dev.firn.schema.Schema;
import dev.firn.schema.ddl.DependencyOrder;
import dev.firn.sql.ObjectKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Which objects go into repeatables. Those run on the imported database too, so they get only what can be defined anew
 * without disturbing anything, and what no versioned file needs.
 */
final class Placement {
    private final Schema schema;
    private final Set<Id> versioned = new HashSet<>();
    private final Map<Id, String> reasons = new HashMap<>();

    Placement(ExistingDatabase database) {
        this.schema = database.schema();
        List<DatabaseObject> objects = DependencyOrder.of(schema);
        for (DatabaseObject object : objects) {
            if (!isDefinition(object) || database.gaps().doubt(object.key()).isPresent()) {
                versioned.add(object.id());
            } else if (!database.controls(object.key()) || !database.controls(schemaOf(object))) {
                keep(
                        object.id(),
                        "the %s does not have the rights of its owner or its schema's".formatted(database.role()));
            }
        }
        objects.stream().filter(object -> isVersioned(object.id())).toList().forEach(this::keepNeeds);
    }

    boolean isVersioned(Id object) {
        return versioned.contains(object) || !schema.has(object);
    }

    /** Why a definition is in a versioned file. */
    Optional<String> reason(Id object) {
        return Optional.ofNullable(reasons.get(object)).map(why -> "This is no repeatable, since " + why + ".");
    }

    private static boolean isDefinition(DatabaseObject object) {
        return object.isRoutine()
                || object.is(ObjectKind.FILE_FORMAT)
                || (object.is(ObjectKind.VIEW) && !object.has("MATERIALIZED"));
    }

    private static ObjectKey schemaOf(DatabaseObject object) {
        return new ObjectKey(ObjectKind.SCHEMA, object.name().parent(), "");
    }

    private void keepNeeds(DatabaseObject object) {
        for (Id needed : DependencyOrder.needs(object, schema)) {
            if (keep(needed, "the " + object.key() + " needs it")) {
                schema.find(needed).stream()
                        .flatMap(DatabaseObject::definitions)
                        .forEach(this::keepNeeds);
            }
        }
    }

    private boolean keep(Id object, String why) {
        boolean isNew = versioned.add(object);
        if (isNew) {
            reasons.put(object, why);
        }
        return isNew;
    }
}
