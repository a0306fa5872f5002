package dev.firn.review.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.project.Environment;
import dev.firn.review.ScratchRepository;
import dev.firn.review.base.Base;
import dev.firn.review.base.BaseCache;
import dev.firn.review.base.Throwaway;
import dev.firn.review.model.Checkout;
import dev.firn.review.report.PlainText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Changes to the real pipeline, each in a repository of its own. They all have one base, which is built once. */
class RehearsalTest {
    private static final String REPEATABLE = "migrations/repeatable/";
    private static final String MERGE = REPEATABLE + "4_merge/R__300_merge_order_files.sql";

    private static Throwaway shared;
    private static Baseline baseline;

    @TempDir
    Path folder;

    private ScratchRepository repository;

    /** With one more sample than the project has, for the new column. */
    @BeforeAll
    static void buildBase() {
        shared = new Throwaway();
        Environment environment = withCoupon(ScratchRepository.ofShipped(shared.folder("project")))
                .environment();
        baseline = new Baseline(
                Base.atRef(environment, "main", shared),
                "local",
                Deliveries.ofSamples(environment.project()),
                false,
                BaseCache.NONE,
                shared);
    }

    @AfterAll
    static void deleteBase() {
        shared.close();
    }

    @BeforeEach
    void createRepository() {
        repository = ScratchRepository.ofShipped(folder);
    }

    @Test
    void aColumnAddedThroughEveryLayerAndANewGoldFormulaAreAllThatTheDiffShows() {
        withCoupon(repository)
                .edit(
                        REPEATABLE + "5_gold/R__400_gold_daily_revenue.sql",
                        "status_class = 'PAID'",
                        "status_class in ('PAID', 'OPEN')");
        assertThat(repository.firn("plan", "--base", "main").out()).startsWith("Plan: ready to deploy\n");

        RehearsalReport report = rehearse();

        assertThat(report.faults()).isEmpty();
        assertThat(report.reprocessed()).isEmpty();
        List<TableDiff> changed = changed(report);
        assertThat(changed)
                .extracting(table -> table.table().display())
                .containsExactly("gold.daily_revenue", "silver.orders", "silver.rejected_orders");
        assertThat(changed.subList(1, 3))
                .allSatisfy(table -> assertThat(table.added() + table.removed() + table.changed())
                        .isZero())
                .flatExtracting(TableDiff::addedColumns)
                .containsExactly(new TableDiff.NewColumn("COUPON", 1), new TableDiff.NewColumn("COUPON", 0));
        assertThat(changed.get(0).changedColumns()).containsExactly("PAID_REVENUE");
        // The one order that is still pending: six at 18.25.
        assertThat(text(report)).containsPattern("gold.daily_revenue.paid_revenue +[0-9.]+ +[0-9.]+ +\\+109.50");
    }

