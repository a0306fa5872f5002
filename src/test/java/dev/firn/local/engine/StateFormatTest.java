package dev.firn.local.engine;

import static dev.firn.local.engine.Engines.connect;
import static dev.firn.local.engine.Engines.rows;
import static dev.firn.local.engine.Engines.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.local.api.Engine;
import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.api.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateFormatTest {
    private static final Path FORMATS = Path.of("src/test/resources/formats");

    @TempDir
    Path folder;

    @Test
    void aFolderInFormatOneOpensWholeAndGoesOnFromWhereItStood() throws IOException {
        unpack("1.zip");

        try (Engine engine = LocalEngine.open(folder);
                Session session = connect(engine)) {
            assertThat(rows(session, "select * from shown order by team")).containsExactly("1 20.00", "2 50.00");
            assertThat(rows(session, "select score, metadata$action from changes order by score"))
                    .containsExactly("20.00 DELETE", "25.00 INSERT");
            assertThat(rows(session, "select name from table(information_schema.task_history(error_only => true))"))
                    .containsExactly("CHILD");
            assertThat(rows(session, "copy into sink from @inbox"))
                    .containsExactly("Copy executed with 0 files processed.");
            assertThat(columns(
                            session.run("show grants to role reader"), "privilege | granted_on | name | grantee_name"))
                    .containsExactly("SELECT | TABLE | DB.PUBLIC.POINTS | READER");
            assertThat(rows(session, "show tables like 'points'"))
                    .singleElement()
                    .asString()
                    .contains("LINEAR(team)");

            Files.writeString(
                    Files.createDirectories(folder.resolve("buckets/old")).resolve("new.csv"), "9\n");
            run(session, "insert into points (team) values (3); call system$advance_clock(3600)");

            assertThat(rows(session, "select listagg(team) within group (order by team) from sink"))
                    .containsExactly("1222379");
            assertThat(rows(session, "select (select score from best), (select sum(score) from total)"))
                    .containsExactly("50.00 36.00");
            assertThat(
                            rows(
                                    session,
                                    "select refresh_action from table(information_schema.dynamic_table_refresh_history(name => 'total', result_limit => 1))"))
                    .containsExactly("CUSTOM_INCREMENTAL");
        }
    }

    @Test
    void theFirstReleasesDemoGivesThatReleasesAnswersAndGoesOn() throws IOException, SQLException {
        unpack("1-demo.zip");
        // The account's clock goes on from where it stood, so that no history has expired.
        inDuck("update firn.counters set advanced = -1e18");
        LocalEngine.open(folder).close();
        assertThat(folder.resolve("format")).hasContent("2");

        try (Engine engine = LocalEngine.open(folder);
                Session session = engine.connect(
                        new Engine.Login("tester", null, "firn", "mine", "spare", true, null, Map.of()))) {
            for (String answer : Files.readString(FORMATS.resolve("1-demo.txt")).split("\n\n", -1)) {
                List<String> lines = answer.lines().toList();
                assertThat(columns(session.run(lines.get(0)), lines.get(1)))
                        .as(lines.get(0))
                        .isEqualTo(lines.subList(2, lines.size()));
            }
            run(session, "copy into sink from @inbox pattern = '.*good.*'; call drain()");
            run(session, "call system$advance_clock(900)");

            assertThat(rows(session, "select * from sink order by note"))
                    .containsExactly("2 DELETE", "2 INSERT", "7 seven");
            assertThat(rows(session, "select count(*), sum(amount) from gold.orders_enriched"))
                    .containsExactly("10 2228.15");
            assertThat(rows(session, "select * from ops.check_customer_totals")).isEmpty();
        }
    }

    @Test
    void anUpgradeThatWasKilledBetweenMarkingTheFolderAndCommittingIsDoneAgain() throws IOException {
        unpack("1.zip");
        Files.writeString(folder.resolve("format"), "2\n");

        try (Engine engine = LocalEngine.open(folder);
                Session session = connect(engine)) {
            assertThat(rows(session, "select * from shown order by team")).containsExactly("1 20.00", "2 50.00");
        }
    }

    @Test
    void anUpgradeThatStopsHalfWayLeavesFormatOneWhole() throws IOException, SQLException {
        unpack("1.zip");
        inDuck("insert into firn.events values ('TaskRun', 0, 'damaged', 0, '{')");

        assertThatThrownBy(() -> LocalEngine.open(folder))
                .isInstanceOf(EngineException.class)
                .hasMessageContaining("Nothing was changed");

        assertThat(folder.resolve("format")).hasContent("1");
        inDuck("delete from firn.events where key = 'damaged'");
        try (Engine engine = LocalEngine.open(folder);
                Session session = connect(engine)) {
            assertThat(rows(session, "select count(*) from changes")).containsExactly("2");
        }
    }

    @Test
    void aFolderFromANewerVersionIsRefusedUntouched() throws IOException {
        unpack("1.zip");
        Files.writeString(folder.resolve("format"), "3\n");
        Map<Path, Integer> before = contents();

        assertThatThrownBy(() -> LocalEngine.open(folder))
                .isInstanceOf(EngineException.class)
                .hasMessageContainingAll("format 3", "Upgrade Firn");
        assertThat(contents()).isEqualTo(before);
    }

    /** The named columns of each row. */
    private static List<String> columns(Result result, String names) {
        List<String> all = result.columns().stream().map(Result.Column::name).toList();
        return result.rows().stream()
                .map(row -> Stream.of(names.split(" \\| "))
                        .map(name -> String.valueOf(row.get(all.indexOf(name))).replaceAll("\\s+", " "))
                        .collect(Collectors.joining(" | "))
                        .strip())
                .toList();
    }

    private void inDuck(String sql) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("warehouse.duckdb"));
                Statement statement = duck.createStatement()) {
            statement.execute(sql);
        }
    }

    private void unpack(String archive) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(FORMATS.resolve(archive)))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = folder.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
                Files.setLastModifiedTime(file, entry.getLastModifiedTime());
            }
        }
    }

    private Map<Path, Integer> contents() throws IOException {
        Map<Path, Integer> contents = new TreeMap<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.toList()) {
                contents.put(file, Files.isDirectory(file) ? 0 : Arrays.hashCode(Files.readAllBytes(file)));
            }
        }
        return contents;
    }
}
