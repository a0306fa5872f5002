package dev.firn.local.engine;

import static dev.firn.local.engine.Engines.connect;
import static dev.firn.local.engine.Engines.rows;
import static dev.firn.local.engine.Engines.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.local.api.Engine;
import dev.firn.local.api.EngineException;
import dev.firn.local.api.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateFormatTest {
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
            assertThat(rows(session, "show grants to role reader"))
                    .containsExactly("SELECT TABLE DB.PUBLIC.POINTS READER");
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
    void aFolderFromANewerVersionIsRefusedUntouched() throws IOException {
        unpack("1.zip");
        Files.writeString(folder.resolve("format"), "2\n");
        Map<Path, Integer> before = contents();

        assertThatThrownBy(() -> LocalEngine.open(folder))
                .isInstanceOf(EngineException.class)
                .hasMessageContainingAll("format 2", "Upgrade Firn");
        assertThat(contents()).isEqualTo(before);
    }

    private void unpack(String archive) throws IOException {
        try (ZipInputStream zip =
                new ZipInputStream(Files.newInputStream(Path.of("src/test/resources/formats", archive)))) {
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
