package dev.firn.review.rehearsal;

import dev.firn.project.Environment;
import dev.firn.schema.Schema;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A warehouse just after a deploy, apart from its rows: its objects, who may use them, and what runs when. */
record Arrangement(SchemaSnapshot schema, GrantSnapshot grants, ScheduleSnapshot schedules) {
    /** The environment is the project's own, and not the sandbox's. */
    static Arrangement of(Sandbox sandbox, Environment environment, Schema schema) {
        Warehouse warehouse = sandbox.warehouse();
        return new Arrangement(
                SchemaSnapshot.of(warehouse),
                GrantSnapshot.of(sandbox.environment()),
                ScheduleSnapshot.of(warehouse, schema, environment.keepsRootsSuspended()));
    }

    List<Difference> differencesFrom(Arrangement base) {
        List<Difference> differences = new ArrayList<>(grants.differencesFrom(base.grants, comesOrGoes(base), ""));
        differences.addAll(schedules.differencesFrom(base.schedules, comesOrGoes(base)));
        return differences;
    }

    /** A grant that is taken out of a file stays where it was made, and is missing only from a new database. */
    List<Difference> grantsApartFrom(Arrangement upgraded) {
        return grants.differencesFrom(
                upgraded.grants, comesOrGoes(upgraded), " in a new database, though not in an upgraded one");
    }

    private Predicate<String> comesOrGoes(Arrangement other) {
        Set<String> here = names();
        Set<String> there = other.names();
        return name -> here.contains(name) != there.contains(name);
    }

    private Set<String> names() {
        return schema.objects().keySet().stream()
                .map(kindAndName -> kindAndName.replaceFirst("^(dynamic table|file format|\\w+) ", ""))
                .collect(Collectors.toSet());
    }
}
