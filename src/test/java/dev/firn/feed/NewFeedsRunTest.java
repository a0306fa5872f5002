package dev.firn.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.deploy.Deployed;
import dev.firn.feed.RandomDeliveries.SourceSort;
import dev.firn.review.ScratchRepository;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Written feeds, deployed and used with no edit by hand. One project has a feed for each test, and is verified last. */
class NewFeedsRunTest {
    private static FeedProject project;
    private static Warehouse warehouse;

    @BeforeAll
    static void deploy(@TempDir Path folder) throws IOException {
        assertThat(Outcome.firn("init", "--empty", folder.toString()).exit()).isZero();
        // Each new feed would write it again.
        Files.move(folder.resolve("schema"), folder.resolve("unused"));
        project = new FeedProject(new ScratchRepository(folder));
        String parts = project.file("parts.csv", """
                Id;Order;"Fee (EUR)";Fee (USD);it's ${x}';Rate;Day
                01;a;1,50;2,00;x;1,125;31.01.2026
                02;b;1.000,00;3;y;2;01.02.2026
                """);
        String visits = project.file("visits.json", """
                {"shop":"A","day":"2026-01-02","rev":2,"gone":false,"size":12345678901234567890.12}
                {"shop":"A","day":"2026-01-03","rev":1,"gone":false,"size":1}
                {"shop":"A","day":"2026-01-02","rev":1,"gone":false,"size":2}
                """);
        assertThat(project.add("parts", parts, "")).contains("would lose the start of '01'", "Key: id");
        project.add("visits", visits, "--key shop,day --version-column rev --deleted-column gone");
        project.add(
                "stock", project.file("stock.csv", "id,size,owner\n1,1,ann\n"), "--snapshot --history --person owner");
        project.add(
                "boxes", project.file("boxes.csv", "Op,id,size\nI,1,1\nU,1,2\n"), "--deleted-column Op=D --history");
        String events = project.file("crates.json", """
                null
                {"schema": {"fields": [{}]}, "payload": {"before": null, "after": {"id": 11, "size": 1}, "source": {"db": "a", "lsn": 5}, "op": "r"}}
                {"before": null, "after": {"id": 12, "size": 3}, "source": {"db": "a", "lsn": 8}, "op": "u", "ts_ms": 1}
                {"before": null, "after": {"id": 12, "size": 2}, "source": {"db": "a", "lsn": 6}, "op": "c", "ts_ms": 2}
                {"before": {"id": 11, "size": 0}, "after": null, "source": {"db": "a", "lsn": 7}, "op": "d"}
                {"schema": null, "payload": null}
                """);
        assertThat(project.add("crates", events, "--history")).contains("Version: source_lsn", "op is D");
        project.add(
                "clicks",
                project.file("clicks.json", """
                        {"owner": "ann", "page": "a", "facts": {"tags": [1, null], "ok": true}}
                        {"owner": "bob", "page": "a", "facts": "[soon]"}
                        {"owner": "bob", "page": "a", "facts": "[soon]"}
                        """),
                "--append --kind facts=variant --person owner --personal facts");
        project.ok("migrate");
        warehouse = Warehouse.connect(project.project().environment());
    }

    @AfterAll
    static void verify() {
        warehouse.close();
        assertThat(project.ok("verify"))
                .contains("ops.check_parts", "ops.check_visit_versions", "ops.check_stock_history", "ops.check_clicks");
    }

