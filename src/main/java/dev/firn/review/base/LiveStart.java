package dev.firn.review.base;

import dev.firn.deploy.DeployLog;
import dev.firn.project.Environment;
import dev.firn.review.model.Change;
import dev.firn.schema.GrantReader;
import dev.firn.schema.Id;
import dev.firn.schema.Schema;
import dev.firn.schema.SchemaReader;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Step;
import dev.firn.schema.Timeline;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.effect.Outline;
import dev.firn.warehouse.History;
import dev.firn.warehouse.Warehouse;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flywaydb.core.api.configuration.Configuration;

/** What the next deploy would meet in a database, beyond what its history tells. */
final class LiveStart {
    private LiveStart() {}

    /** With the baseline that {@code baselineOnMigrate} would record first, if one of Flyway's schemas is in use. */
    static History history(Warehouse warehouse, Environment environment) {
        History history = History.read(warehouse, environment.historyTable());
        if (!history.entries().isEmpty()) {
            return history;
        }
        Configuration flyway = environment.configuration();
        if (!flyway.isBaselineOnMigrate()) {
            return history;
        }
        List<Name> schemas = Stream.concat(
                        Stream.of(environment.historySchema()),
                        Stream.of(flyway.getSchemas()).map(Name::of))
                .toList();
        List<Name> held = Stream.of("tables", "views", "sequences")
                .flatMap(kind -> warehouse.show(kind).stream())
                .map(row -> row.objectName())
                .filter(name -> schemas.contains(name.parent()))
                .toList();
        return held.isEmpty() || held.contains(environment.historyTable())
                ? history
                : new History(List.of(new History.Entry(
                        Optional.of(flyway.getBaselineVersion()), "", "BASELINE", "", Optional.empty(), true)));
    }

    /**
     * The objects that the applied files do not account for, as far as the pending ones may reach them: those that they
     * name, what is in a schema that they end, and the streams.
     *
     * @param undocumented pending repeatables that have run before with a text that is not known
     */
    static Schema unmanaged(
            Warehouse warehouse, Environment environment, Change change, List<SourceFile> undocumented) {
        List<Step> steps = change.upgrade().steps();
        Set<String> words = steps.stream()
                .map(step -> step.action().piece())
                .distinct()
                .flatMap(piece -> new Outline(piece.text()).names().stream())
                .flatMap(name -> name.parts().stream())
                .collect(Collectors.toSet());
        List<Id> ended = steps.stream()
                .filter(step -> List.of(Effect.Deed.REPLACE, Effect.Deed.DROP)
                        .contains(step.effect().deed()))
                .flatMap(step -> step.target().stream())
                .toList();
        Set<Name> streams =
                warehouse.show("streams").stream().map(row -> row.objectName()).collect(Collectors.toSet());
        Predicate<Id> isReached = id -> words.contains(id.name().last())
                || streams.contains(id.name())
                || ended.contains(Id.of(ObjectKind.SCHEMA, id.name().parent()))
                || ended.contains(Id.of(ObjectKind.DATABASE, warehouse.database()));
        Schema accounted = Timeline.replay(
                        change.base().objects(), undocumented, change.head().home())
                .end();
        Predicate<Id> isOwn = id -> id.name().equals(environment.historyTable())
                || id.name().equals(environment.historySchema())
                || DeployLog.ownTables(environment.historySchema()).contains(id.name());
        Schema found = new SchemaReader(
                        warehouse, isReached.and(isOwn.or(accounted::has).negate()), List.of())
                .schema();
        if (found.objects().isEmpty()) {
            return found;
        }
        // In a replay, what the deploying role owns has no owner.
        String role = "role "
                + Name.of(warehouse.queryOne("select current_role() as role").text("role"))
                        .display();
        return found.with(new GrantReader(warehouse, warehouse.database().last())
                .addTo(found).privileges().stream()
                        .filter(held -> !(held.isOwnership() && held.grantee().equals(role)))
                        .toList());
    }
}
