package dev.firn.review.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.deploy.Deployed;
import dev.firn.project.Environment;
import dev.firn.review.ScratchRepository;
import dev.firn.review.base.Base;
import dev.firn.review.base.BaseCache;
import dev.firn.review.base.Throwaway;
import dev.firn.review.report.PlainText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Changes to a project with one small feed, whose rules reject a part that costs nothing. Its base is built once. */
class FeedRehearsalTest {
    private static final String RULES = "migrations/repeatable/3_rules/R__210_parsed_parts.sql";

    private static Throwaway shared;
    private static Path original;
    private static Baseline baseline;

    private ScratchRepository repository;

    @BeforeAll
    static void buildBase() {
        shared = new Throwaway();
        original = shared.folder("project");
        ScratchRepository project = ScratchRepository.ofEmpty(original).write("first.csv", "id,fee\n1,2.50\n");
        project.ok(
                "new",
                "feed",
                "parts",
                "--from",
                original.resolve("first.csv").toString(),
                "--key",
                "id",
                "--kind",
                "fee=money");
        Environment environment = project.edit(
                        RULES,
                        "select *",
                        "select * exclude reject_reason, coalesce(reject_reason, iff(fee <= 0, 'free', null)) as reject_reason")
                .write("samples/parts/parts-1.csv", "id,fee\n506,\n507,1.00\n508,0.00\n")
                .write("samples/parts/parts-2.csv", "id,fee\n509,3.00\n510,4.00\n")
                .commit()
                .environment();
        baseline = new Baseline(
                Base.atRef(environment, "main", shared),
                "local",
                Deliveries.ofSamples(environment.project()),
                false,
                BaseCache.of(System.getenv()),
                shared);
    }

    @AfterAll
    static void deleteBase() {
        shared.close();
    }

    @BeforeEach
    void createRepository(@TempDir Path folder) {
        Deployed.copy(original, folder);
        repository = new ScratchRepository(folder);
    }

    @Test
    void aChangeOfSamplesAloneIsRehearsed() {
        assertThat(repository
                        .write("samples/parts/parts-new.csv", "name\nbolt\n")
                        .firn("check")
                        .out())
                .startsWith("Check: failed (load)")
                .contains("parts-new.csv");
    }

    @Test
    void aCommentChangesNoDataAndTheCommandLeavesTheProjectAlone(@TempDir Path data) throws IOException {
        repository.edit(RULES, "-- The data rules", "-- Reworded.\n-- The data rules");
        for (int day = 1; day <= 3; day++) {
            Files.writeString(data.resolve("parts" + day + ".csv"), "id,fee\n%d,5\nbad,\n".formatted(day));
        }

        JsonNode report = JsonMapper.shared()
                .readTree(repository.ok(
                        "rehearse", "--base", "main", "--data", data.toString(), "--no-strict", "--format", "json"));

        assertThat(report.get("verdict").asString()).isEqualTo("passed, no data change");
        assertThat(report.get("tables")
                        .valueStream()
                        .filter(table -> table.get("table").asString().equals("silver.parts")))
                .singleElement()
                .satisfies(table ->
                        assertThat(table.at("/totals/fee/after").asInt()).isEqualTo(15));
        assertThat(repository.git("status", "--porcelain", "--ignored")).isEqualTo(" M " + RULES + "\n");
    }

    @Test
    void aRelaxedRuleIsReprocessedAndTheReportSaysThatTheDeployWillNeedIt() {
        repository.edit(RULES, "fee <= 0", "fee < 0");

        RehearsalReport report = rehearse();

        assertThat(report.faults()).isEmpty();
        assertThat(PlainText.render(report.document()))
                .contains("The real deploy will need firn reprocess too.", "silver.parts, id 508: added");
    }

    @Test
    void aBrokenMergeIsNotPassedOffAsAChangedRule() {
        repository.edit(
                "migrations/repeatable/2_stream/R__320_merge_feeds.sql",
                "call ops.merge_part_files('arrival', :first_at, :last_at);",
                "null;");

        RehearsalReport report = rehearse();

        assertThat(report.faults())
                .isNotEmpty()
                .allSatisfy(fault -> assertThat(fault.message()).contains("reprocessing is no cure"));
        assertThat(report.reprocessed()).isEmpty();
    }

    @Test
    void aTypoInATaskBodyFailsWithTheNameOfItsFile() {
        String merge = "migrations/repeatable/4_merge/R__310_merge_part_files.sql";
        repository.edit(merge, "fee = newest.fee", "fee = newest.fea");

        assertThat(rehearse().faults()).singleElement().satisfies(fault -> {
            assertThat(fault.stage()).isEqualTo("run");
            assertThat(fault.message()).contains("ops.merge_feeds failed", "FEA", "Look in " + merge);
        });
    }

    @Test
    void aMigrationThatFailsOnlyOnExistingRowsFails() {
        repository.write(
                "migrations/versioned/V100__require.sql", "alter table silver.parts alter column fee set not null;");

        assertThat(PlainText.render(rehearse().document()))
                .startsWith("Rehearsal: failed (deploy)")
                .contains("V100__require.sql")
                .doesNotContain("firn repair");
    }

    @Test
    void aReplacedStreamFailsLintAndOnceAllowedStillFailsForItsLostRows() {
        String file = "migrations/versioned/V100__replace.sql";
        repository.write(
                file, "create or replace stream bronze.parts_stream on table bronze.parts append_only = true;");
        Outcome lint = repository.firn("lint", "--base", "main");
        assertThat(lint.exit()).isEqualTo(1);
        assertThat(lint.out()).contains("[stream-replaced]");
        assertThat(repository
                        .edit(file, "create", "-- firn:allow stream-replaced It is idle.\ncreate")
                        .firn("lint", "--base", "main")
                        .exit())
                .isZero();

        RehearsalReport report = rehearse();

        assertThat(report.faults()).singleElement().satisfies(fault -> {
            assertThat(fault.stage()).isEqualTo("lost rows");
            assertThat(fault.message()).contains("2 of the 2 rows that waited in bronze.parts_stream", file + ":2");
        });
    }

    private RehearsalReport rehearse() {
        return RehearsalTest.rehearse(repository, baseline);
    }
}