    @Test
    void twoSamplesReachSilverInAnEmptyProjectAndCanBeCorrectedAndWidened() {
        project.ok("load", project.path("parts.csv"), "--feed", "parts");
        project.ok("load", project.path("visits.json"), "--feed", "visits");
        project.ok(
                "load",
                project.file("gone.csv", "shop,day,rev,gone\nA,2026-01-03,5,yes\n,2026-01-03,5,no\n"),
                "--feed",
                "visits");
        project.ok("sql", "call system$advance_clock(301)");

        assertThat(project.rows("select * exclude (arrived_at, source_file, source_row) from silver.parts order by id"))
                .isEqualTo("01,a,1.50,2.00,x,1.125000000,2026-01-31\n02,b,1000.00,3.00,y,2.000000000,2026-02-01");
        assertThat(project.rows("select day, size from silver.visits"))
                .isEqualTo("2026-01-02,12345678901234567890.120000000");
        assertThat(project.ok("retract", "gone.csv", "--format", "csv"))
                .contains("silver.visits,1,0,0", "silver.rejected_visits,0,0,1");

        // Only values that would be unclear by themselves, and a column that the feed lacks.
        String hint = "firn new column parts part_group --kind whole --header Group";
        assertThat(project.ok(
                        "load", project.file("b.csv", "Id;Rate;Day;Group\n03;1,500;02.03.2026;7\n"), "--feed", "parts"))
                .doesNotContain(hint);
        String later = project.file("c.csv", "Id;Group\n04;8\n");
        assertThat(project.ok("load", later, "--feed", "parts")).contains(hint);
        assertThat(project.ok("status")).contains(hint);
        project.ok(hint.substring("firn ".length()).split(" ", -1));
        project.ok("migrate");
        assertThat(project.ok("status")).doesNotContain(hint);
        project.ok("load", later, "--feed", "parts", "--force");
        project.ok("load", project.path("samples/parts"), "--feed", "parts");
        project.ok("run");

        assertThat(project.rows(
                        "select id, rate, day, part_group from silver.parts where id in ('03', '04') order by id"))
                .isEqualTo("03,1.500000000,2026-03-02,\n04,,,8");
        assertThat(project.rows("select count(*) from silver.rejected_parts")).isEqualTo("0");
    }

    @Test
    void changesGiveOneSilverAndOneHistoryHoweverTheyAreDelivered() {
        new RandomDeliveries(warehouse, "boxes", SourceSort.CHANGES, 4).deliver();
        new RandomDeliveries(warehouse, "crates", SourceSort.POSITIONED_CHANGES, 4).deliver();

        project.file("dms/LOAD00000001.csv", "id,size\n11,1\n12,2\n");
        project.file("dms/20260101-120000000.csv", "Op,id,size\nU,12,3\nD,11,1\n");
        project.load("boxes", project.path("dms"), "");
        assertThat(project.load("crates", project.path("crates.json"), ""))
                .contains("4 rows")
                .doesNotContain("ignored");
        warehouse.run("call ops.merge_feeds()");
        for (String feed : List.of("boxes", "crates")) {
            assertThat(warehouse.texts("select id || ' ' || size from silver." + feed + " where id > 10"))
                    .containsExactly("12 3");
        }
    }

    @Test
    void snapshotsDoSoTooAndADoubtfulOneDeletesNothing() {
        new RandomDeliveries(warehouse, "stock", SourceSort.SNAPSHOTS, 4).deliver();

        project.load("stock", project.file("large.csv", stock(200, "")), "--force");
        assertThat(project.refused("stock", project.file("nearly.csv", stock(190, ""))))
                .contains("It stops where", "10 of");
        project.load("stock", project.file("whole.csv", stock(40, "")), "--force");
        assertThat(project.load("stock", project.file("empty.csv", stock(0, "")), "--force"))
                .contains("nothing to load");
        assertThat(project.refused("stock", project.file("few.csv", stock(9, ""))))
                .contains("most rows", "31 of");
        assertThat(project.refused("stock", project.file("short.csv", stock(30, ""))))
                .contains("It stops where");
        assertThat(project.refused("stock", project.file("cut.csv", stock(38, "139,1"))))
                .contains("too few");
        project.load("stock", project.file("less.csv", stock(39, "")), "");
        assertThat(project.refused("stock", project.path("whole.csv"))).contains("earlier-snapshot");
        warehouse.execute(
                "insert into bronze.stock (id, size, source_file, source_record) values (101, 7, 'piped.csv', 1)");
        warehouse.run("call ops.merge_feeds()");

        assertThat(project.rows("select count(*), max(size) from silver.stock")).isEqualTo("39,1");
        assertThat(project.project().firn("status").out()).contains("snapshot-refused", "piped.csv");
        project.load("stock", project.file("back.csv", stock(40, "")), "");
        warehouse.run("call ops.merge_feeds()");
        assertThat(project.rows("select is_deletion from silver.stock_history where id = 140 order by valid_from"))
                .isEqualTo("false\ntrue\nfalse");

        warehouse.run("call ops.erase('owner', 'salt', ?, false)", project.rows("select sha2('saltowner 140', 256)"));
        assertThat(project.rows("select count(*), count(owner) from silver.stock_history where id = 140"))
                .isEqualTo("3,0");
    }

