package dev.firn.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnvironmentTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeProject() throws IOException {
        write("env/common.toml", """
                [flyway]
                locations = ["filesystem:sql"]
                [flyway.placeholders]
                warehouse_size = "XSMALL"
                schedule = "5 MINUTES"
                """);
        write("env/qa.toml", """
                [environments.qa]
                url = "jdbc:snowflake://${env.HOST}"
                [flyway.placeholders]
                warehouse_size = "LARGE"
                """);
        Files.createDirectory(folder.resolve("sql"));
    }

    @Test
    void ownFileIsLaidOverTheCommonOneWithoutNeedingVariables() {
        assertThat(qa().placeholders()).isEqualTo(Map.of("warehouse_size", "LARGE", "schedule", "5 MINUTES"));
    }

    @Test
    void unknownEnvironmentIsNamedWithTheChoices() {
        refused(() -> Project.at(folder).environment("../qa"), "unknown environment '../qa'", "one of: qa.");
        refused(() -> Project.at(folder.resolve("sql")).environment("qa"), "not a Firn project");
    }

    @Test
    void aByteOrderMarkIsPassedOver() throws IOException {
        write("env/qa.toml", "\ufeff" + Files.readString(folder.resolve("env/qa.toml")));

        assertThat(qa().placeholder("warehouse_size")).contains("LARGE");
    }

    @Test
    void aMigrationInAnotherEncodingGetsASentence() throws IOException {
        Files.write(folder.resolve("sql/V1__first.sql"), new byte[] {'-', '-', (byte) 0xe9, '\n'});

        assertThatThrownBy(() -> qa().migrations())
                .hasMessageContainingAll("V1__first.sql is not UTF-8 text", "Save it as UTF-8")
                .hasMessageNotContaining("Exception");
    }

    @Test
    void unsetVariableIsNamed() {
        refused(() -> qa().url(), "env/qa.toml", "HOST");
        assertThat(Project.at(folder)
                        .withVariables(Map.of("HOST", "a$1"))
                        .environment("qa")
                        .url())
                .isEqualTo("jdbc:snowflake://a$1");
    }

    @Test
    void brokenFilesAreNamed() throws IOException {
        write("env/qa.toml", "[environments.qa]\nurl = \n");
        refused(this::qa, "env/qa.toml", "line 2");
        write("env/qa.toml", "[environments.dev]\nurl = 'x'\n");
        refused(this::qa, "[environments.qa]");
        write("env/qa.toml", "[environments.qa]\nurl = 'x'\n[environments.qa.flyway.placeholders]\na = 'b'");
        refused(this::qa, "Move its settings to [flyway]");
    }

    @Test
    void localStateFollowsTheWorkingFolderAndIgnoresAnotherUrl() {
        Project shipped = Project.at(Path.of("")).workingIn(folder).withVariables(Map.of("FLYWAY_URL", "elsewhere"));

        assertThat(shipped.environment("local").url()).isEqualTo("jdbc:snowflake:local:" + folder.resolve(".firn"));
        assertThat(shipped.environment("dev").url()).isEqualTo("elsewhere");
    }

    @Test
    void migrationsComeInFlywaysOrderWithPlaceholdersReplaced() throws IOException {
        for (String name : new String[] {"R__2_b", "R__10_a", "V10__c", "nested/V2__d", "V2_1__e", "afterMigrate"}) {
            write("sql/" + name + ".sql", "\uFEFFselect '${WAREHOUSE_SIZE}';\r\n");
        }

        assertThat(qa().migrations())
                .allSatisfy(migration -> assertThat(migration.sql()).isEqualTo("select 'LARGE';\r\n"))
                .extracting(Migration::fileName)
                .containsExactly("V2__d.sql", "V2_1__e.sql", "V10__c.sql", "R__10_a.sql", "R__2_b.sql");
    }

    @Test
    void misnamedMigrationIsAnError() throws IOException {
        write("sql/V1_one_underscore.sql", "select 1;");

        refused(() -> qa().migrations(), "V1_one_underscore.sql", "two underscores");
    }

    @Test
    void textThatOnlyLooksLikeAPlaceholderCanBeKept() throws IOException {
        String script = "create function f(n float) returns string language javascript as $$ return `${N}`; $$;";
        write("sql/R__tag.sql", script);
        refused(() -> qa().migrations(), "${N}", "placeholderReplacement=false", "R__tag.sql.conf");

        write("sql/R__tag.sql.conf", "placeholderReplacement=false");
        assertThat(qa().migrations()).extracting(Migration::sql).containsExactly(script);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            warehouse      | w; drop database d
            warehouse      | w comment = x
            warehouse_size | HUGE
            schedule       | 5 MINUTES' --
            schedule       | USING CRON */ * * * * UTC
            target_lag     | 1 minute'
            retention_days | 91
            s3_url         | s3://bucket/'
            roots          | paused
            ROOTS          | paused
            own            | it's
            own            | a\\
            own            | $$
            own            | a -- b
            own            | a */ b
            own            | a) or (b
            """)
    void valueThatCouldLeaveItsPlaceIsRefusedAndNotRepeated(String key, String value) {
        assertThatThrownBy(() -> qa().withPlaceholder(key, value))
                .isInstanceOf(ProjectException.class)
                .hasMessageContaining("placeholder " + key)
                .hasMessageNotContaining(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            schedule     | USING CRON */15 9-17 L * MON,FRI America/New_York
            schedule     | 30 seconds
            s3_url       | s3://my.bucket/a/b=1/
            task_schemas | ops, "Other Team"
            own          | https://example.org/a, Zürich
            """)
    void ordinaryValueIsAccepted(String key, String value) {
        assertThat(qa().withPlaceholder(key, value).placeholder(key)).contains(value);
    }

    @Test
    void lineBreakIsRefusedUnlessThePlaceholderIsTrusted() {
        refused(() -> qa().withPlaceholder("own", "a\nb"), "trusted_placeholders");
        assertThat(qa().withPlaceholder("trusted_placeholders", "own")
                        .withPlaceholder("own", "a\nb")
                        .placeholder("own"))
                .contains("a\nb");
    }

    private Environment qa() {
        return Project.at(folder).withVariables(Map.of()).environment("qa");
    }

    private static void refused(ThrowingCallable action, String... fragments) {
        assertThatThrownBy(action).isInstanceOf(ProjectException.class).hasMessageContainingAll(fragments);
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }
}