    @Test
    void aReplacedStreamFailsLintAndOnceAllowedStillFailsForItsLostRows() {
        String file = "migrations/versioned/V100__replace.sql";
        repository.write(
                file, "create or replace stream bronze.orders_stream on table bronze.orders append_only = true;");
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
            assertThat(fault.message()).contains("5 of the 5 rows that waited in bronze.orders_stream", file + ":2");
        });
    }

    @Test
    void madeUpOrdersHaveAStatusOfEachClassAndSomeOfThePaidAreRefundedInPart() {
        try (Sandbox sandbox = new Sandbox(baseline.build.environment, baseline.build.copy())) {
            Checkout checkout = baseline.build.checkout;
            sandbox.deliver(
                    InputTable.of(sandbox.warehouse(), checkout, baseline.build.assumed),
                    input -> MadeUpRecords.later(input, ComparedLiterals.in(checkout))
                            .first()
                            .get(0));

            assertThat(sandbox.warehouse().texts("""
                            select distinct status_class from bronze.parsed_orders
                            where reject_reason is null and refunded_amount between 0.01 and amount - 0.01""")).contains("PAID", "OPEN", "CANCELLED");
        }
    }

    @Test
    void aTypoInATaskBodyFailsWithTheNameOfItsFile() {
        repository.edit(MERGE, "status = winners.status", "status = winners.stauts");

        RehearsalReport report = rehearse();

        assertThat(report.faults()).singleElement().satisfies(fault -> {
            assertThat(fault.stage()).isEqualTo("run");
            assertThat(fault.message()).contains("ops.merge_orders failed", "STAUTS", "Look in " + MERGE);
        });
    }

    @Test
    void aCommentChangesNoDataAndTheCommandLeavesTheProjectAlone(@TempDir Path data) throws IOException {
        repository.edit(MERGE, "-- Merges", "-- Reworded.\n-- Merges");
        for (int day = 1; day <= 3; day++) {
            Files.writeString(
                    data.resolve("day" + day + ".csv"),
                    "order_id,order_date,amount\n%d,2026-03-01,5\nbad,,\n".formatted(day));
        }

        Outcome outcome = repository.firn(
                "rehearse", "--base", "main", "--data", data.toString(), "--no-strict", "--format", "json");

        assertThat(outcome.exit()).as(outcome.out() + outcome.err()).isZero();
        JsonNode report = JsonMapper.shared().readTree(outcome.out());
        assertThat(report.get("verdict").asString()).isEqualTo("passed, no data change");
        assertThat(report.get("tables")
                        .valueStream()
                        .filter(table -> table.get("table").asString().equals("silver.orders")))
                .singleElement()
                .satisfies(table ->
                        assertThat(table.at("/totals/amount/after").asInt()).isEqualTo(15));
        assertThat(repository.git("status", "--porcelain", "--ignored")).isEqualTo(" M " + MERGE + "\n");
    }

    @Test
    void aRelaxedRuleIsReprocessedAndTheReportSaysThatTheDeployWillNeedIt() {
        repository.edit(REPEATABLE + "3_rules/R__200_parsed_orders.sql", "when amount <= 0", "when amount < 0");

        RehearsalReport report = rehearse();

        assertThat(report.faults()).isEmpty();
        assertThat(text(report))
                .contains("The real deploy will need firn reprocess too.", "silver.orders, order_id 508: added");
    }

    @Test
    void aBrokenMergeIsNotPassedOffAsAChangedRule() {
        repository.edit(
                REPEATABLE + "2_stream/R__320_merge_orders.sql",
                "call ops.merge_order_files('arrival', :first_at, :last_at, :has_erasures);",
                "null;");

        RehearsalReport report = rehearse();

        assertThat(report.faults())
                .isNotEmpty()
                .allSatisfy(fault -> assertThat(fault.message()).contains("reprocessing is no cure"));
        assertThat(report.reprocessed()).isEmpty();
    }

    @Test
    void aMigrationThatFailsOnlyOnExistingRowsFails() {
        repository.write(
                "migrations/versioned/V100__require.sql",
                "alter table silver.orders alter column customer_id set not null;");

        assertThat(text(rehearse()))
                .startsWith("Rehearsal: failed (deploy)")
                .contains("V100__require.sql")
                .doesNotContain("firn repair");
    }

    private RehearsalReport rehearse() {
        try (Throwaway scratch = new Throwaway()) {
            Environment environment = repository.environment();
            Base base = Base.atRef(environment, "main", scratch);
            return Rehearsal.run(
                    environment,
                    base,
                    baseline,
                    new EmptyBuild(environment, base.change(), scratch),
                    scratch,
                    line -> {});
        }
    }

    private static List<TableDiff> changed(RehearsalReport report) {
        return report.diff().orElseThrow().changed();
    }

    private static String text(RehearsalReport report) {
        return PlainText.render(report.document());
    }

    private static ScratchRepository withCoupon(ScratchRepository repository) {
        assertThat(repository
                        .firn("new", "column", "orders", "coupon", "--kind", "text")
                        .exit())
                .isZero();
        return repository.write("samples/3-wednesday/orders-with-coupon.csv", """
                order_id,customer_id,sku,ordered_at,channel,status,quantity,unit_price,updated_at,coupon
                513,C-01,FLASK,2026-03-04 09:00:00,web,paid,2,18.25,2026-03-04 09:00:00,spring10
                """);
    }
}
