package dev.firn.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

class EraseTest extends OnWorkbench {
    private static final String TRACE = "(?si).*(K-77|Zelda|Hyrule|zq@example).*";
    private static final String TOTALS = "select sum(order_count), sum(total_revenue) from gold.daily_order_summary";

    @Test
    void aPersonLeavesEveryTableAndStagedFileAndStaysOut() throws IOException {
        String visits = bench.write("visits.csv", """
                visit_id,customer_id,email,birth_date,fee
                1,K-77,zq@example.com,1990-01-01,5.00
                2,A,a@example.com,1991-01-01,6.00
                """).toString();
        assertThat(bench.ok("new", "feed", "visits", "--from", visits))
                .contains("Person: customer_id (as in another feed). Personal: email, birth_date (by name).");
        bench.ok("new", "column", "visits", "note", "--kind", "text", "--personal");
        bench.ok("migrate");
        bench.signInAs("FIRN_LOCAL_OPERATOR");
        bench.ok("load", visits, "--feed", "visits");
        bench.land("visits", "bad.csv", "visit_id,customer_id,birth_date,note\n3,K-77,soon,Zelda\n");
        bench.load("customers", "c.csv", "customer_id;customer_name;region\nK-77;Zelda;Hyrule\nA;Ann;North\n");
        bench.loadOrders("clean.csv", order(1));
        bench.loadOrders(
                "hers.csv",
                hers(2) + hers(3) + hers(4).replace("10.00", "ten") + "5,x,K-77,TENT,2026-03-01,paid,1,,,\n"
                        + order(6));
        bench.run();
        bench.warehouse().execute("update silver.customers set region = null");
        bench.ok("reprocess");
        bench.loadOrders("deletion.csv", "3,,,,,,2026-03-05,true\n");
        bench.run();
        bench.loadOrders("waiting.csv", hers(2).replace("paid", "shipped").replace("K-77", " K-77 "));
        List<String> totals = bench.rows(TOTALS);
        List<String> before = traces();
        assertThat(before)
                .contains("GOLD.DELETED_ORDERS", "OPS.CORRECTIONS", "SILVER.REJECTED_ORDERS", "SILVER.REJECTED_VISITS");

        assertThat(bench.ok("erase", "customer_id=K-77"))
                .contains(
                        "gold.deleted_orders",
                        "Would remove 7 staged files",
                        "Time Travel: until",
                        "Fail-safe: until",
                        "Clones")
                .contains("until you delete landed/0001_bad.csv", "add --yes");
        assertThat(traces()).isEqualTo(before);

        // Killed once its transaction has committed.
        bench.warehouse().run("call ops.erase('customer_id', 'salt', sha2('saltK-77', 256), false)");
        bench.warehouse().execute("alter dynamic table gold.deleted_orders suspend");
        assertThat(bench.finding("erase", "customer_id=K-77", "--yes"))
                .containsPattern("deleted_orders +1 +1")
                .contains("Not finished");
        bench.warehouse().execute("alter dynamic table gold.deleted_orders resume");
        assertThat(filesWithTraces()).isNotEmpty();
        assertThat(bench.ok("erase", "customer_id=K-77", "--yes"))
                .contains("Erased.", "have left the disk")
                .doesNotContain("Fail-safe", "Unread changes");
        assertThat(traces()).isEmpty();
        assertThat(filesWithTraces()).isEmpty();
        assertThat(bench.count("ops.erasures")).isEqualTo(1);
        assertThat(bench.rows(TOTALS)).isEqualTo(totals);
        assertThat(bench.rows("select customer_name from silver.customers")).containsExactly("Ann");
        assertThat(bench.rows("select email, fee from silver.visits order by visit_id"))
                .containsExactly("null|5.00", "a@example.com|6.00");
        assertThat(bench.rows("list @bronze.landing")).hasSize(2);
        bench.verify();

        String later = bench.write("later.csv", (Workbench.HEADER + hers(8)).replace(',', ';'))
                .toString();
        assertThat(bench.ok("load", later)).contains("names an erased person").doesNotContain("kept the original");
        assertThat(traces()).isEmpty();
        bench.ok("run");
        assertThat(filesWithTraces()).isEmpty();
        bench.land("customers", "piped.csv", "customer_id,customer_name\nK-77,Zelda\n");
        bench.land("orders", "piped.csv", Workbench.HEADER + hers(9));
        bench.ok("run");
        assertThat(filesWithTraces()).isEmpty();
        assertThat(bench.ok("reprocess")).contains("Nothing in Silver changed");
        assertThat(traces()).isEmpty();
        assertThat(bench.rows("select order_id from silver.orders where customer_id is null order by 1"))
                .containsExactly("2", "8", "9");
        bench.verify();

        for (String bad : List.of("sku=TENT", "customer_id=", "K-77")) {
            Outcome refused = bench.firn("erase", bad, "--yes");
            assertThat(refused.exit()).isEqualTo(2);
            assertThat(refused.err()).contains("customer_id");
        }
    }

