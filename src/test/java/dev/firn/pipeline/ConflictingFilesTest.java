package dev.firn.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Files that are sound by themselves, and would spoil what stands or what comes with them. */
class ConflictingFilesTest extends OnWorkbench {
    private static final String PLAIN = "order_id,ordered_at,amount\n";
    private static final String SHOPIFY =
            "Name,Financial Status,Total,Created at,Lineitem quantity,Lineitem price,Lineitem sku\n#1001,paid,%s,%s,1,%1$s,TENT\n";

    @Test
    void twoShopsWithOneIdAreRefusedUntilOneIsNamed() {
        String north = SHOPIFY.formatted("10.00", "2026-03-01 10:00:00 +0100");
        String south = SHOPIFY.formatted("20.00", "2026-03-05 16:00:00 +0100");
        bench.accepted("north.csv", north);

        assertThat(bench.refused("south.csv", south)).contains("[other-shop]", "'#1001'", "--shop");
        assertThat(bench.rows("list @bronze.landing")).noneMatch(file -> file.contains("south"));
        bench.accepted("south.csv", south, "--shop", "south");
        bench.merge();
        assertThat(bench.refused("again.csv", north + "\n", "--shop", "north")).contains("[doubled-order]");
        bench.accepted("gone.csv", "order_id,shop,is_deleted\n#1001,north,true\n");
        bench.merge();
        assertThat(bench.rows("select shop, order_ref, amount from silver.orders order by 3"))
                .containsExactly("null|#1001|10.00", "south|#1001|20.00");

        bench.accepted("gone-too.csv", "order_id,shop,is_deleted\n#1001,South,true\n");
        bench.merge();
        assertThat(bench.rows("select amount from silver.orders")).containsExactly("10.00");
    }

    @Test
    void aFileThatWouldEmptyAColumnIsRefusedUntilItSaysSo() {
        bench.accepted("full.csv", "order_id,ordered_at,amount,channel\n1,2026-03-01,5,web\n2,2026-03-01,6,\n");

        assertThat(bench.refused("thin.csv", PLAIN + "1,2026-03-01,7\n"))
                .contains("[emptied-column]", "--set 'channel='");
        bench.merge();
        assertThat(bench.refused("thin.csv", PLAIN + "1,2026-03-01,7\n")).contains("[emptied-column]");
        bench.accepted("others.csv", PLAIN + "2,2026-03-01,8\n3,2026-03-01,9\n");
        bench.accepted("thin.csv", PLAIN + "1,2026-03-01,7\n", "--set", "channel=");
        bench.merge();
        assertThat(bench.rows("select channel, amount from silver.orders where order_id = 1"))
                .containsExactly("null|7.00");

        String[] customers = {"--feed", "customers"};
        bench.accepted("people.csv", "customer_id,region,updated_at\nA,North,2026-03-02\n", customers);
        bench.merge();
        bench.accepted("older.csv", "customer_id,updated_at\nA,2026-03-01\n", customers);
        assertThat(bench.refused("newer.csv", "customer_id,updated_at\nA,2026-03-03\n", customers))
                .contains("--set 'region='");
    }

    @Test
    void aVersionWithoutLinesKeepsThemAndLinesWithoutSkusAreRefused() {
        bench.accepted(
                "lines.csv",
                "order_id,ordered_at,sku,quantity,amount\n1,2026-03-01,TENT,1,5\n1,2026-03-01,ROPE,2,6\n",
                "--lines");
        bench.merge();

        assertThat(bench.refused("bare.csv", PLAIN + "1,2026-03-01,11\n", "--lines"))
                .contains("--set 'sku=' --set 'quantity='");
        bench.accepted("total.csv", PLAIN + "1,2026-03-01,13\n");
        bench.merge();
        assertThat(bench.rows("select sku, amount from ops.sold_lines order by 1"))
                .containsExactly("ROPE|6.00", "TENT|5.00");
    }

