package dev.firn.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.erase.Eraser;
import dev.firn.erase.ErasureReport;
import dev.firn.erase.Person;
import dev.firn.intake.Progress;
import dev.firn.pipeline.load.FeedLoader;
import dev.firn.pipeline.load.LoadReport;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.warehouse.Warehouse;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** A load by the operator, with someone else's work done just before a chosen statement of it. */
class RacingLoadsTest extends OnWorkbench {
    private static final String BEGIN = "begin transaction";

    @Test
    void aFileThatAnotherLoadLandsMeanwhileIsSkippedAndTheOthersLand() throws SQLException {
        Path shared = file("shared.csv", 1);
        Path own = file("own.csv", 2);

        LoadReport report = load(
                Map.of(
                        BEGIN,
                        () -> bench.ok(
                                "load", shared.toString(), file("theirs.csv", 3).toString()),
                        "commit",
                        () -> assertThat(bench.rows("show locks"))
                                .anyMatch(lock -> lock.startsWith("FIRN.OPS.DEPLOY_LOCK|"))),
                shared,
                own);

        assertThat(report.files())
                .extracting(LoadReport.FileReport::status)
                .containsExactly(LoadReport.FileOutcome.ALREADY_LOADED, LoadReport.FileOutcome.LOADED_AS_IT_IS);
        assertThat(bench.rows("select order_id from bronze.orders order by 1")).containsExactly("1", "2", "3");
        assertThat(staged()).hasSameElementsAs(bench.rows("select source_file from ops.loads"));
    }

    @Test
    void aDeadLoadsFileGoesAndALivingOnesStaysWhileAnotherIsRetracted() throws SQLException {
        bench.ok("load", file("wrong.csv", 1).toString());
        assertThatThrownBy(() -> load(Map.of(BEGIN, RacingLoadsTest::die), file("dead.csv", 2)))
                .hasMessage("killed");
        assertThat(staged()).hasSize(2);

        load(
                Map.of(BEGIN, () -> {
                    assertThat(bench.ok("load", file("later.csv", 3).toString()))
                            .contains("Removed 1 staged file");
                    bench.ok("retract", "wrong.csv");
                }),
                file("living.csv", 4));

        assertThat(staged()).hasSize(3).hasSameElementsAs(bench.rows("select source_file from ops.loads"));
        bench.run("ops.merge_orders");
        assertThat(bench.rows("select order_id from silver.orders order by 1")).containsExactly("3", "4");
    }

    @Test
    void anotherMachinesUnloadedFileGoesAfterADay() {
        bench.ok("load", file("first.csv", 1).toString());
        String today = bench.rows("select to_char(sysdate() + interval '12 hours', 'YYYYMMDD')")
                .get(0);
        List<String> kept = List.of(today + "T235959000_0001_0123456789ab_living.csv", "by-hand.csv");
        for (String name : List.of("20200101T000000000_0001_0123456789ab_dead.csv", kept.get(0), kept.get(1))) {
            bench.warehouse()
                    .run("put file://%s @bronze.landing/orders/ auto_compress = false".formatted(file(name, 2)));
        }
        bench.ok("pause", "--all");
        bench.advance(Duration.ofDays(1));

        assertThat(bench.ok("load", file("next.csv", 3).toString())).contains("Removed 1 staged file");

        assertThat(staged())
                .hasSize(4)
                .containsAll(kept.stream().map(name -> "orders/" + name).toList());
    }

    @Test
    void aPersonWhoIsErasedDuringALoadStaysOut() throws SQLException {
        String digest = bench.rows("select sha2('saltA', 256)").get(0);
        Runnable erase = () -> bench.warehouse().run("call ops.erase('customer_id', 'salt', ?, false)", digest);

        load(Map.of(BEGIN, erase), file("late.csv", 1));

        assertThat(bench.rows("select order_id, customer_id from bronze.orders"))
                .containsExactly("1|null");
        assertThat(staged()).isEmpty();
    }