    @Test
    void anAddressGoesInEveryCaseAlsoFromRowsThatHaveNoPerson() throws IOException {
        String visits = bench.write("visits.csv", """
                visit_id,customer_id,email,phone,fee
                1,,Zq@Example.com,Hyrule 1,5.00
                2,,a@example.com,North 2,6.00
                3,İZ@example.com,,,7.00
                """).toString();
        bench.ok("new", "feed", "visits", "--from", visits);
        bench.ok("new", "column", "orders", "contact", "--kind", "text", "--personal");
        bench.ok("new", "column", "orders", "street", "--kind", "text", "--personal");
        bench.ok("migrate");
        bench.ok("load", visits, "--feed", "visits");
        bench.ok("load", "--lines", bench.write("lines.csv", """
                order_id,customer_id,ordered_at,amount,contact,street
                1,,2026-03-01,1.00,the porter,
                1,,2026-03-01,2.00,zq@EXAMPLE.com,Hyrule
                2,zq@example.com,2026-03-01,3.00,,
                """).toString());
        bench.run();

        assertThat(bench.ok("erase", "customer_id=ZQ@example.com", "--yes")).containsPattern("silver.orders +1 +0");
        assertThat(traces()).isEmpty();
        assertThat(bench.rows("select digest = sha2(salt || 'zq@example.com', 256) from ops.erasures"))
                .containsExactly("true");
        bench.ok("erase", "customer_id=İZ@example.com", "--yes");
        assertThat(bench.rows("select customer_id, phone, fee from silver.visits order by visit_id"))
                .containsExactly("null|null|5.00", "null|North 2|6.00", "null|null|7.00");
        bench.verify();
    }

    @Test
    void aStagedFileGoesWhereverItNamesThemAndAnUnreadStreamIsReported() throws IOException {
        bench.loadOrders("hers.csv", hers(1));
        bench.loadOrders("other.csv", order(2).replace(",A,", ",K-777,"));
        bench.run();
        bench.warehouse().execute("create stream silver.mine on table silver.orders");
        // Originals as earlier releases kept them, of the file that does not name her in Bronze.
        String stamp = bench.rows("select source_file from ops.loads where original_name = 'other.csv'")
                .get(0)
                .replaceAll("orders/|other.csv", "");
        String text = "order_id;contact\n2;K-77\n";
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(text.getBytes(UTF_8));
        }
        ByteArrayOutputStream workbook = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(workbook)) {
            zip.putNextEntry(new ZipEntry("xl/sharedStrings.xml"));
            zip.write("<si><t>K-77</t></si>".getBytes(UTF_8));
        }
        for (var original : Map.of(
                        "a.gz",
                        packed.toByteArray(),
                        "b.xlsx",
                        workbook.toByteArray(),
                        "c.csv",
                        text.getBytes(UTF_16),
                        "unmarked.csv",
                        text.getBytes(UTF_16LE),
                        "d.json",
                        "{\"contact\": \"K\\u002d77\"}".getBytes(UTF_8))
                .entrySet()) {
            Path file = Files.write(bench.path(stamp + original.getKey()), original.getValue());
            bench.warehouse().run("put 'file://" + file + "' @bronze.landing/originals/orders/ auto_compress = false");
        }
        bench.warehouse().run("put 'file://" + bench.write("by_hand.csv", text) + "' @bronze.landing/customers/");

        assertThat(bench.finding("erase", "customer_id=K-77", "--yes"))
                .containsPattern("silver.mine +0 +1")
                .contains("Removed 7 staged files", "Unread changes", "Not finished");
        assertThat(bench.rows("list @bronze.landing"))
                .singleElement()
                .asString()
                .contains("other.csv");
        bench.warehouse().execute("drop stream silver.mine");
        bench.ok("erase", "customer_id=K-77", "--yes");
        assertThat(bench.rows("select order_id, customer_id from silver.orders order by 1"))
                .containsExactly("1|null", "2|K-777");
    }

    private static String hers(int id) {
        return order(id).replace(",A,", ",K-77,");
    }

    /** The tables and staged files that hold any of her values, in any column. */
    private List<String> traces() throws IOException {
        List<String> places = new ArrayList<>(bench.rows("""
                select table_schema || '.' || table_name from information_schema.tables
                where table_type <> 'VIEW' and table_name = upper(table_name) order by 1\
                """));
        places.removeIf(table -> bench.rows("select * from " + table).stream().noneMatch(row -> row.matches(TRACE)));
        try (Stream<Path> files = Files.walk(bench.path(".firn/stages"))) {
            files.filter(EraseTest::hasTrace).sorted().forEach(file -> places.add(file.toString()));
        }
        return places;
    }

    /** Those of the whole state folder, byte by byte. The bucket is the user's, and reading the lock would drop it. */
    private List<Path> filesWithTraces() throws IOException {
        try (Stream<Path> files = Files.walk(bench.path(".firn"))) {
            return files.filter(file -> !file.startsWith(bench.path(".firn/buckets")) && !file.endsWith("lock"))
                    .filter(EraseTest::hasTrace)
                    .toList();
        }
    }

    private static boolean hasTrace(Path file) {
        try {
            return Files.isRegularFile(file)
                    && Files.readString(file, ISO_8859_1).matches(TRACE);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
