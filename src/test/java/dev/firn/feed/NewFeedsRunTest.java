package dev.firn.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.review.ScratchRepository;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Written feeds, deployed and used with no edit by hand. */
class NewFeedsRunTest {
    @TempDir
    Path folder;

    private ScratchRepository project;

    @Test
    void twoSamplesReachSilverInAnEmptyProjectAndCanBeCorrectedAndWidened() {
        project = ScratchRepository.ofEmpty(folder);
        String parts = file("parts.csv", """
                Id;Order;"Fee (EUR)";Fee (USD);it's ${x}';Rate;Day
                01;a;1,50;2,00;x;1,125;31.01.2026
                02;b;1.000,00;3;y;2;01.02.2026
                """);
        String visits = file("visits.json", """
                {"shop":"A","day":"2026-01-02","rev":2,"gone":false,"size":12345678901234567890.12}
                {"shop":"A","day":"2026-01-03","rev":1,"gone":false,"size":1}
                {"shop":"A","day":"2026-01-02","rev":1,"gone":false,"size":2}
                """);
        assertThat(project.ok("new", "feed", "parts", "--from", parts))
                .contains("would lose the start of '01'", "Key: id");
        project.ok(
                "new",
                "feed",
                "visits",
                "--from",
                visits,
                "--key",
                "shop,day",
                "--version-column",
                "rev",
                "--deleted-column",
                "gone");
        project.ok("migrate");
        project.ok("load", parts, "--feed", "parts");
        project.ok("load", visits, "--feed", "visits");
        project.ok(
                "load",
                file("gone.csv", "shop,day,rev,gone\nA,2026-01-03,5,yes\n,2026-01-03,5,no\n"),
                "--feed",
                "visits");
        project.ok("sql", "call system$advance_clock(301)");

        assertThat(rows("select * exclude (arrived_at, source_file, source_row) from silver.parts order by id"))
                .isEqualTo("01,a,1.50,2.00,x,1.125000000,2026-01-31\n02,b,1000.00,3.00,y,2.000000000,2026-02-01");
        assertThat(rows("select day, size from silver.visits")).isEqualTo("2026-01-02,12345678901234567890.120000000");
        assertThat(project.ok("retract", "gone.csv", "--format", "csv"))
                .contains("silver.visits,1,0,0", "silver.rejected_visits,0,0,1");

        // Only values that would be unclear by themselves, and a column that the feed lacks.
        String hint = "firn new column parts part_group --kind whole --header Group";
        assertThat(project.ok("load", file("b.csv", "Id;Rate;Day;Group\n03;1,500;02.03.2026;7\n"), "--feed", "parts"))
                .doesNotContain(hint);
        String later = file("c.csv", "Id;Group\n04;8\n");
        assertThat(project.ok("load", later, "--feed", "parts")).contains(hint);
        assertThat(project.ok("status")).contains(hint);
        project.ok(hint.substring("firn ".length()).split(" ", -1));
        project.ok("migrate");
        assertThat(project.ok("status")).doesNotContain(hint);
        project.ok("load", later, "--feed", "parts", "--force");
        project.ok("load", folder.resolve("samples/parts").toString(), "--feed", "parts");
        project.ok("run");

        assertThat(rows("select id, rate, day, part_group from silver.parts where id in ('03', '04') order by id"))
                .isEqualTo("03,1.500000000,2026-03-02,\n04,,,8");
        assertThat(rows("select count(*) from silver.rejected_parts")).isEqualTo("0");
        assertThat(project.ok("verify")).contains("ops.check_parts", "ops.check_visit_versions");
    }

    @Test
    void theFirstFeedOfAnEmptyProjectPassesAStrictRehearsal() {
        project = ScratchRepository.ofEmpty(folder);
        project.ok("new", "feed", "parts", "--from", file("parts.csv", "id,size\n1,2\n"));

        assertThat(project.ok("rehearse", "--strict", "--base", "main"))
                .contains("rows for 1 table,", "silver.parts")
                .doesNotContain("ops.");
    }

    @Test
    void aFeedsPipeDoesNotFeedTheOrders() {
        project = ScratchRepository.ofShipped(folder).edit("env/local.toml", "[flyway.placeholders]", """
                [flyway]
                locations = ["filesystem:migrations/versioned", "filesystem:migrations/repeatable", "filesystem:migrations/s3"]

                [flyway.placeholders]
                s3_url = "s3://acme/incoming/"
                s3_integration = "FIRN_S3"\
                """);
        assertThat(project.ok("new", "feed", "parts", "--from", file("parts.csv", "id,fee\n1,2.50\n")))
                .contains("s3://acme/incoming-feeds/parts/");
        project.ok("new", "column", "orders", "tip", "--kind", "money");
        project.ok("migrate");
        file(".firn/buckets/acme/incoming-feeds/parts/a.csv", "fee,id\n4.00,7\n");
        file(
                ".firn/buckets/acme/incoming/a.csv",
                "order_id,line_number,order_date,amount,tip\n1,1,2026-03-01,5,\n1,2,,5,0.50\n2,1,2026-03-01,5,much\n");
        project.ok("run");

        assertThat(rows("select id, fee from silver.parts")).isEqualTo("7,4.00");
        assertThat(rows("select order_id, tip from silver.orders")).isEqualTo("1,0.50");
        assertThat(rows("select tip, reason from silver.rejected_orders")).isEqualTo("much,invalid_tip");
    }

    private String file(String name, String text) {
        project.write(name, text);
        return folder.resolve(name).toString();
    }

    private String rows(String query) {
        return project.ok("sql", "--format", "csv", query)
                .replaceFirst(".*\n", "")
                .strip();
    }
}
