package dev.firn.cli;

import static dev.firn.cli.Outcome.firn;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlCommandTest {
    @TempDir
    static Path project;

    @BeforeAll
    static void createProject() throws IOException {
        EmptyProject.writeTo(project);
    }

    @Test
    void jsonHoldsTheLastStatementsRowsWithExactDecimalsAndIsoTimes() {
        Outcome outcome = firn(project, "sql", "--format", "json", """
                select 1;
                select 12345678901234567890.10::number(30, 2) as "n", null as missing, '2026-03-01'::date as day,
                    '2026-03-29 02:30:00.000001'::timestamp_ntz as local_time, true as flag""");
        assertThat(outcome.out()).isEqualTo("""
                [
                  {"n": 12345678901234567890.10, "MISSING": null, "DAY": "2026-03-01", \
                "LOCAL_TIME": "2026-03-29T02:30:00.000001", "FLAG": true}
                ]
                """);
        assertThat(outcome.exit()).isZero();
    }

    @Test
    void stopsAtTheFirstErrorAndSaysWhere() throws IOException {
        Path script = Files.writeString(project.resolve("steps.sql"), """
                \uFEFFcreate table steps (n int);
                insert into steps values (1);

                insert into nowhere values (2);
                insert into steps values (3);
                """);
        Outcome outcome = firn(project, "sql", "-f", script.toString());
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err())
                .contains("steps.sql:4: 002003 (42S02): ", "does not exist", "statement 3 of 4")
                .doesNotContain("\tat ");
        assertThat(firn(project, "sql", "select n from steps", "--format", "csv")
                        .out())
                .isEqualTo("N\n1\n");
    }

    @Test
    void aSnowflakeOnlyStatementIsSkippedWithAWarning() {
        Outcome outcome =
                firn(project, "sql", "-- firn:snowflake-only needs e-mail\ncreate alert a as select 1; select 7 as n");
        assertThat(outcome.exit()).isZero();
        assertThat(outcome.err()).contains("warning: line 2: Skipped locally", "needs e-mail");
        assertThat(outcome.out()).contains("7");
    }

    @Test
    void putWorksBehindACommentAndGetBringsTheFileBack() throws IOException {
        Path file = Files.writeString(project.resolve("a.csv"), "1\n");
        Outcome outcome = firn(project, "sql", "create stage s;\n-- upload\nput 'file://" + file + "' @s;\nlist @s");
        assertThat(outcome.out()).contains("UPLOADED", "s/a.csv.gz");

        Path back = project.resolve("back");
        assertThat(firn(project, "sql", "get @s 'file://" + back + "/'").out()).contains("DOWNLOADED");
        assertThat(back.resolve("a.csv.gz")).isNotEmptyFile();
    }

    @Test
    void anUnclosedStringRunsNothing() {
        Outcome outcome = firn(project, "sql", "create table never (n int);\nselect 'a");
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).contains("line 2", "Nothing was run");
        assertThat(firn(project, "sql", "select * from never").err()).contains("does not exist");
    }

    @Test
    void badUsageExitsWithTwo() throws IOException {
        Path latin = Files.write(project.resolve("latin.sql"), new byte[] {'\'', (byte) 0xE9, '\''});
        assertBadUsage("give either the SQL", "sql");
        assertBadUsage("holds no statement", "sql", " ; ");
        assertBadUsage("Unknown option: '--frmat'", "sql", "--frmat");
        assertBadUsage("absent.sql does not exist", "sql", "-f", "absent.sql");
        assertBadUsage("not UTF-8", "sql", "-f", latin.toString());
        assertBadUsage("unknown environment 'qa'", "--env", "qa", "sql", "select 1");
        assertBadUsage("unknown environment 'run'", "sql", "select 1", "--env=run");
    }

    @Test
    void verboseAddsTheStackTrace() {
        assertThat(firn(project, "sql", "select nothing", "--verbose").err()).contains("\tat ");
    }

    private static void assertBadUsage(String message, String... arguments) {
        Outcome outcome = firn(project, arguments);
        assertThat(outcome.err()).contains(message);
        assertThat(outcome.exit()).isEqualTo(2);
    }
}
