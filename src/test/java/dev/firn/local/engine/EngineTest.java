package dev.firn.local.engine;

import static dev.firn.local.engine.Engines.connect;
import static dev.firn.local.engine.Engines.rows;
import static dev.firn.local.engine.Engines.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.local.api.Engine;
import dev.firn.local.api.EngineException;
import dev.firn.local.api.Session;
import dev.firn.sql.parse.Parser;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineTest {
    @TempDir
    Path folder;

    @Test
    void rowsAndOffsetsOutliveTheEngineAndAnOpenTransactionDoesNot() {
        try (Engine engine = LocalEngine.open(folder)) {
            run(connect(engine), """
                    create table t (id int); create table sink (id int); create stream s on table t;
                    insert into t values (1); insert into sink select id from s; insert into t values (2);
                    create temporary table scratch (id int);
                    begin; insert into sink select id from s""");
        }

        try (Engine engine = LocalEngine.open(folder);
                Session session = connect(engine)) {
            assertThat(rows(session, "select (select listagg(id) from sink), (select listagg(id) from s)"))
                    .containsExactly("1 2");
            assertThat(rows(session, "select table_name from information_schema.tables order by 1"))
                    .containsExactly("SINK", "T");
        }
    }

    @Test
    void aWriterWaitsForAnotherSessionsTransactionAndThenSeesItsRows() {
        try (Engine engine = LocalEngine.open(folder);
                Session first = connect(engine);
                Session second = connect(engine)) {
            run(first, "create table lock as select null::varchar as holder; begin; update lock set holder = 'first'");
            second.run("alter session set lock_timeout = 0");
            String claim = "update lock set holder = 'second' where holder is null";
            assertThatThrownBy(() -> second.run(claim)).hasMessageContaining("has locked table 'LOCK' in transaction");

            second.run("alter session unset lock_timeout");
            CompletableFuture<List<String>> claimed = CompletableFuture.supplyAsync(() -> rows(second, claim));
            first.run("commit");

            assertThat(claimed.join()).containsExactly("0 0");
        }
    }

    @Test
    void executeTaskReturnsAtOnceAndATickDuringItsRunIsDropped() {
        try (Engine engine = LocalEngine.open(folder);
                Session session = connect(engine)) {
            run(session, """
                    create table gate (id int); create table runs (id int);
                    create task slow schedule = '1 minute' as
                    begin
                        while (not exists (select 1 from gate)) do call system$wait(10, 'MILLISECONDS'); end while;
                        insert into runs values (1);
                    end;
                    alter task slow resume; execute task slow; call system$advance_clock(180); alter task slow suspend""");

            assertThat(rows(
                            session,
                            "select root_task_name, state from table(information_schema.current_task_graphs())"))
                    .containsExactly("SLOW EXECUTING");
            session.run("insert into gate values (1)");
        }

        try (Engine engine = LocalEngine.open(folder);
                Session session = connect(engine)) {
            assertThat(rows(session, "select count(*) from runs")).containsExactly("1");
        }
    }

    @Test
    void theChangeLogKeepsOnlyWhatSomeStreamHasYetToRead() throws SQLException {
        String consume = "insert into sink select id from %s;";
        try (Engine engine = LocalEngine.open(folder);
                Session session = connect(engine)) {
            run(
                    session,
                    "create table t data_retention_time_in_days = 0 as select 1::int as id; create table sink (id int); create stream a on table t; create stream b on table t;"
                            + "update t set id = 2;" + consume.formatted("a") + consume.formatted("b")
                            + "update t set id = 3;" + consume.formatted("a"));
        }

        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("warehouse.duckdb"));
                java.sql.Statement statement = duck.createStatement()) {
            ResultSet log =
                    statement.executeQuery("select table_name from duckdb_tables() where table_name like '%log'");
            assertThat(log.next()).isTrue();
            ResultSet kept = statement.executeQuery("select string_agg(id) from " + log.getString(1));
            assertThat(kept.next()).isTrue();
            assertThat(kept.getString(1)).isEqualTo("2");
        }
    }

    @Test
    void aStatementMarkedForSnowflakeIsSkippedOnlyWithAReason() {
        try (Engine engine = LocalEngine.open(folder);
                Session session = connect(engine)) {
            assertThat(rows(session, "-- firn:snowflake-only needs email\ncreate alert a"))
                    .containsExactly("Skipped locally: needs email");
            assertThatThrownBy(() -> session.run("-- firn:snowflake-only\ncreate alert a"))
                    .hasMessageContaining("needs a reason");
        }
    }

    @Test
    void whatIsPastALimitIsRefusedAndTheSessionGoesOn() {
        try (Engine engine = LocalEngine.open(folder);
                Session session = connect(engine)) {
            run(
                    session,
                    "create table t as select column1 as n from values (1), (2), (3), (4), (5), (6), (7), (8), (9), (10)");
            for (String sql : List.of(
                    "select a.n, b.n, c.n, d.n from t as a, t as b, t as c, t as d, t as e, t as f, t as g, t as h, t as i",
                    "select " + "greatest(1, ".repeat(35) + "n" + ")".repeat(35) + " from t",
                    "select '" + "x".repeat(Parser.MAX_LENGTH) + "'")) {
                assertThatThrownBy(() -> session.run(sql))
                        .isInstanceOfSatisfying(
                                EngineException.class,
                                failure -> assertThat(failure.code()).isEqualTo(EngineException.LIMIT));
            }
            assertThat(rows(session, "select count(*) from t")).containsExactly("10");
        }
    }
}