    @Test
    void anErasureTakesInALoadThatCommittedWithoutSeeingIt() throws SQLException {
        bench.warehouse()
                .run("put file://%s @bronze.landing/orders/ auto_compress = false".formatted(file("unaware.csv", 1)));
        Runnable unaware = () -> bench.ok("sql", """
                insert into bronze.orders (order_id, customer_id, source_file, source_record)
                values ('1', 'A', 'orders/unaware.csv', 1);
                insert into ops.loads (feed, source_file, original_name, fingerprint, row_count)
                values ('orders', 'orders/unaware.csv', '', '', 1)""");

        // The run that ends an erasure would empty the row too, but only after the stage has been cleared.
        ErasureReport report = asOperator(
                Map.of("update ops.deploy_lock set token = token", unaware),
                operator -> new Eraser(operator, environment(), Person.parse("customer_id=A")).erase(true));

        assertThat(report.stagedFiles()).containsExactly("@bronze.landing/orders/unaware.csv");
        assertThat(bench.rows("select order_id, customer_id from bronze.orders"))
                .containsExactly("1|null");
    }

    @Test
    void retractTakesBackAFileThatAnEarlierReleaseLandedTwice() {
        String first = bench.load("orders", "twice.csv", Workbench.HEADER + order(1));
        String second = bench.load("orders", "twice.csv", Workbench.HEADER + order(1));
        // Two loads in one millisecond had one name.
        bench.warehouse().execute("insert into ops.loads select * from ops.loads where source_file = ?", second);
        bench.warehouse()
                .execute(
                        "insert into bronze.orders select * replace (dateadd(second, 1, arrived_at) as arrived_at) from bronze.orders where source_file = ?",
                        second);
        bench.run("ops.merge_orders");

        assertThat(bench.firn("retract", "twice.csv").err()).contains("2 files are called", first, second);
        bench.ok("retract", second);
        assertThat(bench.rows("select source_file from ops.standing_loads")).containsExactly(first);
        assertThat(bench.count("silver.orders")).isOne();
        bench.ok("retract", "twice.csv");
        assertThat(bench.count("silver.orders") + bench.count("ops.standing_loads"))
                .isZero();
    }

    /** No load cleans up after an error. */
    private static void die() {
        throw new AssertionError("killed");
    }

    private Path file(String name, int id) {
        return bench.write("files/" + name, Workbench.HEADER + order(id));
    }

    private List<String> staged() {
        return bench.warehouse().query("list @bronze.landing").stream()
                .map(row -> row.text("name").replaceFirst("^landing/", ""))
                .toList();
    }

    private LoadReport load(Map<String, Runnable> before, Path... files) throws SQLException {
        return asOperator(before, operator -> new FeedLoader(operator, Progress.NONE).load("orders", List.of(files)));
    }

    private Environment environment() {
        return Project.at(bench.path("")).environment("local").asRole("FIRN_LOCAL_OPERATOR");
    }

    private <T> T asOperator(Map<String, Runnable> before, Function<Warehouse, T> work) throws SQLException {
        Properties properties = new Properties();
        properties.putAll(environment().connectionProperties());
        Map<String, Runnable> due = new HashMap<>(before);
        Connection connection = DriverManager.getConnection(environment().url(), properties);
        try (Warehouse operator = Warehouse.over(watched(Connection.class, connection, due))) {
            T result = work.apply(operator);
            assertThat(due).isEmpty();
            return result;
        }
    }

    private static <T> T watched(Class<T> type, Object real, Map<String, Runnable> due) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getName().equals("execute") && due.containsKey(String.valueOf(arguments[0]))) {
                due.remove(String.valueOf(arguments[0])).run();
            }
            try {
                Object result = method.invoke(real, arguments);
                return method.getName().equals("createStatement") ? watched(Statement.class, result, due) : result;
            } catch (InvocationTargetException failed) {
                throw failed.getCause();
            }
        };
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
