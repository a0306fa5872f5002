package dev.firn.review.plan;

import dev.firn.deploy.RefreshChoice;
import dev.firn.project.DeploySettings;
import dev.firn.project.Migration;
import dev.firn.review.model.Change;
import dev.firn.review.plan.PlannedStep.Impact;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Step;
import dev.firn.schema.Usage;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The deploy's own choice of refreshes, and which of them are full ones.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/dynamic-tables/modify">What reinitializes a table</a>
 */
final class Recomputation {
    private Recomputation() {}

    /** @param rows what the plan says about each step of the upgrade */
    static List<PlannedStep> of(Change change, DeploySettings settings, Map<Step, PlannedStep> rows) {
        Schema end = change.upgrade().end();
        Set<Id> replaced = new HashSet<>();
        Set<Id> recomputed = new HashSet<>();
        rows.forEach((step, row) -> {
            step.ended().forEach(object -> replaced.add(object.id()));
            step.moved().forEach(object -> replaced.add(object.id()));
            step.target().filter(id -> row.impact() == Impact.FULL_REFRESH).ifPresent(recomputed::add);
        });
        List<PlannedStep> refreshes = new ArrayList<>();
        RefreshChoice choice = new RefreshChoice(
                end.all(ObjectKind.DYNAMIC_TABLE).stream()
                        .filter(table -> settings.covers(table.name()))
                        .collect(Collectors.toMap(
                                DatabaseObject::name,
                                table -> table.defined().piece().text())),
                migrations(change.head().files()));
        for (Name name : choice.after(migrations(change.pending()))) {
            DatabaseObject table = end.find(Id.relation(name)).orElseThrow();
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
            } else {
                refreshes.add(PlannedStep.ofCallback(table, "refresh", "the deploy waits for it"));
            }
        }
        return refreshes;
    }

    /** A file that cannot be split stops the deploy before any refresh. */
    private static List<Migration> migrations(List<SourceFile> files) {
        return files.stream()
                .filter(file -> !file.pieces().isEmpty())
                .map(SourceFile::migration)
                .toList();
    }

    private static void collect(Schema schema, DatabaseObject reader, Set<Id> upstream) {
        for (Id id : schema.usage(reader).ids(Usage.Access.READ, Usage.Access.CONSUME, Usage.Access.CALL)) {
            if (upstream.add(id)) {
                schema.find(id).ifPresent(source -> collect(schema, source, upstream));
            }
        }
    }
}
