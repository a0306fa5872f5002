package dev.firn.local.account;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.session.Context;
import dev.firn.local.session.Listing;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Stored;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Command;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** The privileges of one role or user. They are checked for their spelling and their objects, and never enforced. */
@Stored("grants(held)")
record Grants(List<Privilege> held) {
    private static final Pattern KNOWN = Pattern.compile("""
            ALL( PRIVILEGES)?|OWNERSHIP|USAGE|MONITOR|OPERATE|MODIFY|SELECT|INSERT|UPDATE|DELETE|TRUNCATE|REFERENCES|READ|WRITE|\
            MANAGE (GRANTS|WAREHOUSES)|MONITOR (EXECUTION|USAGE)|EXECUTE (MANAGED )?(TASK|ALERT)|IMPORTED PRIVILEGES|\
            CREATE (DATABASE|SCHEMA|WAREHOUSE|ROLE|USER|INTEGRATION|TABLE|DYNAMIC TABLE|VIEW|STREAM|STAGE|FILE FORMAT|PIPE|\
            TASK|FUNCTION|PROCEDURE|SEQUENCE|ALERT)""");

    /** {@code on} is an object kind, or ACCOUNT; a future grant is named after its schema or database. */
    @Stored("privilege(privilege, on, name, future)")
    record Privilege(String privilege, String on, String name, boolean future) {}

    static Result run(Context context, Command.Grant grant) {
        context.transaction().commitBeforeDefinition();
        return context.transaction().write(() -> {
            Set<Privilege> named = new LinkedHashSet<>();
            for (String privilege : grant.privileges()) {
                if (!KNOWN.matcher(privilege).matches()) {
                    throw EngineException.unsupported("the privilege " + privilege + " (check its spelling)");
                }
                String on = Objects.toString(grant.kind(), "ACCOUNT");
                objects(context, grant)
                        .forEach(name -> named.add(
                                new Privilege(privilege, on, name, grant.bulk().startsWith("FUTURE"))));
            }
            Entry grantee = Administration.require(context, grant.granteeKind(), grant.grantee());
            List<Privilege> held = new ArrayList<>(of(grantee));
            held.removeAll(named);
            held.addAll(grant.revoke() ? List.of() : named);
            context.transaction().save(grantee.with(new Grants(held)));
            return Result.done();
        });
    }

    private static List<String> objects(Context context, Command.Grant grant) {
        ObjectKind kind = grant.kind();
        Name on = grant.on();
        if (kind == null || on == null) {
            return List.of("");
        }
        if (grant.bulk().isEmpty()) {
            return List.of(Administration.require(context, kind, on).name().sql());
        }
        Name container = context.require(
                        grant.bulk().endsWith("DATABASE") ? ObjectKind.DATABASE : ObjectKind.SCHEMA, on)
                .name();
        return grant.bulk().startsWith("FUTURE")
                ? List.of(container.sql())
                : context.catalog()
                        .all(kind)
                        .filter(entry -> entry.isInside(container))
                        .map(entry -> entry.name().sql())
                        .toList();
    }

    /** SHOW GRANTS TO, or SHOW FUTURE GRANTS TO. */
    static Result show(Context context, Command.Show show) {
        if (show.in() == null || !show.scope().matches("ROLE|USER")) {
            throw EngineException.unsupported("SHOW GRANTS other than TO ROLE and TO USER");
        }
        Entry grantee = context.require(ObjectKind.valueOf(show.scope()), show.in());
        return new Listing<Privilege>()
                .text("privilege", Privilege::privilege)
                .text(show.subject().startsWith("FUTURE") ? "grant_on" : "granted_on", Privilege::on)
                .text("name", Privilege::name)
                .text("grantee_name", privilege -> grantee.name().last())
                .of(of(grantee).stream()
                        .filter(privilege ->
                                privilege.future() == show.subject().startsWith("FUTURE")));
    }

    private static List<Privilege> of(Entry grantee) {
        return grantee.find(Grants.class).map(Grants::held).orElse(List.of());
    }
}
