package dev.firn.failure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.review.ScratchRepository;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            to 'https://ann:p@ss/w:rd@host.example/in' now     | to 'https://ann:***@host.example/in' now
            redis://:word@host.example:6379                    | redis://:***@host.example:6379
            https://0123456789abcdef0123@host.example/x        | https://***@host.example/x
            azure://host.example/in?sv=2&sig=a%2Fb&sp=r        | azure://host.example/in?sv=2&sig=***&sp=r
            jdbc:sqlserver://host.example;user=a;Password=b    | jdbc:sqlserver://host.example;user=a;Password=***
            https://host.example:8080/@ann?page=2              | https://host.example:8080/@ann?page=2
            select key=1, 'a:b@c' from @stage                  | select key=1, 'a:b@c' from @stage
            """)
    void onlyTheSecretOfAUrlIsHidden(String text, String shown) {
        assertThat(Secrets.hide(text)).isEqualTo(shown);
    }

    @Test
    void aPlaceholderIsHiddenWhereverItIsPasted() {
        Secrets.learn(Map.of(
                "api_token", "tk-0a1b2c", "source", "Server=db;Pwd=two words", "old", "jdbc:oracle:thin:ann/tiger@db"));

        assertThat(Secrets.hide("'Bearer tk-0a1b2c', 'Server=db;Pwd=two words', jdbc:oracle:thin:ann/tiger@db"))
                .isEqualTo("'Bearer ***', 'Server=db;Pwd=***', jdbc:oracle:thin:ann/***@db");
    }

    @Test
    void noReportShowsThePasswordOfAPlaceholderBeforeOrAfterItChanges(@TempDir Path folder) {
        ScratchRepository project = ScratchRepository.ofShop(folder)
                .edit(
                        "env/local.toml",
                        "[flyway.placeholders]",
                        "[flyway.placeholders]\nfeed = 'https://ann:sesame1@host.example/'")
                .write("migrations/repeatable/R__900_links.sql", """
                        create or replace view ops.links comment = '${feed}' as select '${feed}' as link;
                        create or replace view ops.check_links as select link from ops.links;""")
                .write("src/test/sql/links.sqltest", "query\nselect link from ops.links\n----\nlink\nnone\n")
                .commit();
        project.ok("migrate");
        project.ok("sql", "create or replace view ops.links as select 'https://ann:sesame0@host.example/' as link");
        requireHidden(project, "drift", "drift --sql", "drift --format json", "verify");

        project.edit("env/local.toml", "sesame1@host", "sesame2@other");
        for (String format : List.of("text", "markdown", "json", "html")) {
            requireHidden(project, "plan --base main --format " + format);
        }
        requireHidden(project, "plan", "rehearse --base main --format html", "test --format junit");

        project.write("migrations/versioned/V900__broken.sql", "select '${feed}'::number;");
        requireHidden(project, "migrate --verbose");
    }

    private static void requireHidden(ScratchRepository project, String... commands) {
        for (String command : commands) {
            Outcome outcome = project.firn(command.split(" ", -1));
            assertThat(outcome.out() + outcome.err())
                    .as(command)
                    .contains("ann:")
                    .doesNotContain("sesame");
        }
    }
}
