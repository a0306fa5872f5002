package dev.firn.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.pipeline.LoadProgress;
import dev.firn.cli.print.BusyLine;
import dev.firn.deploy.Deployed;
import dev.firn.project.Environment;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class LoadCommandTest {
    private static final String HEADER = "order_id,ordered_at,amount,status\n";

    @TempDir
    Path folder;

    private Environment environment;
    private Warehouse warehouse;

    @BeforeEach
    void deploy() throws IOException {
        environment = Deployed.copyInto(Files.createDirectory(folder.resolve("project")));
        warehouse = Warehouse.connect(environment);
    }

    @AfterEach
    void disconnect() {
        warehouse.close();
    }

    @Test
    void aSpreadsheetsExportGivesTheSilverOfItsCleanTwinAndRejectsWithTheirLines() throws IOException {
        Path export = Files.writeString(folder.resolve("Bestellungen März [2] 'alt'*.txt"), """
                Bestellungen;;;

                Order ID;Datum;Amount;Status
                1;05.02.2026 10:00;1.234,50 €;paid
                2;13.02.2026;"8,00 €";"paid
                late"
                3;13.02.2026;9;paid;gift
                4;13.02.2026;(2,00 €);paid
                Summe;;1.249,50 €;
                """, UTF_16);

        Outcome outcome = load(
                export,
                "--map",
                "Datum=ordered_at",
                "--value",
                "status:paid*late=shipped",
                "--timezone",
                "Europe/Berlin");
        warehouse.execute("call ops.merge_orders()");

        assertThat(outcome.out())
                .contains(": 5 rows converted and loaded as orders/", "a decimal comma, the day first");
        assertThat(rows("select order_id, ordered_at, amount, status from silver.orders order by order_id"))
                .containsExactly("1 2026-02-05T09:00 1234.50 PAID", "2 2026-02-13T00:00 8.00 SHIPPED");
        assertThat(rows("select source_row, reason from silver.rejected_orders order by source_row"))
                .containsExactly("7 ragged_row", "8 amount_not_positive", "9 totals_row");
        assertThat(rows("select original_name from ops.loads")).containsExactly("Bestellungen März [2] 'alt'*.txt");
        assertThat(warehouse.queryOne("list @bronze.landing/originals/").number("size"))
                .isEqualTo(Files.size(export));
    }

    @Test
    void cleanFilesGoUpAsTheyAreAndArriveInTheOrderGiven() throws IOException {
        Path first = write(
                "z.csv", "\ufeffStatus,Note,Amount,Order Date,Order ID\r\nnew,\"a,b\",5,2026-03-01,1\r\nx,,n/a,,2");
        Path second = folder.resolve("a.csv.gz");
        try (OutputStream output = new GZIPOutputStream(Files.newOutputStream(second))) {
            output.write((HEADER + "1,2026-03-01,5,paid\n").getBytes(UTF_8));
        }

        load(first, second);
        warehouse.execute("call ops.merge_orders()");

        assertThat(warehouse.query("list @bronze.landing"))
                .map(file -> file.number("size"))
                .containsExactly(Files.size(first), Files.size(second));
        assertThat(rows("select order_id, status from silver.orders")).containsExactly("1 PAID");
        assertThat(rows("select source_row, amount from silver.rejected_orders"))
                .containsExactly("3 n/a");
    }

    @Test
    void theSameBytesLoadOnceUnlessForcedAndAChangedFileLoads() throws IOException {
        Path file = write("orders.csv", HEADER + "1,2026-03-01,5,new\n");
        Path copy = Files.copy(file, folder.resolve("copy.csv"));

        assertThat(load(file, copy).out()).contains("orders.csv: 1 row loaded", "copy.csv: skipped, already loaded");
        assertThat(load(file).out()).contains("skipped, already loaded", "--force");
        load(file, "--force");
        load(write("orders.csv", HEADER + "1,2026-03-01,5,paid\n"));

        assertThat(rows("select status from bronze.orders order by source_file"))
                .containsExactly("new", "new", "paid");
    }

    @Test
    void aCorrectedConventionIsNoRepeat() throws IOException {
        Path file = write("orders.csv", HEADER + "1,05/02/2026,5,new\n");
        load(file, "--date-order", "mdy");

        assertThat(load(file, "--date-order", "dmy").out()).contains("firn retract orders/");
        assertThat(load(file, "--date-order", "dmy").out()).contains("skipped");
        assertThat(rows("select ordered_at from bronze.orders order by source_file"))
                .containsExactly("2026-05-02", "2026-02-05");
    }

    @Test
    void oneRefusedFileMeansThatNoneIsStaged() throws IOException {
        Outcome outcome = firn(
                write("good.csv", HEADER + "1,2026-03-01,5,new\n"), write("bad.csv", HEADER + "2,05/02/2026,5,new\n"));

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).contains("bad.csv:2: error [unclear-dates]", "--date-order");
        assertThat(warehouse.query("list @bronze.landing")).isEmpty();
    }

    @Test
    void aLoadThatFailsAfterItsCopyLeavesNoRowsOrFilesAndCanBeRepeated() throws IOException {
        Path file = write("orders.csv", HEADER + "1,2026-03-01,5,new\n");
        warehouse.execute("alter table ops.loads rename column original_name to hidden");
        warehouse.execute(
                "create or replace view ops.standing_loads as select feed, source_file, fingerprint, row_count, 'x' as original_name from ops.loads");

        assertThat(firn(file).err()).contains("ORIGINAL_NAME");
        assertThat(warehouse.query("list @bronze.landing")).isEmpty();
        assertThat(rows("select order_id from bronze.orders")).isEmpty();

        warehouse.execute("alter table ops.loads rename column hidden to original_name");
        load(file);
        assertThat(rows("select order_id from bronze.orders")).containsExactly("1");
    }

    @Test
    void aFolderNamesItsColumnsOnceAndAHeaderAloneIsANote() throws IOException {
        Files.createDirectory(folder.resolve("shops"));
        write("shops/1.csv", "Customer ID,Floor\nS1,2\n");
        write("shops/2.csv", "Customer ID,Floor\nS2,3\n");
        write("shops/3.csv", "Customer ID,Floor\n");

        Outcome outcome = load(folder.resolve("shops"), "--feed", "customers");

        assertThat(outcome.out()).containsOnlyOnce("ignored columns: 'Floor'").contains("3.csv: a header and no rows");
        assertThat(outcome.err()).isEmpty();
        assertThat(rows("select customer_id from bronze.customers order by source_file"))
                .containsExactly("S1", "S2");
    }

    @Test
    void aShopifyExportReachesSilverWithNoOptionAndAnotherCurrencyIsThenRefused() throws IOException {
        String export = """
                Name,Email,Financial Status,Currency,Total,Created at,Lineitem quantity,Lineitem price,Lineitem sku,Id
                #1001,a@example.com,partially_refunded,CAD,64.24,2026-06-01 15:30:00 -0400,2,20.00,MUG,9001
                #1001,a@example.com,,,,2026-06-01 15:30:00 -0400,1,8.00,TEA,
                #1002,b@example.com,refunded,CAD,30.00,2026-06-02 09:00:00 -0400,1,30.00,MUG,9002
                """;

        assertThat(load(write("orders_export.csv", export)).out()).contains("read with the profile shopify");
        warehouse.execute("call ops.merge_orders()");

        assertThat(rows("select order_ref, ordered_at, status, amount, currency from silver.orders order by order_ref"))
                .containsExactly(
                        "#1001 2026-06-01T19:30 PARTIALLY_REFUNDED 64.24 CAD",
                        "#1002 2026-06-02T13:00 REFUNDED 30.00 CAD");
        assertThat(rows("select line_number, sku, amount from silver.order_lines order by order_ref, line_number"))
                .containsExactly("1 MUG 40.00", "2 TEA 8.00", "1 MUG 30.00");
        assertThat(firn(write("euros.csv", export.replace("CAD", "EUR"))).err()).contains("[mixed-currencies]", "CAD");
        assertThat(load(write("signs.csv", HEADER + "7,2026-03-01,$5,paid\n")).out())
                .contains("read $ as CAD");
    }

    @Test
    void savedOptionsReadTheNextFileByThemselves() throws IOException {
        String json = "{\"no\":%d,\"day\":\"2026-03-01\",\"state\":\"done\",\"items\":[{\"net\":1.125},{\"net\":2}]}";
        load(
                write("first.json", json.formatted(1)),
                "--lines",
                "--map",
                "no=order_id",
                "--map",
                "day=ordered_at",
                "--map",
                "state=status",
                "--map",
                "items.net=amount",
                "--value",
                "status:done=PAID",
                "--set",
                "channel=till",
                "--save-as",
                "till");
        load(write("second.json", json.formatted(2)));
        warehouse.execute("call ops.merge_orders()");

        assertThat(rows("select order_id, channel, status, amount from silver.orders order by order_id"))
                .containsExactly("1 TILL PAID 3.13", "2 TILL PAID 3.13");
        assertThat(load(folder.resolve("first.json"), "--as", "till").out()).contains("skipped, already loaded");
    }

    @Test
    void largeFilesAreStagedCompressedUnlessASettingSaysOtherwiseAndTheLastGivenWins() throws IOException {
        Path settings = environment.project().root().resolve("env/local.toml");
        String uncompressed = Files.readString(settings);
        Files.writeString(settings, uncompressed.replace("compress_uploads = \"false\"", ""));
        String padding = "x".repeat(600_000);
        Path clean =
                write("z.csv", "order_id,ordered_at,amount,note\n" + ("1,2026-03-01,5," + padding + "\n").repeat(2));
        Path converted =
                write("a.csv", "order_id;ordered_at;amount;note\n" + ("1;2026-03-01;6;" + padding + "\n").repeat(2));

        load(clean, converted);
        warehouse.execute("call ops.merge_orders()");

        assertThat(warehouse.query("list @bronze.landing")).hasSize(3).allMatch(file -> file.number("size") < 100_000);
        assertThat(rows("select amount from silver.orders")).containsExactly("6.00");
        assertThat(rows("select source_row, source_record from bronze.orders order by source_file, 1, 2"))
                .containsExactly("null 1", "null 2", "2 null", "3 null");

        Files.writeString(settings, uncompressed);
        load(clean, "--force");

        assertThat(warehouse.query("list @bronze.landing pattern = '.*z[.]csv'"))
                .map(file -> file.number("size"))
                .containsExactly(Files.size(clean));
    }

    /** The fingerprint is the one that the first release stored for these bytes, which it took for two versions. */
    @Test
    void aFileThatAnEarlierReleaseLoadedIsSkippedAndNotJudgedAgain() throws IOException {
        Path file =
                write("a.csv", "order_id,ordered_at,amount,sku,Currency\n1,2026-03-01,5,a,EUR\n1,2026-03-01,6,b,EUR\n");
        warehouse.execute(
                "insert into ops.loads (feed, source_file, original_name, fingerprint, row_count)"
                        + " values ('orders', 'orders/old.csv', 'a.csv', ?, 2)",
                "26fb0a1c6efbfa23392f9dbf7186c6004ab80c956f836a333bf8c128bef7893f:5e2ce706a9bc");

        assertThat(load(file).out()).contains("skipped, already loaded as orders/old.csv");
        assertThat(load(file, "--lines").out()).contains("2 rows converted", "firn retract orders/old.csv");
    }

    @Test
    void aBadOptionIsBadUsage() throws IOException {
        Path file = write("orders.csv", HEADER);

        for (String option :
                List.of("--feed", "--map", "--encoding", "--timezone", "--decimal", "--set", "--value", "--as")) {
            Outcome outcome = firn(file, option, "nonsense");
            assertThat(outcome.exit()).as(option).isEqualTo(2);
            assertThat(outcome.err()).contains(option, "nonsense");
        }
    }

    @Test
    void onlyALongLoadDrawsABarAndItIsWipedAfterwards() {
        StringWriter terminal = new StringWriter();
        try (LoadProgress progress = new LoadProgress(new PrintWriter(terminal))) {
            progress.start("Checking small.csv", 1 << 20);
            progress.start("Checking large.csv", 100 << 20);
            progress.advance(50 << 20);
        }

        assertThat(terminal.toString())
                .contains("large.csv", "50%")
                .doesNotContain("small.csv", "\n")
                .endsWith(" \r");
    }

    @Test
    @Timeout(60)
    void onlyASlowStepCountsItsSecondsAndTheyAreWipedAfterwards() throws InterruptedException {
        StringWriter terminal = new StringWriter();
        try (BusyLine quick = new BusyLine(new PrintWriter(terminal), Duration.ofHours(1));
                BusyLine slow = new BusyLine(new PrintWriter(terminal), Duration.ZERO)) {
            quick.start("Refreshing gold.small");
            slow.start("Running ops.merge_orders");
            while (terminal.toString().isEmpty()) {
                Thread.sleep(5);
            }
        }

        assertThat(terminal.toString()).matches("(Running ops.merge_orders[.]{3} [0-9]+ s\r)+ +\r");
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private Outcome load(Object... arguments) {
        Outcome outcome = firn(arguments);
        assertThat(outcome.exit()).as(outcome.err()).isZero();
        return outcome;
    }

    private Outcome firn(Object... arguments) {
        return Outcome.firn(
                environment.project().root(),
                Stream.concat(Stream.of("load"), Stream.of(arguments).map(Object::toString))
                        .toArray(String[]::new));
    }

    private List<String> rows(String query) {
        return warehouse.query(query).stream()
                .map(row -> row.values().stream().map(String::valueOf).collect(Collectors.joining(" ")))
                .toList();
    }
}
