package dev.firn.deploy;

import dev.firn.project.Migration;
import dev.firn.sql.Quoting;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.effect.Outline;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Where statements run. USE changes it, and so does creating a database or a warehouse. Flyway puts back only the
 * role and the schema's name, so the next migration would run, and be billed, somewhere else.
 */
record SessionContext(Row current) {
    /** The role comes first, since another may not be allowed to use the rest. */
    private static final List<String> PARTS = List.of("role", "warehouse", "database");

    static SessionContext of(Warehouse warehouse) {
        return new SessionContext(warehouse.queryOne("""
                select current_role() as session_role, current_warehouse() as session_warehouse,
                    current_database() as session_database\
                """));
    }

    /** Most files cannot change it, and asking after each would cost a round trip. */
    static boolean mayChangeIn(Migration file) {
        return file.statements().stream().anyMatch(statement -> {
            Effect effect = Effect.of(statement);
            return switch (effect.deed()) {
                case UNKNOWN -> true;
                case NONE ->
                    !Set.of("GRANT", "REVOKE", "COMMENT", "SELECT").contains(new Outline(statement.text()).verb());
                case WRITE, EMPTY -> false;
                case CREATE, REPLACE, ALTER, MOVE, DROP -> effect.kind().depth() == 1;
            };
        });
    }

    void restore(Warehouse warehouse) {
        SessionContext now = of(warehouse);
        for (String part : PARTS) {
            if (!value(part).equals(now.value(part))) {
                value(part).ifPresent(name -> warehouse.execute("use " + part + " " + Quoting.identifier(name)));
            }
        }
    }

    private Optional<String> value(String part) {
        return current.optionalText("session_" + part);
    }
}
