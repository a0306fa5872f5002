package dev.firn.local.stage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.local.api.Engine;
import dev.firn.local.api.Session;
import dev.firn.local.engine.LocalEngine;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs files put straight into a bucket's folder: pipes, and bytes that no text file can hold. */
class BucketTest {
    private static final String PIPE = "create pipe p auto_ingest = true as copy into t from @s";
    private static final int DAY = 86_400;

    private Path state;
    private Engine engine;
    private Session session;
    private int drops;

    @BeforeEach
    void open(@TempDir Path folder) {
        state = folder.resolve("a [b] c=d");
        engine = LocalEngine.open(state);
        session = engine.connect(new Engine.Login("tester", null, "shop", "public", "wh", true, null, Map.of()));
        session.run("create table t (id int, text varchar)");
        session.run("create stage s url = 's3://shop/in/' credentials = (aws_key_id = 'k' aws_secret_key = 'hush')");
    }

    @AfterEach
    void close() {
        session.close();
        engine.close();
    }

    @Test
    void aPipeTakesOnlyFilesThatArriveAfterItUntilItIsRefreshed() throws IOException {
        drop("old.csv", "1,a\n");
        session.run(PIPE);
        drop("new.csv", "2,b\n");
        engine.tick();
        assertThat(rows("select id from t")).containsExactly("2");

        assertThat(rows("alter pipe p refresh")).containsExactly("old.csv|SENT");
        assertThat(rows("select id from t order by id")).containsExactly("1", "2");
    }

    @Test
    void aBadFileHoldsUpNoOtherAndItsNameIsIgnoredForFourteenDays() throws IOException {
        session.run(PIPE);
        drop("a.csv", "x,bad\n");
        drop("b.csv", "2,b\n");
        engine.tick();
        assertThat(rows("""
                select file_name, status, pipe_name from table(information_schema.copy_history(
                    table_name => 't', start_time => dateadd(day, -1, current_timestamp()))) order by 1""")).containsExactly("in/a.csv|Load failed|P", "in/b.csv|Loaded|P");

        drop("a.csv", "1,mended\n");
        session.run("call system$advance_clock(" + 15 * DAY + ")");
        engine.tick();
        assertThat(rows("select id from t")).containsExactly("2");

        drop("a.csv", "1,again\n");
        engine.tick();
        assertThat(rows("select text from t order by id")).containsExactly("again", "b");
    }

    @Test
    void aPausedPipeKeepsItsFilesPendingAndAChangedStageStopsIt() throws IOException {
        session.run(PIPE);
        session.run("alter pipe p set pipe_execution_paused = true");
        drop("a.csv", "1,a\n");
        engine.tick();
        assertThat(status()).isEqualTo("{\"executionState\":\"PAUSED\",\"pendingFileCount\":1}");

        session.run("alter pipe p set pipe_execution_paused = false");
        engine.tick();
        assertThat(status()).contains("RUNNING", "\"pendingFileCount\":0", "in/a.csv");

        session.run("alter stage s set url = 's3://shop/elsewhere/'");
        assertThat(status()).contains("STOPPED_STAGE_ALTERED");
        session.run("drop stage s");
        assertThat(status()).contains("STOPPED_STAGE_DROPPED");
        assertThat(state.resolve("buckets/shop/in/a.csv")).exists();
    }

    @Test
    void aPipeAndACopyRememberSeparately() throws IOException {
        session.run(PIPE);
        drop("a.csv", "1,a\n");
        engine.tick();
        session.run("copy into t from @s");
        assertThat(rows("select id from t")).containsExactly("1", "1");
    }

    @Test
    void refusesWhatSnowflakeRefusesOfPipesAndExternalStages() {
        assertThatThrownBy(() -> session.run(PIPE + " force = true")).hasMessageContaining("FORCE");
        assertThatThrownBy(() -> session.run(PIPE + " on_error = abort_statement"))
                .hasMessageContaining("ABORT");
        assertThatThrownBy(() -> session.run("put file:///a.csv @s")).hasMessageContaining("external stage");
        assertThatThrownBy(() -> session.run("create or alter stage s")).hasMessageContaining("external to internal");
        assertThatThrownBy(() -> session.run("create stage u url = 's3://shop/../../'"))
                .hasMessageContaining("stage path");
    }

