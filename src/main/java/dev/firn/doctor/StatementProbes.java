package dev.firn.doctor;

import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** What the lock and the migrations assume of plain statements. */
final class StatementProbes {
    private StatementProbes() {}

    static void run(Checklist list, Bench bench) {
        list.require(
                        "updates-take-turns",
                        "Of two conditional updates of one row, the second waits and then finds it changed.",
                        "The deploy lock")
                .after(Bench.SCHEMA)
                .tryBy(() -> race(bench));
        list.note(
                        "cancel-by-session",
                        "A session's statements can be cancelled by its id.",
                        "Stopping the statement that a killed deploy left running")
                .after(SessionProbes.SIGN_IN)
                .tryBy(() -> {
                    try (Warehouse other = Warehouse.connect(bench.environment())) {
                        long id =
                                other.queryOne("select current_session() as id").number("id");
                        return bench.accept("select system$cancel_all_queries(" + id + ")")
                                .get();
                    }
                });
        list.note(
                        "idle-create-keeps-session",
                        "A CREATE ... IF NOT EXISTS that does nothing leaves the current schema alone.",
                        "Nothing: a deploy restores the session after each migration")
                .after(Bench.SCHEMA)
                .tryBy(() -> {
                    try (Warehouse other = Warehouse.connect(bench.environment())) {
                        other.execute(
                                "create schema if not exists " + bench.schema().sql());
                        return Answer.holdsIf(
                                !other.queryOne("select current_schema() as name")
                                        .optionalText("name")
                                        .equals(Optional.of(bench.schema().last())),
                                "It became the current schema.");
                    }
                });
        list.note(
                        "text-to-number",
                        "As whole numbers, '1001.5' is 1002, ' 12 ' is 12 and '1,234.50' is none.",
                        "Casts of your own on the local engine. A pattern guards each shipped one")
                .after(SessionProbes.WAREHOUSE)
                .tryBy(
                        bench.expect(
                                "1002,12,NULL",
                                "select try_to_number('1001.5') as a, try_to_number(' 12 ') as b, try_to_number('1,234.50') as c"));
        list.note(
                        "column-before-alias",
                        "In QUALIFY, a name means the column and not an alias of the same name.",
                        "Queries of your own on the local engine. The shipped ones avoid the clash")
                .after(SessionProbes.WAREHOUSE)
                .tryBy(
                        bench.expect(
                                "1 1",
                                "select n::int as n from (values ('1'), ('01')) as texts (n) qualify row_number() over (partition by n order by n) = 1"));
        list.note(
                        "select-into-union",
                        "SELECT ... INTO works over a UNION in a subquery.",
                        "Procedures that are written so")
                .after(SessionProbes.WAREHOUSE)
                .tryBy(bench.expect("2", """
                        execute immediate $$
                        declare
                            most integer;
                        begin
                            select max(n) into :most from (select 1 as n union all select 2) as numbers;
                            return most;
                        end;
                        $$"""));
    }

    private static Answer race(Bench bench) {
        String claim = "update " + bench.schema().sql() + ".turn set holder = %d where holder is null";
        bench.run("create table turn as select null::int as holder");
        try (Warehouse other = Warehouse.connect(bench.environment())) {
            CompletableFuture<Long> second;
            try {
                bench.run("begin transaction;" + claim.formatted(1));
                second = CompletableFuture.supplyAsync(
                        () -> other.execute(claim.formatted(2)), work -> new Thread(work).start());
                bench.pause(bench.poll().multipliedBy(2));
            } finally {
                bench.run("commit");
            }
            return Answer.holdsIf(second.join() == 0, "Both changed the row.");
        } catch (CompletionException failed) {
            throw failed.getCause() instanceof WarehouseException refused ? refused : failed;
        }
    }
}
