package dev.firn.intake;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.FeedSchema.FeedColumn;
import dev.firn.intake.FeedSchema.ValueKind;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Encodings, separators, headers, and rows that are no records. */
class LayoutsTest {
    private static final String HEADER = "order_id,ordered_at,amount,sku\n";
    private static final String CLEAN = HEADER + "1,2026-03-01,12.50,café mug\n2,2026-03-02,8,tea\\\n";
    private static final List<String> ROWS = List.of("1|2026-03-01|12.5|café mug", "2|2026-03-02|8|tea\\");

    @TempDir
    Path folder;

    static Stream<Arguments> cleanForms() {
        return Stream.of(
                form("plain", CLEAN),
                form("byte-order mark and CRLF", "\ufeff" + CLEAN.replace("\n", "\r\n")),
                form("no final line end", CLEAN.strip()),
                form("quoted fields", CLEAN.replaceAll("[^,\n]+", "\"$0\"")),
                form("header as words", CLEAN.replace(HEADER, "Order ID,orderedAt,AMOUNT ,S.K.U.\n")),
                form("header with its words reversed", CLEAN.replace("order_id", "ID-ORDER")),
                form("columns in another order", CLEAN.replaceAll("(?m)^([^,]+),(.*)$", "$2,$1")),
                form("an extra column", CLEAN.replace("\n", ",remark\n")),
                form("a trailing separator", CLEAN.replace("\n", ",\n")),
                argumentSet("gzip", (Object) Reading.gzip(CLEAN.getBytes(UTF_8))));
    }

    static Stream<Arguments> otherForms() {
        return Stream.of(
                encoded("UTF-16LE", "\ufeff" + CLEAN.replace(',', '\t'), UTF_16LE),
                encoded("UTF-16BE", "\ufeff" + CLEAN, UTF_16BE),
                encoded("Windows-1252", CLEAN.replace(' ', '\u00a0'), Charset.forName("windows-1252")),
                argumentSet("UTF-16 in gzip", (Object) Reading.gzip(("\ufeff" + CLEAN).getBytes(UTF_16LE))),
                form("decomposed accents", CLEAN.replace("é", "e\u0301")),
                form("CR", CLEAN.replace('\n', '\r')),
                form("mixed line ends", CLEAN.replaceFirst("\n", "\r\n")),
                form("semicolons", CLEAN.replace(',', ';')),
                form("pipes", CLEAN.replace(',', '|')),
                form("a sep= line", "sep=^\n" + CLEAN.replace(',', '^')),
                form("a sep= line that is wrong", "sep=;\n" + CLEAN),
                form("spaces around values", CLEAN.replace(",", " , ")),
                form("spaces around quotes", CLEAN.replaceAll("[^,\n]+", " \"$0\" ")),
                form("padding", CLEAN.replace("mug", "mug\0\0") + "\u001a"),
                form("a title", "Orders; March,,,\n,,,\n" + CLEAN),
                form("export details", "# Amount, all\n# Exported: 1 March\n\n" + CLEAN),
                form("blank rows", CLEAN.replace("\n2", "\n\n   \n2") + ",,,\n\n"),
                form("a trailing separator on the rows alone", CLEAN.replaceAll("(mug|\\\\)\n", "$1,\n")),
                form("a trailing separator on the header alone", CLEAN.replace("sku", "sku,")));
    }

    private static Arguments form(String name, String text) {
        return encoded(name, text, UTF_8);
    }

    private static Arguments encoded(String name, String text, Charset encoding) {
        return argumentSet(name, (Object) text.getBytes(encoding));
    }

    @ParameterizedTest
    @MethodSource("cleanForms")
    void aFileThatCopyReadsCorrectlyGoesUpAsItIs(byte[] content) {
        Reading reading = Reading.of(folder, content, ReadOptions.DETECT);

        assertThat(reading.rows()).isEqualTo(ROWS);
        assertThat(reading.upload().file()).hasFileName("orders.csv");
    }

    @ParameterizedTest
    @MethodSource("otherForms")
    void anotherFormIsConvertedToTheSameRows(byte[] content) {
        Reading reading = Reading.of(folder, content, ReadOptions.DETECT);

        assertThat(reading.rows()).isEqualTo(ROWS);
        assertThat(reading.upload().converted()).isTrue();
    }

