package dev.firn.local.engine;

import static dev.firn.local.engine.Engines.connect;
import static dev.firn.local.engine.Engines.rows;
import static dev.firn.local.engine.Engines.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.local.api.Engine;
import dev.firn.local.api.Session;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Over a large table, counts and sums follow its changes. The same query, run whole, says what they should be. */
class LargeGroupsTest {
    private static final List<String> FOLLOWING = List.of(
            "select shop, count(*) as n, count(price) as priced, sum(price) as total, avg(price) as mean from t group by shop",
            "select (id + id) % 6 as k, upper(shop) as s, count_if(price > 3) as dear from t where k < 4 group by 1, s having count(*) > 1",
            "select length(shop) || '' as k, sum(iff(id < 0, price, null)) as none from t group by length(shop)");

    private static final List<String> WHOLE = List.of(
            "select shop, max(price) as dearest, count(*) as n from t group by shop",
            "select shop, count(distinct price) as prices from t group by shop");

    /** With no retention, the table keeps no rows that have gone. */
    @ParameterizedTest
    @ValueSource(ints = {1, 0})
    void eachTableEqualsItsQueryAfterAnyChange(int retention, @TempDir Path folder) throws SQLException {
        Random random = new Random(retention);
        try (Engine engine = LocalEngine.open(folder);
                Session session = connect(engine)) {
            run(session, """
                    create warehouse w;
                    create table t (id int, shop varchar, price number(9, 2)) data_retention_time_in_days = %d;
                    insert into t select seq8(), 's' || seq8() %% 3, seq8() %% 7 / 2 from table(generator(rowcount => 130000))
                    """.formatted(retention));
            for (int index = 0; index < FOLLOWING.size() + WHOLE.size(); index++) {
                run(
                        session,
                        "create dynamic table d" + index + " target_lag = '1 hour' warehouse = w as " + query(index));
            }
            List<String> changes = List.of(
                    "insert into t values (%d, null, null), (-1, 'new', 4.25), (-2, 'New', null)",
                    "update t set price = null where id < 0 or id %% 1000 = %d",
                    "update t set shop = 'moved', price = price + 1 where id %% 999 = %d",
                    "delete from t where shop is null or shop = 'moved' or id = %d",
                    "alter table t add column extra int default %d",
                    "insert into t (id, shop, price) values (%d, 'brief', 1); delete from t where shop = 'brief' or id = -1");
            for (String change : changes) {
                run(session, change.formatted(random.nextInt(900)));
                for (int index = 0; index < FOLLOWING.size() + WHOLE.size(); index++) {
                    run(session, "alter dynamic table d" + index + " refresh");
                    assertThat(rows(session, "select * from d" + index))
                            .as("%s, after %s", query(index), change)
                            .containsExactlyInAnyOrderElementsOf(rows(session, query(index)));
                }
            }
            run(
                    session,
                    "create dynamic table twin clone d0; delete from t where id < 9; alter dynamic table twin refresh");
            assertThat(rows(session, "select * from twin"))
                    .containsExactlyInAnyOrderElementsOf(rows(session, query(0)));
        }

        assertThat(tablesOfTotals(folder)).isEqualTo(FOLLOWING.size() + 1);
    }

    private static String query(int index) {
        return index < FOLLOWING.size() ? FOLLOWING.get(index) : WHOLE.get(index - FOLLOWING.size());
    }

    private static int tablesOfTotals(Path folder) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("warehouse.duckdb"));
                ResultSet found = duck.createStatement()
                        .executeQuery("select count(*) from duckdb_tables() where table_name like '%totals'")) {
            return found.next() ? found.getInt(1) : 0;
        }
    }
}
