package dev.firn.review.plan;

import dev.firn.review.model.Catalog;
import dev.firn.review.model.DatabaseObject;
import dev.firn.review.model.Id;
import dev.firn.review.model.Step;
import dev.firn.review.model.Timeline;
import dev.firn.review.model.Usage;
import dev.firn.review.plan.PlannedStep.Impact;
import dev.firn.sql.ObjectKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The dynamic tables that a deploy refreshes because of what it did upstream of them.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/dynamic-tables/modify">What reinitializes a table</a>
 */
final class Recomputation {
    private Recomputation() {}

    /** @param rows what the plan says about each step of the upgrade */
    static List<PlannedStep> of(Timeline upgrade, Map<Step, PlannedStep> rows) {
        Catalog end = upgrade.end();
        Set<Id> touched = new HashSet<>();
        Set<Id> replaced = new HashSet<>();
        Set<Id> recomputed = new HashSet<>();
        rows.forEach((step, row) -> {
            step.target().ifPresent(touched::add);
            step.ended().forEach(object -> replaced.add(object.id()));
            step.target().filter(id -> row.impact() == Impact.FULL_REFRESH).ifPresent(recomputed::add);
        });
        List<PlannedStep> refreshes = new ArrayList<>();
        for (DatabaseObject table : end.all(ObjectKind.DYNAMIC_TABLE)) {
            Set<Id> upstream = new LinkedHashSet<>();
            collect(end, table, upstream);
            Optional<Id> cause = upstream.stream().filter(replaced::contains).findFirst();
            if (cause.isPresent() && !recomputed.contains(table.id()) && !table.isCustomIncremental()) {
                refreshes.add(new PlannedStep(
                        PlannedStep.CALLBACK,
                        table.toString(),
                        "refresh",
                        "full refresh, since " + cause.get() + " is replaced",
                        Impact.FULL_REFRESH));
            } else if (touched.contains(table.id()) || !Collections.disjoint(upstream, touched)) {
                refreshes.add(PlannedStep.ofCallback(table, "refresh", "the deploy waits for it"));
            }
        }
        return refreshes;
    }

    private static void collect(Catalog catalog, DatabaseObject reader, Set<Id> upstream) {
        for (Id id : catalog.usage(reader).ids(Usage.Access.READ, Usage.Access.CONSUME, Usage.Access.CALL)) {
            if (upstream.add(id)) {
                catalog.find(id).ifPresent(source -> collect(catalog, source, upstream));
            }
        }
    }
}