    @Test
    void readsMixedLineEndsAByteOrderMarkAndDeclaredEncodings() throws IOException {
        drop("mixed.csv", "\uFEFF1,a\r\n2,b\n3,c");
        drop("windows.csv", "4,café €\n".getBytes(Charset.forName("windows-1252")));
        session.run("copy into t from @s/mixed");
        assertThatThrownBy(() -> session.run("copy into t from @s/windows"))
                .hasMessageContainingAll("Invalid UTF8", "line 1, character 6");
        session.run("copy into t from @s/windows file_format = (encoding = 'WINDOWS1252')");
        assertThat(rows("select text from t order by id")).containsExactly("a", "b", "c", "café €");
        session.run("copy into t from @s/windows force = true file_format = (replace_invalid_characters = true)");
        assertThat(rows("select text from t")).contains("caf\uFFFD \uFFFD");
    }

    @Test
    void aCutOffGzipFileLoadsNothingEvenWithContinue() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            for (int id = 0; id < 50_000; id++) {
                gzip.write((id + ",text\n").getBytes(UTF_8));
            }
        }
        drop("cut.csv.gz", Arrays.copyOf(packed.toByteArray(), packed.size() - 100));
        drop("whole.csv", packed.toByteArray());
        assertThat(rows("copy into t from @s on_error = continue"))
                .satisfiesExactly(
                        cut -> assertThat(cut).contains("LOAD_FAILED", "decompression"),
                        whole -> assertThat(whole).contains("LOADED|50000|50000"));
        assertThat(rows("select count(*) from t")).containsExactly("50000");
    }

    @Test
    void aCopySurvivesALaterFailureInItsTransactionAndLeavesNoScratchFile() throws IOException {
        drop("a.csv", "1," + "x".repeat(3 << 20) + "\n");
        session.run("begin");
        session.run("copy into t from @s");
        assertThatThrownBy(() -> session.run("insert into t select text, text from t"))
                .hasMessageContaining("Numeric");
        session.run("commit");
        assertThat(rows("select length(text) from t")).containsExactly(Integer.toString(3 << 20));
        assertThat(state.resolve("scratch")).isEmptyDirectory();
    }

    @Test
    void filesAreDatedByTheAccountsClockAndOldOnesNeedLoadUncertainFiles() throws IOException {
        drop("first.csv", "1,a\n");
        session.run("copy into t from @s");
        drop("old.csv", "2,b\n");
        Files.setLastModifiedTime(
                state.resolve("buckets/shop/in/old.csv"),
                FileTime.from(Instant.now().minusSeconds(5)));
        session.run("call system$advance_clock(" + 65 * DAY + ")");
        drop("new.csv", "3,c\n");
        session.run("copy into t from @s/new");
        session.run("copy into t from @s/old");
        assertThat(rows("select id from t order by id")).containsExactly("1", "3");
        session.run("copy into t from @s/old load_uncertain_files = true");
        assertThat(rows("select id from t order by id")).containsExactly("1", "2", "3");
    }

    @Test
    void anUnloadIsWrittenAsSnowflakeWritesItAndSplitBySize() {
        session.run("""
                copy into @s/out.csv from (select 1.5::number(4, 2) as n, 'a"b' as "x,y", null as z, true as flag)
                file_format = (field_optionally_enclosed_by = '"' compression = none) single = true header = true""");
        assertThat(state.resolve("buckets/shop/in/out.csv"))
                .hasContent("\"N\",\"x,y\",\"Z\",\"FLAG\"\n1.50,\"a\"\"b\",\"\\N\",true\n");

        session.run(
                "insert into t values (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd'), (5, 'e'), (6, 'f'), (7, 'g'), (8, 'h')");
        String many = " from (select a.* from t a, t b, t c, t d, t e) max_file_size = 1000";
        assertThatThrownBy(() -> session.run("copy into @s/one" + many.replace("1000", "10") + " single = true"))
                .hasMessageContaining("Max file size");
        session.run("copy into @s/part" + many);
        assertThat(rows("list @s/part")).hasSizeGreaterThan(1);
        session.run("copy into t from @s/part");
        assertThat(rows("select count(*) from t")).containsExactly("32776");
    }

    private String status() {
        return rows("select system$pipe_status('p')").get(0);
    }

    private void drop(String name, String content) throws IOException {
        drop(name, content.getBytes(UTF_8));
    }

    /** Gives each version of a file a time of its own, however coarse the file system's clock. */
    private void drop(String name, byte[] content) throws IOException {
        Path file = Files.write(state.resolve("buckets/shop/in").resolve(name), content);
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().plusNanos(1000L * ++drops)));
    }

    private List<String> rows(String sql) {
        return session.run(sql).rows().stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining("|")))
                .toList();
    }
}