    private static String stock(int rows, String end) {
        return IntStream.rangeClosed(101, 100 + rows)
                .mapToObj("%d,1,owner %<d\n"::formatted)
                .collect(Collectors.joining("", "id,size,owner\n", end));
    }

    @Test
    void eventsAreAllKeptWithTheirJsonUntilErasedOrRetracted() {
        String events =
                "select listagg(page || to_json(nvl(facts, 0::variant)), ' ') within group (order by source_file, source_row) from silver.clicks";
        project.load("clicks", project.path("clicks.json"), "");
        project.load("clicks", project.file("more.csv", "page,facts\npage,[2]\nb,{\n"), "");
        assertThat(project.refused("clicks", project.file("other.csv", "a,b\n1,2\n")))
                .contains("none of the columns");
        warehouse.run("call ops.merge_feeds()");
        assertThat(warehouse.texts(events))
                .containsExactly("a{\"ok\":true,\"tags\":[1,null]} a\"[soon]\" a\"[soon]\" page[2]");
        assertThat(warehouse.texts("select reason from silver.rejected_clicks")).containsExactly("invalid_facts");

        assertThat(project.ok("retract", "more.csv", "--format", "csv"))
                .contains("silver.clicks,0,0,1", "silver.rejected_clicks,0,0,1");
        warehouse.run("call ops.erase('owner', 'salt', ?, false)", project.rows("select sha2('saltbob', 256)"));
        assertThat(warehouse.texts(events)).containsExactly("a{\"ok\":true,\"tags\":[1,null]} a0 a0");
        assertThat(warehouse.query("call ops.reprocess(false)")).isEmpty();
    }

    @Test
    void theFirstFeedOfAnEmptyProjectPassesAStrictRehearsal(@TempDir Path own) {
        FeedProject empty = new FeedProject(ScratchRepository.ofEmpty(own));
        empty.add("parts", empty.file("parts.csv", "id,size\n1,2\n"), "");

        assertThat(empty.ok("rehearse", "--strict", "--base", "main"))
                .contains("rows for 1 table,", "in any of 2 tables")
                .doesNotContain("ops.");
    }

    @Test
    void aFeedsPipeDoesNotFeedTheOrders(@TempDir Path own) {
        Deployed.copyInto(own);
        FeedProject orders =
                new FeedProject(new ScratchRepository(own).edit("env/local.toml", "[flyway.placeholders]", """
                [flyway]
                locations = ["filesystem:migrations/versioned", "filesystem:migrations/repeatable", "filesystem:migrations/s3"]

                [flyway.placeholders]
                s3_url = "s3://acme/incoming/"
                s3_integration = "FIRN_S3"\
                """));
        assertThat(orders.ok("new", "feed", "parts", "--from", orders.file("parts.csv", "id,fee\n1,2.50\n")))
                .contains("s3://acme/incoming-feeds/parts/");
        orders.ok("new", "column", "orders", "tip", "--kind", "money");
        orders.ok("migrate");
        orders.file(".firn/buckets/acme/incoming-feeds/parts/a.csv", "fee,id\n4.00,7\n");
        orders.file(
                ".firn/buckets/acme/incoming/a.csv",
                "order_id,line_number,order_date,amount,tip\n1,1,2026-03-01,5,\n1,2,,5,0.50\n2,1,2026-03-01,5,much\n");
        orders.ok("run");

        assertThat(orders.rows("select id, fee from silver.parts")).isEqualTo("7,4.00");
        assertThat(orders.rows("select order_id, tip from silver.orders")).isEqualTo("1,0.50");
        assertThat(orders.rows("select tip, reason from silver.rejected_orders"))
                .isEqualTo("much,invalid_tip");
    }
}