    @Test
    void ofTwoExportsInAFolderTheLaterWinsOrTheyAreRefused() throws IOException {
        assertThat(winner(1, "export.csv", "", 0, "export (1).csv", "", 0)).isEqualTo("2.00");
        assertThat(winner(2, "part2.csv", "", 0, "part10.csv", "", 0)).isEqualTo("2.00");
        assertThat(winner(3, "jan.csv", "", 0, "feb.csv", "90,2026-03-09,1\n", 0))
                .isEqualTo("2.00");
        assertThat(winner(4, "old.csv", "", 0, "new.csv", "", 60)).isEqualTo("2.00");
        assertThat(winner(5, "export (1).csv", "", 0, "export.csv", "91,2026-03-09,1\n", 60))
                .isEqualTo("2.00");
        assertThat(winner(6, "a.csv", "", 0, "b.csv", "", 0)).contains("[unclear-order]");
        assertThat(winner(7, "a.csv", "92,2026-03-09,1\n", 0, "b.csv", "", 60)).contains("[unclear-order]");

        bench.ok("load", bench.path("6/b.csv").toString(), bench.path("6/a.csv").toString());
        bench.write("8/a.csv", PLAIN + "8,2026-03-01,1\n");
        bench.write("8/b.csv", PLAIN + "8,2026-03-01,1.00\n9,2026-03-01,1\n");
        bench.ok("load", bench.path("8").toString());
        bench.merge();
        assertThat(bench.rows("select amount from silver.orders where order_id = 6"))
                .containsExactly("1.00");
    }

    /** The order's amount, which is 1 in the first file and 2 in the second, or else the refusal. */
    private String winner(
            int id, String first, String firstMore, int firstSaved, String second, String secondMore, int secondSaved)
            throws IOException {
        for (Path file : List.of(
                bench.write(id + "/" + first, PLAIN + id + ",2026-03-01,1\n" + firstMore),
                bench.write(id + "/" + second, PLAIN + id + ",2026-03-01,2\n" + secondMore))) {
            Files.setLastModifiedTime(
                    file, FileTime.from(Instant.EPOCH.plusSeconds(file.endsWith(first) ? firstSaved : secondSaved)));
        }
        String refusal =
                bench.firn("load", bench.path(Integer.toString(id)).toString()).err();
        if (refusal.contains("error")) {
            return refusal;
        }
        bench.merge();
        return bench.rows("select amount from silver.orders where order_id = " + id)
                .get(0);
    }

    @Test
    void twoVersionsInTheHourThatRepeatsAreRefusedUntilTheyHaveOffsets() {
        String header = "order_id,ordered_at,amount,updated_at\n";
        String[] berlin = {"--timezone", "Europe/Berlin"};
        String early = "1,2026-10-24,5,2026-10-25 02:45\n";
        String late = "1,2026-10-24,6,2026-10-25 02:15\n";

        assertThat(bench.refused("both.csv", header + early + late, berlin)).contains("[unclear-versions]");
        bench.accepted("early.csv", header + early + "2,2026-10-24,5,2026-10-25 02:15\n", berlin);
        bench.merge();
        assertThat(bench.refused("late.csv", header + late, berlin)).contains("[unclear-versions]");
        bench.accepted("late.csv", header + late.replace("02:15", "02:15+01:00"), berlin);
        bench.merge();
        assertThat(bench.rows("select amount from silver.orders where order_id = 1"))
                .containsExactly("6.00");
    }

    @Test
    void rowsThatShareAnIdNeedAnOptionUnlessTheLaterIsARefund() {
        String header = "order_id,ordered_at,amount,status\n";
        String sale = "1,2026-03-01,20,paid\n";
        String refund = "1,2026-03-01,5,refunded\n";

        assertThat(bench.refused("first.csv", header + refund + sale)).contains("[unclear-lines]");
        bench.accepted("after.csv", header + sale + refund);
        bench.merge();
        assertThat(bench.rows("select status_class, amount, refunded_amount from silver.orders"))
                .containsExactly("PAID|20.00|5.00");
    }

    @Test
    void currenciesAreFoundUnderAnyName() {
        String header = "order_id,ordered_at,amount,Größe,Währung\n1,2026-03-01,5,TOP,EUR\n";

        assertThat(bench.refused("mixed.csv", header + "2,2026-03-01,5,ALL,CHF\n"))
                .contains("[mixed-currencies]");
        bench.accepted("euros.csv", header);
        assertThat(bench.refused("dollars.csv", "order_id,ordered_at,amount,Devise\n3,2026-03-01,5,usd\n"))
                .contains("[mixed-currencies]");
    }
}
