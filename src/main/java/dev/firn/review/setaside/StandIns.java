package dev.firn.review.setaside;

import dev.firn.project.Environment;
import dev.firn.review.model.Change;
import dev.firn.review.model.Checkout;
import dev.firn.schema.Id;
import dev.firn.schema.Step;
import dev.firn.schema.Usage;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes what one deploy's statements need and do not find, each object once. */
public final class StandIns {
    private final AssumedObjects assumed;
    private final Set<Id> wanted;
    private final Map<Id, Step> ofRepeatables = new HashMap<>();

    private StandIns(AssumedObjects assumed, Set<Id> wanted) {
        this.assumed = assumed;
        this.wanted = new TreeSet<>(wanted);
    }

    public static StandIns forBase(AssumedObjects assumed, Change change) {
        return new StandIns(assumed, assumed.ofBase()).withRepeatablesOf(change.base());
    }

    public static StandIns forUpgrade(AssumedObjects assumed) {
        StandIns standIns = new StandIns(assumed, assumed.ofHead());
        standIns.wanted.removeAll(assumed.ofBase());
        return standIns;
    }

    /** A project whose base needs no repeatable's object ahead of its turn is held to that. */
    public static StandIns forEmptyBuild(AssumedObjects assumed, Change change) {
        StandIns standIns = new StandIns(assumed, assumed.ofHead());
        return forBase(assumed, change).ofRepeatables.isEmpty() ? standIns : standIns.withRepeatablesOf(change.head());
    }

    /** Over many deploys, a later version can come to use what a repeatable made in an earlier one. */
    private StandIns withRepeatablesOf(Checkout checkout) {
        Set<Id> missed = new HashSet<>();
        for (Step step : checkout.fromEmpty().steps()) {
            step.target()
                    .filter(id ->
                            step.statement() instanceof Create && step.file().isRepeatable() && missed.contains(id))
                    .ifPresent(id -> ofRepeatables.putIfAbsent(id, step));
            if (!(step.statement() instanceof Command.Drop)
                    && !(step.statement() instanceof Alter alter && alter.ifExists())) {
                needs(step).filter(id -> !step.before().has(id)).forEach(missed::add);
            }
        }
        return this;
    }

    private static Stream<Id> needs(Step step) {
        return step.usage().references().stream().map(Usage.Reference::id);
    }

    /** Returns whether anything was made. */
    boolean provideFor(Environment environment, List<Step> failing) {
        List<Id> needed = failing.stream().flatMap(StandIns::needs).distinct().toList();
        boolean madeAny =
                provide(environment, needed.stream().filter(wanted::contains).toList());
        for (Id id : needed) {
            Step early = ofRepeatables.remove(id);
            if (early != null) {
                provideFor(environment, List.of(early));
                run(
                        environment,
                        List.of(
                                "use schema " + early.namespace().schema().sql(),
                                early.action().piece().text()));
                madeAny = true;
            }
        }
        return madeAny;
    }

    /** What only the bodies of tasks and procedures use. */
    void provideRest(Environment environment) {
        provide(environment, List.copyOf(wanted));
    }

    private boolean provide(Environment environment, List<Id> ids) {
        ids.forEach(wanted::remove);
        List<String> statements = new ArrayList<>();
        ids.forEach(id -> describe(id, environment, statements));
        if (!statements.isEmpty()) {
            run(environment.asRole("ACCOUNTADMIN"), statements);
        }
        return !ids.isEmpty();
    }

    private void describe(Id id, Environment environment, List<String> statements) {
        Name name = id.name();
        if (name.size() > 1) {
            describe(
                    Id.of(id.family().depth() == 3 ? ObjectKind.SCHEMA : ObjectKind.DATABASE, name.parent()),
                    environment,
                    statements);
        }
        String object = id.family().words() + " " + name.sql();
        statements.add("create %s if not exists %s%s".formatted(id.family().words(), name.sql(), columns(id)));
        if (environment.enforcesPrivileges()
                && (assumed.has(id) || name.size() == id.family().depth())) {
            statements.add("grant all on " + object + " to role public");
        }
    }

    private String columns(Id id) {
        Map<String, String> columns = assumed.columns().get(id);
        return columns == null
                ? ""
                : columns.entrySet().stream()
                        .map(column -> Name.of(column.getKey()).sql() + " " + column.getValue())
                        .collect(Collectors.joining(", ", " (", ")"));
    }

    /** One that fails shows when the statement that needed it fails again. */
    private static void run(Environment environment, List<String> statements) {
        try (Warehouse warehouse = Warehouse.connect(environment)) {
            String home = "use database " + warehouse.database().sql();
            for (String statement : statements) {
                try {
                    warehouse.execute(statement);
                    if (statement.startsWith("create DATABASE")) {
                        warehouse.execute(home);
                    }
                } catch (WarehouseException refused) {
                    refused.rethrowIfUnreachable();
                }
            }
        }
    }
}
