package dev.firn.review.rehearsal;

import dev.firn.pipeline.RunReport;
import dev.firn.review.rehearsal.MadeUpRecords.Delivery;
import dev.firn.review.rehearsal.MadeUpRecords.Later;
import dev.firn.schema.Id;
import dev.firn.schema.Schema;
import dev.firn.sql.Name;
import dev.firn.warehouse.Streams;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The made-up rows that come after the deploy, and how they are played. The base and the upgrade get the same. */
record MadeUpTrial(Map<Name, Later> rows) {
    static final MadeUpTrial NONE = new MadeUpTrial(Map.of());

    private static final int MOST_TURNS = 4;
    private static final Duration SOON = Duration.ofHours(1);

    /**
     * What the schedules did.
     *
     * @param unwoken the streams whose rows, arriving alone, woke no task within an hour
     * @param looked the tasks that the clock came to, whether or not their WHEN let them run
     * @param refused the tables that did not take their rows, each with the error
     */
    record Played(
            List<RunReport.Step> failures,
            Set<Name> unwoken,
            Set<Name> ran,
            Set<Name> looked,
            Set<Name> rare,
            Set<Name> distant,
            Map<Name, String> refused) {
        static final Played NOTHING = new Played(List.of(), Set.of(), Set.of(), Set.of(), Set.of(), Set.of(), Map.of());
    }

    /** Where both have a table, the rows are made for the base's. */
    static MadeUpTrial of(List<InputTable> base, List<InputTable> head, ComparedLiterals literals, NewNames renames) {
        renames.columns()
                .forEach(step -> literals.byColumn()
                        .computeIfAbsent(step.column(), name -> new TreeSet<>())
                        .addAll(literals.of(step.to())));
        Map<Name, Later> rows = new LinkedHashMap<>();
        base.forEach(input -> rows.put(input.table(), MadeUpRecords.later(input, literals)));
        head.stream()
                .filter(input -> base.stream()
                        .noneMatch(old -> renames.ofTable(old.table()).equals(input.table())))
                .forEach(input -> rows.computeIfAbsent(input.table(), table -> MadeUpRecords.later(input, literals)));
        return new MadeUpTrial(rows);
    }

    /** The same rows for the upgraded tables. */
    MadeUpTrial after(NewNames renames) {
        Map<Name, Later> renamed = new LinkedHashMap<>();
        rows.forEach((table, later) -> {
            UnaryOperator<Delivery> rename = delivery -> delivery.renamed(column -> renames.ofColumn(table, column));
            renamed.put(
                    renames.ofTable(table),
                    new Later(
                            later.first().stream().map(rename).toList(),
                            later.revised().stream().map(rename).toList(),
                            rename.apply(later.last()),
                            rename.apply(later.widest())));
        });
        return new MadeUpTrial(renamed);
    }

    int count() {
        return rows.values().stream()
                .flatMap(later -> Stream.of(later.first(), later.revised(), List.of(later.last()))
                        .flatMap(List::stream))
                .mapToInt(delivery -> delivery.rows().size())
                .sum();
    }

    Played play(Warehouse warehouse, List<InputTable> inputs, Schema base) {
        Map<Name, String> refused = new LinkedHashMap<>();
        Set<Name> unwoken = new TreeSet<>();
        try (ClockRun clock = new ClockRun(warehouse, base)) {
            deliver(warehouse, inputs, Later::first, refused);
            List<RunReport.Step> failures = new ArrayList<>(clock.turn(Duration.ofDays(1)));
            List<Name> tables = List.copyOf(rows.keySet());
            List<Streams.Stream> streams = Streams.list(warehouse, List.of());
            for (int turn = 0; turn < Math.min(tables.size(), MOST_TURNS); turn++) {
                int now = turn;
                // From the end, so that a table which the change adds mostly has its turn alone.
                List<InputTable> due = inputs.stream()
                        .filter(input ->
                                Math.min(tables.size() - 1 - tables.indexOf(input.table()), MOST_TURNS - 1) == now)
                        .toList();
                deliver(warehouse, due, Later::revised, refused);
                failures.addAll(clock.turn(SOON));
                Backlog left = Backlog.of(warehouse);
                streams.stream()
                        .filter(stream -> left.rows().getOrDefault(Id.relation(stream.name()), 0L) > 0)
                        .forEach(stream -> unwoken.add(stream.name()));
            }
            // These wait for the run of everything that follows.
            deliver(warehouse, inputs, later -> List.of(later.last()), refused);
            failures.addAll(0, clock.failures());
            return new Played(
                    failures,
                    unwoken,
                    clock.ended("SUCCEEDED|FAILED.*"),
                    clock.ended("SUCCEEDED|FAILED.*|SKIPPED"),
                    clock.rare(),
                    clock.distant(),
                    refused);
        }
    }

    /** The widest values come last and apart, since what they overflow may stop every other row. */
    void deliverWidest(Warehouse warehouse, List<InputTable> inputs) {
        deliver(warehouse, inputs, later -> List.of(later.widest()), new LinkedHashMap<>());
    }

    private void deliver(
            Warehouse warehouse,
            List<InputTable> inputs,
            Function<Later, List<Delivery>> which,
            Map<Name, String> refused) {
        for (InputTable input : inputs) {
            Later later = rows.get(input.table());
            if (later != null) {
                which.apply(later).forEach(delivery -> deliver(warehouse, input, delivery, refused));
            }
        }
    }

    static void deliver(Warehouse warehouse, InputTable input, Delivery delivery, Map<Name, String> refused) {
        try {
            Sandbox.ignoringPolicies(warehouse, () -> {
                delivery.into(input, warehouse);
                return delivery;
            });
        } catch (WarehouseException refusal) {
            if (refusal.isConnectionFailure()) {
                throw refusal;
            }
            refused.putIfAbsent(input.table(), String.valueOf(refusal.getMessage()));
        }
    }
}
