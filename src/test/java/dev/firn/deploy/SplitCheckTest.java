package dev.firn.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.firn.project.Migration;
import dev.firn.project.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SplitCheckTest {
    static Stream<Arguments> misread() {
        String task = "CREATE TASK t SCHEDULE = '5 MINUTE' AS\nBEGIN\n%s\nEND";
        return Stream.of(
                arguments(
                        task.formatted(
                                "BEGIN DELETE FROM a; EXCEPTION WHEN OTHER THEN NULL; END;\nIF (1 = 1) THEN DELETE FROM b; END IF;"),
                        "cut",
                        "procedure"),
                arguments(task.formatted("WHILE (FALSE) DO DELETE FROM a; END WHILE;"), "cut", "procedure"),
                arguments(
                        task.formatted(
                                "UPDATE a SET b = CASE WHEN c THEN 1 ELSE 0 END;\nIF (TRUE) THEN DELETE FROM a; END IF;"),
                        "cut",
                        "procedure"),
                arguments(
                        "DECLARE\nn INT;\nBEGIN\nn := CASE WHEN n > 1 THEN 1 ELSE 0 END;\nRETURN n;\nEND",
                        "cut",
                        "wrap the block"),
                arguments("declare\nn int;\nbegin\nreturn n;\nend", "join", "wrap the block"),
                arguments("put file:///tmp/a.csv @s", "join", "single quotes"),
                arguments("list @s/*", "join", "single quotes"),
                arguments("drop alert if exists ops.late", "cannot find the end", "wrap the statement"),
                arguments("alter warehouse w resume if suspended", "cannot find the end", "wrap the statement"));
    }

    @ParameterizedTest
    @MethodSource("misread")
    void namesTheStatementThatFlywayWouldMisread(String statement, String what, String remedy) {
        assertThat(SplitCheck.of("select 1;\n-- why\n" + statement + ";\nselect 2;\n"))
                .hasValueSatisfying(problem -> {
                    assertThat(problem.position().line()).isEqualTo(3);
                    assertThat(problem.what()).contains(what);
                    assertThat(problem.remedy()).contains(remedy);
                });
    }

    @ParameterizedTest
    @MethodSource("misread")
    void wrappingCuresEachOfThem(String statement) {
        assertThat(SplitCheck.of("execute immediate $$\n" + statement + "\n$$;\nselect 2;"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-- only a comment",
                "select 1;;\nselect 2",
                "\uFEFFcreate schema a;\r\ncreate schema b comment = 'two\r\nlines';\r\n",
                "select 'a;b', \"c;d\" /* ; */ from t; // ;\nselect 'it\\'s'; -- last",
                "create procedure p() returns int language sql as $$ begin return 1; end; $$\n;\nselect 1;",
                "CREATE TASK t AS\nBEGIN\nBEGIN TRANSACTION;\nDELETE FROM a;\nCOMMIT;\nEND;\nALTER TASK t RESUME;",
                "begin;\ninsert into t select case when a then 1 end from u;\ncommit;",
                "put 'file:///tmp/a.csv' @s;\ncopy into t from @s/path;"
            })
    void staysQuietWhereBothAgree(String script) {
        assertThat(SplitCheck.of(script)).isEmpty();
    }

    @Test
    void unclosedStringIsNamed() {
        assertThat(SplitCheck.of("select 1;\nselect 'a;"))
                .hasValueSatisfying(problem -> assertThat(problem.what()).contains("never closed"));
    }

    @Test
    void shippedMigrationsSplitAlike() {
        List<Migration> shipped = Project.at(Path.of("")).environment("prod").migrations();

        assertThat(shipped)
                .isNotEmpty()
                .allSatisfy(
                        migration -> assertThat(SplitCheck.of(migration.sql())).isEmpty());
    }
}
