package dev.firn.doctor;

import dev.firn.sql.Name;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The privileges of a role and of the roles below it, as SHOW GRANTS has them. */
final class Holdings {
    private final List<Row> grants = new ArrayList<>();

    Holdings(Warehouse warehouse, Name role) {
        Set<String> seen = new HashSet<>();
        Deque<String> waiting = new ArrayDeque<>(List.of("role " + role.sql(), "role PUBLIC"));
        while (!waiting.isEmpty()) {
            String next = waiting.remove();
            if (seen.add(next)) {
                List<Row> rows = warehouse.queryIfExists("show grants to " + next);
                grants.addAll(rows);
                rows.stream().flatMap(row -> inherited(row).stream()).forEach(waiting::add);
            }
        }
    }

    /** The roles of Snowflake's own database hold nothing of ours. */
    private static Optional<String> inherited(Row grant) {
        String name = grant.text("name");
        String type = grant.text("granted_on");
        boolean isOurs = type.equals("ROLE")
                || (type.equals("DATABASE_ROLE") && name.contains(".") && !name.startsWith("SNOWFLAKE."));
        return isOurs && grant.text("privilege").equals("USAGE")
                ? Optional.of(
                        type.equals("ROLE")
                                ? "role " + (name.startsWith("\"") ? name : Quoting.identifier(name))
                                : "database role " + name)
                : Optional.empty();
    }

    boolean onAccount(String privilege) {
        return grants.stream()
                .anyMatch(grant -> grant.text("granted_on").equals("ACCOUNT")
                        && grant.text("privilege").equals(privilege));
    }

    /** On the account, the schema or its database. Owning those does not confer it. */
    boolean managesGrantsIn(Name schema) {
        return onAccount("MANAGE GRANTS")
                || has("SCHEMA", schema, "MANAGE GRANTS")
                || has("DATABASE", schema.parent(), "MANAGE GRANTS");
    }

    /** Ownership counts as every privilege. */
    boolean on(String type, Name object, String privilege) {
        return has(type, object, privilege) || has(type, object, "OWNERSHIP");
    }

    private boolean has(String type, Name object, String privilege) {
        return grants.stream()
                .anyMatch(grant -> grant.text("granted_on").equals(type)
                        && grant.text("name").equals(object.sql())
                        && grant.text("privilege").equals(privilege));
    }
}
