package dev.firn.local.engine;

import static dev.firn.local.engine.Engines.connect;
import static dev.firn.local.engine.Engines.rows;
import static dev.firn.local.engine.Engines.run;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.local.api.Engine;
import dev.firn.local.api.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class HistoryPurgeTest {
    private static final String PURGE = "select system$purge_history()";

    @TempDir
    Path folder;

    @Test
    void nothingOfADeletedValueStaysInTheFolderAndWhatStandsGoesOn() throws IOException {
        try (Engine engine = LocalEngine.open(folder);
                Session session = connect(engine)) {
            run(session, """
                    create warehouse w;
                    create table t (id int autoincrement, name varchar, note varchar);
                    insert into t (name) select 'ZED' from table(generator(rowcount => 110000));
                    insert into t (name, note) values ('Zelda', 'Zelda');
                    create dynamic table d target_lag = '1 hour' warehouse = w as
                        select left(name, 1) as initial, count(*) as n from t group by left(name, 1);
                    create stream arrivals on table t append_only = true;
                    create table copied as select name from t where name <> 'ZED';
                    create task fails warehouse = w as select name::int from copied;
                    execute task fails;
                    call system$wait(1);
                    drop table copied;
                    alter table t drop column note;
                    update t set name = 'Zoe' where name <> 'ZED';
                    alter dynamic table d refresh;
                    insert into t (name) values ('Waiting')
                    """);
            String failure = "select error_message from table(information_schema.task_history())";
            assertThat(rows(session, failure)).singleElement().asString().contains("Zelda");
            assertThat(isInFolder("Zelda")).isTrue();

            assertThat(rows(session, PURGE)).containsExactly("");
            assertThat(isInFolder("Zelda")).isFalse();
            assertThat(rows(session, failure)).containsExactly("Numeric value (purged)");
            assertThatThrownBy(() -> session.run("undrop table copied")).hasMessageContaining("purged");
            assertThatThrownBy(() -> session.run("select * from t at (offset => -1)"))
                    .hasMessageContaining("Time travel data is not available");
            run(session, "insert into t (name) values ('Later'); alter dynamic table d refresh");
        }
        try (Engine engine = LocalEngine.open(folder);
                Session session = connect(engine)) {
            assertThat(rows(session, "select id, name from arrivals order by id"))
                    .containsExactly("110002 Waiting", "110003 Later");
            assertThat(rows(session, "select * from d order by 1")).containsExactly("L 1", "W 1", "Z 110001");
        }
    }

    @Test
    void unreadChangesStayUntilTheyAreRead() throws IOException {
        try (Engine engine = LocalEngine.open(folder);
                Session session = connect(engine);
                Session other = connect(engine)) {
            run(session, """
                    create table t (name varchar);
                    insert into t values ('Zelda');
                    create stream changes_of_t on table t;
                    update t set name = 'Between';
                    update t set name = 'Nobody';
                    alter session set lock_timeout = 0
                    """);
            other.run("begin");
            assertThatThrownBy(() -> session.run(PURGE)).hasMessageContaining("has locked");
            assertThatThrownBy(() -> other.run(PURGE)).hasMessageContaining("inside a transaction");
            other.run("commit");

            assertThat(rows(session, PURGE)).containsExactly("DB.PUBLIC.CHANGES_OF_T");
            assertThat(isInFolder("Between")).isFalse();
            assertThat(rows(other, "select name, metadata$action from changes_of_t order by 1"))
                    .containsExactly("Nobody INSERT", "Zelda DELETE");
            run(session, "create table n as select count(*) as n from changes_of_t");
            assertThat(rows(session, PURGE)).containsExactly("");
            assertThat(isInFolder("Zelda")).isFalse();
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void theFolderIsItsOwnersAloneWhetherNewOrOpenedAgain() throws IOException {
        Path state = folder.resolve("state");
        for (int opening = 0; opening < 2; opening++) {
            LocalEngine.open(state).close();
            assertThat(Files.getPosixFilePermissions(state)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
            Files.setPosixFilePermissions(state, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
    }

    private boolean isInFolder(String value) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file, ISO_8859_1).contains(value)) {
                    return true;
                }
            }
            return false;
        }
    }
}
