package dev.firn.review.drift;

import dev.firn.failure.Failure;
import dev.firn.project.Environment;
import dev.firn.review.base.Base;
import dev.firn.review.base.Throwaway;
import dev.firn.review.drift.DriftReport.Deviation;
import dev.firn.schema.Id;
import dev.firn.schema.SourceFile;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.History;
import dev.firn.warehouse.LockRow;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.ScratchSchemas;
import dev.firn.warehouse.Task;
import dev.firn.warehouse.Tasks;
import dev.firn.warehouse.Warehouse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds what was changed by hand. It only reads the environment. */
public final class Drift {
    private Drift() {}

    /**
     * Compares the objects for which {@code chosen} holds.
     *
     * @param base the environment's live history
     */
    public static DriftReport find(Environment environment, Base base, Throwaway scratch, Predicate<ObjectKey> chosen) {
        try (Warehouse warehouse = Warehouse.connect(environment)) {
            requireKnownState(warehouse, environment, base);
            try (Warehouse engine = Warehouse.connect(environment.onEmptyEngine(scratch.folder("drift")))) {
                Reference reference = new Reference(engine, environment, base);
                Predicate<ObjectKey> wanted =
                        chosen.and(reference::speaksOf).and(object -> isOurs(object, environment));
                List<Name> warehouses = reference.recipes().warehouses().stream()
                        .filter(name -> chosen.and(reference::speaksOf).test(ObjectKey.of(ObjectKind.WAREHOUSE, name)))
                        .toList();
                Inventory expected = new Inventory(engine, wanted, warehouses);
                Optional<String> visitor = visitor(warehouse, environment);
                Inventory live = new Inventory(warehouse, wanted, warehouses);
                Instant lastMigration = warehouse
                        .queryOne("select max(\"installed_on\") as applied_at from "
                                + environment.historyTable().sql())
                        .instant("applied_at");
                Comparison comparison = new Comparison(reference, expected, live, visitor, lastMigration);

                List<String> notCompared = new ArrayList<>(reference.caveats());
                if (!comparison.unexplained().isEmpty()) {
                    notCompared.add("These, which may have come from such a text, or may be extra: "
                            + comparison.unexplained().stream()
                                    .map(ObjectKey::toString)
                                    .collect(Collectors.joining(", "))
                            + ".");
                }
                visitor.ifPresent(role -> notCompared.add(
                        "Grants, the bodies of procedures and functions, and what the %s cannot see. Only their owner is shown those."
                                .formatted(role)));
                return new DriftReport(
                        environment.name(),
                        live.objects().size() - comparison.unexplained().size(),
                        comparison.deviations(),
                        statements(comparison.deviations(), Tasks.list(warehouse, List.of()), expected),
                        notCompared);
            }
        }
    }

    /** For a plan: only what its pending migrations name, and nothing if it has read no database or finds nothing applied. */
    public static DriftReport inWhatIsPending(Environment environment, Base base, Throwaway scratch) {
        Set<Name> touched = base.change().upgrade().steps().stream()
                .flatMap(step -> step.target().stream())
                .map(Id::name)
                .collect(Collectors.toSet());
        List<String> notCompared = List.of();
        if (base.tasks().isPresent()
                && !touched.isEmpty()
                && !base.change().base().files().isEmpty()) {
            try {
                return find(environment, base, scratch, object -> touched.contains(object.name()));
            } catch (Failure unknown) {
                notCompared = List.of(unknown.diagnosis());
            }
        }
        return new DriftReport(environment.name(), 0, List.of(), List.of(), notCompared);
    }

    private static void requireKnownState(Warehouse warehouse, Environment environment, Base base) {
        History history = History.read(warehouse, environment.historyTable());
        if (history.entries().isEmpty()) {
            throw Failure.notDeployed("applied migrations");
        }
        if (history.failed().isPresent()
                || LockRow.read(warehouse, environment.historySchema())
                        .flatMap(LockRow::holder)
                        .filter(holder -> !holder.expired())
                        .isPresent()) {
            throw Failure.unfinished(
                    "deploy-unfinished",
                    "a deploy to %s is at work or has failed, so there is no saying what should be there."
                            .formatted(environment.name()),
                    "`firn status` says which. Try again when a deploy has finished.");
        }
        List<History.Entry> unknown = history.missingFrom(
                base.change().base().files().stream().map(SourceFile::migration).toList());
        if (!unknown.isEmpty()) {
            throw Failure.badInput(
                    "checkout-behind",
                    "%s has applied %s, which is not among these files."
                            .formatted(environment.name(), unknown.get(0).script()),
                    "Fetch or check out the commit that was deployed.");
        }
    }

    private static boolean isOurs(ObjectKey object, Environment environment) {
        String schema = object.name().parts().get(0);
        return !schema.equals("INFORMATION_SCHEMA")
                && !schema.startsWith(ScratchSchemas.PREFIX)
                && !(object.kind() == ObjectKind.SCHEMA && schema.equals("PUBLIC"))
                && environment.deploySettings().covers(Name.of(schema, schema));
    }

    /** The session's role, unless it has the rights of the owner of Flyway's history. */
    private static Optional<String> visitor(Warehouse warehouse, Environment environment) {
        Name history = environment.historyTable();
        String owner = warehouse
                .query("show tables in schema " + history.parent().sql())
                .stream()
                .filter(table -> table.text("name").equals(history.last()))
                .flatMap(table -> table.optionalText("owner").stream())
                .findFirst()
                .orElse("");
        Row session = warehouse.queryOne("select current_role() as role, is_role_in_session(?) as is_owner", owner);
        return session.isTrue("is_owner") || !environment.enforcesPrivileges()
                ? Optional.empty()
                : Optional.of("role " + Name.of(session.text("role")).display());
    }

    /** No task of a running graph can be changed. Afterwards all is started that was, and each child that was put back. */
    private static List<String> statements(List<Deviation> deviations, List<Task> tasks, Inventory expected) {
        List<Deviation> ofTasks = deviations.stream()
                .filter(each -> each.object().kind() == ObjectKind.TASK
                        && !each.aspect().equals("grant"))
                .toList();
        List<String> statements = new ArrayList<>();
        Set<Name> children = new TreeSet<>();
        Set<Name> roots = new TreeSet<>();
        if (!ofTasks.isEmpty()) {
            List<Task> started = tasks.stream().filter(Task::started).toList();
            started.stream()
                    .filter(Task::isRoot)
                    .forEach(root -> statements.add("alter task " + root.name().display() + " suspend"));
            started.stream()
                    .filter(task -> !task.isRoot())
                    .forEach(
                            child -> statements.add("alter task " + child.name().display() + " suspend"));
            expected.objects().forEach((object, aspects) -> {
                boolean isChild = !(aspects.getOrDefault("after", "") + aspects.getOrDefault("finalize", "")).isEmpty();
                boolean isBack = isChild
                        && ofTasks.stream()
                                .anyMatch(each -> each.object().equals(object)
                                        && List.of("object", "after").contains(each.aspect()));
                if (object.kind() == ObjectKind.TASK
                        && (isBack
                                || started.stream().anyMatch(task -> task.name().equals(object.name())))) {
                    (isChild ? children : roots).add(object.name());
                }
            });
        }
        deviations.forEach(each -> statements.addAll(each.sql()));
        List.of(children, roots)
                .forEach(names -> names.forEach(task -> statements.add("alter task " + task.display() + " resume")));
        return statements;
    }
}
