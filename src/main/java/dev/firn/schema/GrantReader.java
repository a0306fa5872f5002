package dev.firn.schema;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads privileges from a connection.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/show-grants">SHOW GRANTS</a>
 */
public final class GrantReader {
    private final Warehouse warehouse;
    private final Namespace home;

    /** Objects are named as a migration in this database would name them. */
    public GrantReader(Warehouse warehouse, String database) {
        this.warehouse = warehouse;
        this.home = new Namespace(database, Name.of("PUBLIC"));
    }

    /** The schema, with the owner of each object and every privilege on it, those on future objects included. */
    public Schema addTo(Schema schema) {
        return schema.with(schema.definitions().stream()
                .flatMap(object -> on(object.key()).stream())
                .toList());
    }

    /** The same for one object. */
    public List<Privilege> on(ObjectKey key) {
        boolean isContainer = key.kind() == ObjectKind.SCHEMA || key.kind() == ObjectKind.DATABASE;
        return Stream.concat(
                        ifAllowed(warehouse, "show grants on " + key).stream(),
                        isContainer ? ifAllowed(warehouse, "show future grants in " + key).stream() : Stream.empty())
                .map(row -> privilege(row, Optional.of(key.id()), key.signature()))
                .toList();
    }

    /** What one grantee, such as "role reader", has been given itself. */
    public List<Privilege> to(String grantee, boolean onFutureObjects) {
        return ifAllowed(warehouse, "show " + (onFutureObjects ? "future " : "") + "grants to " + grantee).stream()
                .flatMap(row -> privilege(row).stream())
                .toList();
    }

    /** What a role has itself, through the roles below it, and through PUBLIC. */
    public List<Privilege> heldBy(Name role) {
        List<Privilege> held = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        Deque<String> waiting = new ArrayDeque<>(List.of("role " + role.display(), "role public"));
        while (!waiting.isEmpty()) {
            String next = waiting.remove();
            for (Privilege privilege : seen.add(next) ? to(next, false) : List.<Privilege>of()) {
                held.add(privilege);
                // The roles of Snowflake's own database hold nothing of ours.
                privilege
                        .on()
                        .filter(id -> id.family().words().endsWith("ROLE")
                                && privilege.name().equals("USAGE"))
                        .filter(id -> !id.name().parent().equals(Name.of("SNOWFLAKE")))
                        .ifPresent(id -> waiting.add(Names.words(id.family()) + " " + id));
            }
        }
        return held;
    }

    /** Empty if it is on a kind of object that Firn does not model. */
    private Optional<Privilege> privilege(Row row) {
        String written = row.text("name");
        String type = row.has("grant_on") ? "" : row.text("granted_on");
        if (type.equals("ACCOUNT")) {
            return Optional.of(privilege(row, Optional.empty(), ""));
        }
        // A routine comes with its arguments, and a future grant with its kind.
        String name = written.replaceFirst("\\.<.*>$|\\([^\"]*\\)$", "");
        Name full = Names.parse(name).orElse(Name.of(name));
        return Stream.of(ObjectKind.values())
                .filter(kind -> type.isEmpty()
                        ? kind == ObjectKind.holding(full.child(""))
                        : kind.name().equals(type))
                .findFirst()
                .map(kind -> privilege(
                        row,
                        Optional.of(home.id(kind, full)),
                        kind.isRoutine() ? written.substring(name.length()) : ""));
    }

    private Privilege privilege(Row row, Optional<Id> on, String signature) {
        boolean isFuture = row.has("grant_on");
        String kind = row.text(isFuture ? "grant_to" : "granted_to");
        String written = row.text("grantee_name");
        Name grantee = kind.equals("DATABASE_ROLE")
                ? home.qualify(ObjectKind.DATABASE_ROLE, Names.parse(written).orElse(Name.of(written)))
                : Name.of(written.replaceAll("^\"|\"$", ""));
        String name = row.text("privilege");
        return new Privilege(
                name,
                on,
                signature,
                isFuture ? row.text("grant_on").replace('_', ' ') : "",
                kind.toLowerCase(Locale.ROOT).replace('_', ' ') + " " + grantee.display(),
                row.isTrue("grant_option") && !name.equals(Privilege.OWNERSHIP));
    }

    /** No rows where the role may not ask, or the object has gone meanwhile. */
    static List<Row> ifAllowed(Warehouse warehouse, String sql) {
        try {
            return warehouse.query(sql);
        } catch (WarehouseException e) {
            if (e.isDenied() || e.isMissingObject()) {
                return List.of();
            }
            throw e;
        }
    }
}
