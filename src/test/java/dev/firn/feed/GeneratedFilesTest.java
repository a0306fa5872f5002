package dev.firn.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.project.Project;
import dev.firn.review.ScratchRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code firn new} does to a project's files. Nothing here is deployed. */
class GeneratedFilesTest {
    private static final String FEEDS = DeclaredFeeds.FOLDER + "/";
    private static final String RULES = "migrations/repeatable/3_rules/R__210_parsed_customers.sql";
    private static final String MERGE = "migrations/repeatable/4_merge/R__310_merge_customer_files.sql";

    @TempDir
    Path folder;

    @TempDir
    Path elsewhere;

    @Test
    void theShippedCustomersFeedIsTheGeneratorsOwnOutput() throws IOException {
        ScratchRepository project = ScratchRepository.ofEmpty(folder);
        project.ok(
                "new",
                "feed",
                "customers",
                "--from",
                "samples/1-monday/customers-monday.csv",
                "--person",
                "customer_id");

        try (Stream<Path> files = Files.walk(folder.resolve("migrations/repeatable"))) {
            assertThat(files.filter(
                            file -> Files.isRegularFile(file) && file.toString().contains("customer")))
                    .hasSize(9)
                    .allSatisfy(file -> assertThat(file).hasSameTextualContentAs(folder.relativize(file)));
        }
        DeclaredFeeds.of(Project.at(Path.of("")))
                .written()
                .forEach((file, text) -> assertThat(file).hasContent(text));
    }

    @Test
    void twoBranchesThatEachAddAFeedAreSettledByNewSqlButForTheVersion() throws IOException {
        for (ScratchRepository project : List.of(
                ScratchRepository.ofEmpty(folder.resolve("empty")),
                ScratchRepository.ofShipped(folder.resolve("shipped")))) {
            String totals = project.ok("lint").replaceFirst("(?s).* warnings, ", "");
            for (String feed : List.of("parcels", "payments")) {
                project.git("checkout", "-b", feed, "main");
                project.ok("new", "feed", feed, "--from", sample("id,fee\n1,2.50\n"));
                project.commit();
            }
            project.git("merge", "--strategy-option=ours", "parcels");
            project.ok("new", "sql");

            assertThat(project.firn("lint").out())
                    .contains("[duplicate-version]")
                    .doesNotContain("written-file-differs");
            String twin = project.git("ls-files", "*create_parcels.sql").strip();
            project.git("mv", twin, twin.replaceFirst("V[0-9]+", "V900"));
            assertThat(project.ok("lint")).contains("0 errors, 0 warnings, " + totals);
        }
    }

    @Test
    void badInputWritesNothing() throws IOException {
        ScratchRepository project = ScratchRepository.ofShipped(folder);
        String good = sample("id,fee\n1,2.50\n1,3.50\n2,3.50\n");
        List<List<String>> refusals = List.of(
                List.of("already exists", "feed", "Orders", "--from", good),
                List.of("a migration already has", "feed", "order_lines", "--from", good, "--key", "id,fee"),
                List.of("cannot be the name", "feed", "../x", "--from", good),
                List.of("keeps for itself", "feed", "table", "--from", good),
                List.of("no rows", "feed", "parts", "--from", sample("id,fee\n")),
                List.of("empty", "feed", "parts", "--from", sample("")),
                List.of("no column 'code'", "feed", "parts", "--from", good, "--key", "code"),
                List.of("not unique", "feed", "parts", "--from", good, "--key", "id"),
                List.of("neither a time", "feed", "parts", "--from", good, "--version-column", "fee"),
                List.of("no feed", "column", "parts", "fee", "--kind", "money"),
                List.of("already has", "column", "orders", "sku", "--kind", "text"),
                List.of("already uses", "column", "orders", "line_count", "--kind", "whole"),
                List.of("no kind", "column", "orders", "fee", "--kind", "float"),
                List.of("cannot name", "migration", "!?"));
        for (List<String> refusal : refusals) {
            Outcome outcome = project.firn(
                    Stream.concat(Stream.of("new"), refusal.stream().skip(1)).toArray(String[]::new));

            assertThat(outcome.exit()).as(refusal.toString()).isEqualTo(2);
            assertThat(outcome.err()).contains(refusal.get(0));
        }
        assertThat(project.git("status", "--porcelain", "--ignored")).isEmpty();
    }

    @Test
    void aNewColumnKeepsEditsOrChangesNothing() {
        ScratchRepository project = ScratchRepository.ofShipped(folder)
                .edit(RULES, "ops.clean_text(region)", "upper(ops.clean_text(region))")
                .edit(RULES, "    end as reject", "        when region = 'MARS' then 'far_away'\n    end as reject")
                .edit(MERGE, "-- Merges", "-- Ours.\n-- Merges");

        project.ok("new", "column", "customers", "credit", "--kind", "money");

        assertThat(project.read(RULES)).contains("upper(ops.clean_text(region))", "'far_away'", "'invalid_credit'");
        assertThat(project.read(MERGE)).contains("-- Ours.", "credit = newest.credit");
        project.ok("lint", "--base", "main");

        project.edit(
                        "migrations/repeatable/3_rules/R__180_typed_orders.sql",
                        "end as detail_fault",
                        "END AS detail_fault")
                .commit();
        Outcome refused = project.firn("new", "column", "orders", "fee", "--kind", "money");

        assertThat(refused.exit()).isEqualTo(2);
        assertThat(refused.err())
                .contains("R__180_typed_orders.sql", "+ when fee_text is not null", "add column if not exists fee");
        assertThat(project.git("status", "--porcelain")).isEmpty();
    }

    @Test
    void lintNamesAFileThatNoLongerMatchesAndTheCommandWritesItAgain() {
        ScratchRepository project =
                ScratchRepository.ofShipped(folder).edit(MERGE, "        region = newest.region,\n", "");

        Outcome lint = project.firn("lint");

        assertThat(lint.exit()).isEqualTo(1);
        assertThat(lint.out()).contains(MERGE, "[written-file-differs]", "firn new sql");
        assertThat(project.ok("new", "sql")).contains(MERGE);
        assertThat(project.git("status", "--porcelain")).isEmpty();

        project.write(MERGE, project.read(MERGE).replaceFirst(".*\n", "").replace("'Merged'", "'Ours'"));
        project.ok("new", "sql");
        assertThat(project.read(MERGE)).contains("'Ours'");
        assertThat(DeclaredFeeds.of(Project.at(folder)).mismatches()).isEmpty();
    }

    @Test
    void aNewMigrationFollowsTheProjectsOwnNumberingAndItsTextStaysAComment() {
        ScratchRepository project = ScratchRepository.ofShop(folder);

        assertThat(project.ok("new", "migration", "Drop ${old}\nindex")).contains("migrations/V2__drop_old_index.sql");
        assertThat(project.read("migrations/V2__drop_old_index.sql")).isEqualTo("-- Drop $ {old} index\n");
        assertThat(project.write("migrations/V2.09__x.sql", "").ok("new", "migration", "next"))
                .contains("V2.10__next.sql");
        assertThat(project.firn("new", "sql").err()).contains("declares no feeds");
    }

    private String sample(String text) throws IOException {
        return Files.writeString(Files.createTempFile(elsewhere, "sample", ".csv"), text)
                .toString();
    }
}
