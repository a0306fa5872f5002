package dev.firn.review.rehearsal;

import dev.firn.project.Environment;
import dev.firn.schema.Names;
import dev.firn.sql.Name;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** What each role has been granted, now and on future objects. Ownership follows who deploys, so it is left out. */
record GrantSnapshot(Set<Held> grants) {
    /** The object is named without its database; for a future grant, it is the schema. */
    private record Held(String role, String privilege, String kind, String object) {}

    /** Where privileges are enforced, the deployer is not shown the roles that it grants to. */
    static GrantSnapshot of(Environment sandbox) {
        try (Warehouse administrator = Warehouse.connect(sandbox.asRole("ACCOUNTADMIN"))) {
            return of(administrator);
        }
    }

    private static GrantSnapshot of(Warehouse warehouse) {
        GrantSnapshot snapshot = new GrantSnapshot(new LinkedHashSet<>());
        for (Row role : warehouse.query("show roles")) {
            String name = Name.of(role.text("name")).sql();
            if (!name.matches("ACCOUNTADMIN|SECURITYADMIN|USERADMIN|SYSADMIN|ORGADMIN")) {
                warehouse
                        .query("show grants to role " + name)
                        .forEach(row -> snapshot.add(row, row.text("granted_on")));
                warehouse
                        .query("show future grants to role " + name)
                        .forEach(row -> snapshot.add(row, "future " + row.text("grant_on") + "s in"));
            }
        }
        return snapshot;
    }

    private void add(Row row, String kind) {
        String written = row.text("name").replaceFirst("(\\.<.*>|\\(.*)$", "");
        String object = Names.parse(written)
                .map(name -> name.tail(Math.max(1, name.size() - 1)).display())
                .orElse(written);
        if (!row.text("privilege").equals("OWNERSHIP")) {
            grants.add(new Held(
                    lower(row.text("grantee_name")),
                    lower(row.text("privilege")),
                    lower(kind).replace('_', ' '),
                    object));
        }
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    /** Grants on objects that the change adds or removes go with those objects. */
    List<Difference> differencesFrom(GrantSnapshot base, Predicate<String> comesOrGoes, String where) {
        List<Difference> differences = new ArrayList<>();
        describe(base.grants, grants, "loses", comesOrGoes, where, differences);
        describe(grants, base.grants, "gains", comesOrGoes, where, differences);
        return differences;
    }

    private static void describe(
            Set<Held> these,
            Set<Held> without,
            String verb,
            Predicate<String> comesOrGoes,
            String where,
            List<Difference> differences) {
        these.stream()
                .filter(held -> !without.contains(held) && !comesOrGoes.test(held.object))
                .forEach(held -> differences.add(new Difference(
                        List.of(held.object, held.role),
                        "%s %s %s on %s %s%s."
                                .formatted(held.role, verb, held.privilege, held.kind, held.object, where))));
    }
}