    @Test
    void aDeclaredEncodingIsUsed() {
        Charset cyrillic = Charset.forName("windows-1251");
        byte[] content = (HEADER + "1,2026-03-01,5,кружка\n").getBytes(cyrillic);

        assertThat(Reading.of(folder, content, ReadOptions.DETECT.withEncoding(cyrillic))
                        .rows())
                .containsExactly("1|2026-03-01|5|кружка");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void utf16WithoutAMarkIsReadOnlyOnceItIsNamed(String encoding) {
        byte[] content = CLEAN.getBytes(Charset.forName(encoding));

        assertThatThrownBy(() -> Reading.of(folder, content, ReadOptions.DETECT))
                .hasMessageContainingAll("UTF-16 without a byte-order mark", "--encoding");
        assertThat(Reading.of(folder, content, ReadOptions.DETECT.withEncoding(Charset.forName(encoding)))
                        .rows())
                .isEqualTo(ROWS);
    }

    @Test
    void windows1252IsNotTakenForUtf8BecauseOfAQuotationMark() {
        byte[] content =
                (HEADER + "1,2026-03-01,5,„Groß“ «\u00a0café\u00a0»\n").getBytes(Charset.forName("windows-1252"));

        assertThat(Reading.of(folder, content, ReadOptions.DETECT).rows())
                .containsExactly("1|2026-03-01|5|„Groß“ « café »");
    }

    @Test
    void shiftedRowsAreNotTakenForATrailingSeparatorEvenIfTheyAreTheMajority() {
        Reading reading =
                Reading.of(folder, HEADER + "1,2026-03-01,5,\n2,2026-03-01,1,234.50,\n3,2026-03-01,2,100.00,\n");

        assertThat(reading.rows()).map(row -> row.endsWith("!ragged_row")).containsExactly(false, true, true);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Größe", "ÅÄÖ", "£5"})
    void aShortWesternWordIsNotTakenForAnotherScript(String word) {
        byte[] content =
                (HEADER + ("1,2026-03-01,5," + word + "\n").repeat(50)).getBytes(Charset.forName("windows-1252"));

        assertThat(Reading.of(folder, content, ReadOptions.DETECT).rows()).containsOnly("1|2026-03-01|5|" + word);
    }

    @Test
    void anAssumedEncodingIsShownWithAValueThatItAffects() {
        byte[] content = (HEADER + "1,2026-03-01,5,Łódź\n").getBytes(Charset.forName("windows-1250"));

        assertThat(Reading.of(folder, content, ReadOptions.DETECT).notes())
                .anyMatch(note -> note.startsWith("read as windows-1252 text, which gives '£ódŸ' on line 2"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sku", "sku,"})
    void anAmountSplitAtItsCommaIsRaggedEvenWhereEveryRowEndsInOne(String lastHeader) {
        Reading reading = Reading.of(
                folder,
                HEADER.replace("sku", lastHeader)
                        + "1,2026-03-01,5.00,mug,\n2,2026-03-02,1,234.50,\n3,2026-03-02,7,tea,\n");

        assertThat(reading.rows()).map(row -> row.endsWith("!ragged_row")).containsExactly(false, true, false);
    }

    @Test
    void splitAmountsAreRaggedEvenIfTheyAreTheMajority() {
        Reading reading =
                Reading.of(folder, HEADER + "1,2026-03-01,5.00,mug,\n" + "2,2026-03-02,1,234.50,\n".repeat(3));

        assertThat(reading.rows()).map(row -> row.endsWith("!ragged_row")).containsExactly(false, true, true, true);
    }

    @Test
    void numbersThatAreAColumnsOwnAreNoSplitAmount() {
        assertThat(Reading.of(folder, HEADER + "1,2026-03-01,5,101,\n2,2026-03-02,1,234,\n")
                        .rows())
                .containsExactly("1|2026-03-01|5|101", "2|2026-03-02|1|234");
    }

    @Test
    void anAddressOverSeveralLinesIsNotTakenForRows() {
        assertThat(Reading.of(folder, HEADER + "1,2026-03-01,5,\"Ann\n1 Main St, Apt 2, Reno, NV\"\n")
                        .rows())
                .containsExactly("1|2026-03-01|5|Ann\n1 Main St, Apt 2, Reno, NV");
    }

    @Test
    void columnsCanBeNamedJoinedSetAndLeftOut() {
        ReadOptions options = new ReadOptions(
                new ColumnRules(Map.of("Day+Clock", "ordered_at"), Map.of("sku", "GIFT"), Map.of()),
                null,
                ReadOptions.names("order_id,-,Day,Clock,amount"),
                null,
                null,
                null,
                null,
                null);

        Reading reading = Reading.of(folder, "7;x;31.01.2026;18:30;5\n8;y;31.01.2026;;6\n", options);

        assertThat(reading.rows()).containsExactly("7|2026-01-31T18:30|5|GIFT", "8|2026-01-31|6|GIFT");
        assertThat(reading.lines()).containsExactly(1L, 2L);
        assertThat(Reading.of(folder, CLEAN, ReadOptions.DETECT.withMapping(Map.of("sku", "-")))
                        .rows())
                .containsExactly("1|2026-03-01|12.5", "2|2026-03-02|8");
    }

    @Test
    void aLongFileKeepsItsOrderAndAFaultFarDownItsLine() {
        String text = HEADER
                + IntStream.range(0, 30_000)
                        .mapToObj(id -> id + ",2026-03-01,5,mug\n")
                        .collect(Collectors.joining());

        assertThat(Reading.of(folder, text.replace(',', ';')).rows())
                .isEqualTo(IntStream.range(0, 30_000)
                        .mapToObj(id -> id + "|2026-03-01|5|mug")
                        .toList());
        assertThatThrownBy(() -> Reading.of(folder, text + "1,\"x"))
                .hasMessageContaining(":30002: error [unclosed-quote]");
    }

    @Test
    void aRowKeepsItsLineInTheOriginal() {
        Reading reading = Reading.of(
                folder, "Report\r\n" + HEADER + "1,2026-03-01,5,\"two\r\n\"\"lines\"\"\"\n\n2,2026-03-01,6,x\n");

        assertThat(reading.rows()).containsExactly("1|2026-03-01|5|two\n\"lines\"", "2|2026-03-01|6|x");
        assertThat(reading.lines()).containsExactly(3L, 6L);
        assertThat(reading.notes()).contains("skipped 1 line above the header", "skipped 1 blank row (on line 5)");
    }

    @Test
    void aRowThatIsNoRecordIsMarkedAndSpoilsNoOther() {
        Reading reading = Reading.of(folder, HEADER + """
                1,2026-03-01,10.00,5" nail
                2,2026-03-01,1,234.50,
                3,2026-03-01,20.00,mug,gift
                4,2026-03-01,30.00
                5,2026-03-01,"40.00,"mug"
                order_id,ordered_at,amount,sku
                6,2026-03-01,50.00,"Big" mug
                Grand total,,"1,384.50",
                """);

        assertThat(reading.rows())
                .extracting(row -> row.replaceFirst(".* !", ""))
                .containsExactly(
                        "1|2026-03-01|10|5\" nail",
                        "ragged_row",
                        "ragged_row",
                        "ragged_row",
                        "ragged_row",
                        "invalid_order_id",
                        "6|2026-03-01|50|\"Big\" mug",
                        "totals_row");
        assertThat(reading.notes()).contains("1 totals row will be rejected (on line 9)");
    }

    @Test
    void aCodeFenceAndARowOfUnitsCostNoRecord() {
        Reading reading = Reading.of(folder, "```csv\n" + CLEAN.replace(HEADER, HEADER + ",,EUR,\n") + "```\n");

        assertThat(reading.rows()).containsExactly("||?EUR|", ROWS.get(0), ROWS.get(1), "?```||| !ragged_row");
    }

    @Test
    void aCustomerCalledTotalIsNoTotalsRow() {
        FeedSchema customers = new FeedSchema(
                "customers",
                List.of(
                        new FeedColumn("customer_id", ValueKind.TEXT, true, List.of(), ColumnRole.NONE),
                        Reading.optional("region", ValueKind.TEXT, ColumnRole.NONE)),
                "customer_id",
                null,
                null);
        byte[] content = "customer_id,region\nTOTAL,West\nTotal,1\n".getBytes(UTF_8);

        assertThat(Reading.of(customers, folder, content, ReadOptions.DETECT).rows())
                .containsExactly("TOTAL|West", "Total|1 !totals_row");
    }

    @Test
    void ignoredAndAbsentColumnsAreNamedWithANearMiss() {
        Reading reading = Reading.of(folder, ",order_id,ordered_at,amount,Qty,updatd_at\n0,1,2026-03-01,5,1,\n");

        assertThat(reading.notes())
                .containsExactly(
                        "ignored columns: column 1 (no name), 'Qty', 'updatd_at'",
                        "absent columns: quantity, unit_price, sku, updated_at, is_deleted",
                        "did you mean --map 'Qty=quantity'?",
                        "did you mean --map 'updatd_at=updated_at'?");
    }

    @Test
    void aMappedColumnReplacesTheOneWithItsName() {
        Reading reading = Reading.of(
                folder,
                "Nr.,ordered_at,amount,Net Total\n1,2026-03-01,12,10\n",
                ReadOptions.DETECT.withMapping(Map.of("Nr.", "order_id", "net total", "Amount")));

        assertThat(reading.rows()).containsExactly("1|2026-03-01|10");
        assertThat(reading.notes()).contains("ignored columns: 'amount'");
    }

    @Test
    void aFileOfDeletionsNeedsOnlyTheKey() {
        assertThat(Reading.of(folder, "order_id,is_deleted\n1,Y\n2,true\n").rows())
                .containsExactly("1|true", "2|true");
    }

    @Test
    void aFolderGivesItsTablesInNumberOrderAndNamesTheRest() throws IOException {
        for (String name :
                List.of("part10.csv", "part2.CSV", "part9.tsv.gz", "notes.pdf", ".DS_Store", "~$part2.csv")) {
            Files.createFile(folder.resolve(name));
        }

        InputFiles input = InputFiles.of(List.of(folder));

        assertThat(input.files())
                .map(file -> file.getFileName().toString())
                .containsExactly("part2.CSV", "part9.tsv.gz", "part10.csv");
        assertThat(input.notes()).singleElement().asString().endsWith(": 'notes.pdf'");
    }
}
