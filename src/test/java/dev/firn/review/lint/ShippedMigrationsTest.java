package dev.firn.review.lint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.project.Project;
import dev.firn.review.ScratchRepository;
import dev.firn.review.model.Change;
import dev.firn.review.model.Checkout;
import dev.firn.schema.SourceFile;
import dev.firn.sql.ObjectKind;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules against the real pipeline: quiet on it as it is, and not quiet once a safeguard is taken out. */
class ShippedMigrationsTest {
    private static final Project PROJECT = Project.at(Path.of(""));
    private static final Checkout SHIPPED = Checkout.read(PROJECT.environment("local"));

    @Test
    void areCleanInEveryEnvironment() {
        for (String name : PROJECT.environmentNames()) {
            LintReport report =
                    Linter.lint(SHIPPED.other(PROJECT, PROJECT.environment(name).migrations()));

            assertThat(report.findings()).as(report.text()).isEmpty();
            assertThat(report.accepted())
                    .hasSize(3)
                    .allMatch(accepted -> accepted.toString().contains("R__450_order_days.sql"));
        }
    }

    @Test
    void areCleanWithTheBucketSwitchedOn(@TempDir Path folder) {
        ScratchRepository repository = ScratchRepository.ofShipped(folder)
                .edit(
                        "env/common.toml",
                        "\"filesystem:migrations/repeatable\"",
                        "\"filesystem:migrations/repeatable\", \"filesystem:migrations/s3\"");
        Environment environment = repository
                .environment()
                .withPlaceholder("s3_url", "s3://bucket/in/")
                .withPlaceholder("s3_integration", "LAKE");

        Checkout checkout = SHIPPED.other(environment.project(), environment.migrations());

        assertThat(checkout.objects().all(ObjectKind.PIPE)).isNotEmpty();
        assertThat(Linter.lint(checkout).findings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            merge_order_files    | (?s)qualify row_number.*?= 1                   | merge-without-dedup     | silver.order_versions
            merge_order_files    | (?s)and ops.is_newer\\(.*?\\)                  | merge-without-guard     | silver.order_versions
            merge_customer_files | (?s)qualify row_number.*?= 1                   | merge-without-dedup     | silver.customers
            merge_customer_files | (?s)and ops.is_newer\\(.*?\\)                  | merge-without-guard     | silver.customers
            merge_order_files    | (?s)inner join silver.order_versions.*?s.updated_at | merge-without-guard     | into silver.orders
            R__320_merge_orders  | system.stream_has_data..bronze.orders_stream..\\s+or | stream-unwatched     | bronze.orders_stream
            custom_incremental   | (?s)qualify row_number.*?= 1                   | merge-without-dedup     | gold.orders_enriched
            """)
    void takingOutASafeguardIsFound(String file, String safeguard, String rule, String object) {
        List<Migration> edited = SHIPPED.files().stream()
                .map(SourceFile::migration)
                .map(migration -> migration.fileName().contains(file) ? without(safeguard, migration) : migration)
                .toList();

        LintReport report = Linter.lint(Change.between(SHIPPED, SHIPPED.other(PROJECT, edited), List.of()));

        assertThat(report.unread()).as(report.text()).isEmpty();
        assertThat(report.findings())
                .as(report.text())
                .anyMatch(
                        finding -> finding.rule().equals(rule) && finding.what().contains(object));
    }

    private static Migration without(String safeguard, Migration migration) {
        String sql = migration.sql().replaceFirst(safeguard, "");
        assertThat(sql).isNotEqualTo(migration.sql());
        return new Migration(migration.path(), migration.version(), migration.description(), sql, sql);
    }
}
