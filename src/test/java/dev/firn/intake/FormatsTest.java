package dev.firn.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.intake.ReadOptions.Repeats;
import dev.firn.intake.columns.FileSample;
import dev.firn.intake.format.RecordShape;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON, Parquet and workbooks. */
class FormatsTest {
    private static final String FIRST = "{'order_id':1,'ordered_at':'2026-03-01','amount':1.234}";
    private static final String SECOND =
            "{'order_id':2,'ordered_at':'2026-03-02','amount':12345678901234567890.12,'quantity':null,'sku':17850.0}";
    private static final String NESTED = """
            {'order_id':1,'at':{'day':'2026-03-01'},'tags':['a','b'],'items':[{'net':5},{'net':6}]}
            {'order_id':2,'at':{'day':'2026-03-02'},'tags':[],'items':[]}
            """;
    private static final ReadOptions ITEMS =
            ReadOptions.DETECT.withMapping(Map.of("at.day", "ordered_at", "items.net", "amount"));
    private static final String NAMES = text("order_id") + text("ordered_at") + text("amount");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            A~~B~                              | 1 | 3
            [~A,~B~]                           | 2 | 3
            [A,B]                              | 1 | 2
            {'page':{'n':1},'orders':[~A,~B]}  | 2 | 3
            """)
    void jsonKeepsEveryDigitALateKeyAndEachRecordsPlace(String form, long first, long second) {
        byte[] content =
                json("\ufeff" + form.replace("~", "\r\n").replace("A", FIRST).replace("B", SECOND));

        Reading reading = Reading.of(folder, Reading.gzip(content), ReadOptions.DETECT);

        assertThat(reading.rows())
                .containsExactly("1|2026-03-01||1.234|", "2|2026-03-02||12345678901234567890.12|17850");
        assertThat(reading.lines()).containsExactly(first, second);
    }

    @Test
    void aPathThroughAnArrayGivesARowForEachElement() {
        Reading lines = Reading.of(folder, json(NESTED), ITEMS.withRepeats(Repeats.LINES));

        assertThat(lines.rows()).containsExactly("1|2026-03-01|5|1", "1|2026-03-01|6|2", "2|2026-03-02||");
        assertThat(lines.lines()).containsExactly(1L, 1L, 2L);
        assertThat(Reading.of(folder, json(NESTED), ITEMS.withRepeats(Repeats.LAST_WINS))
                        .lines())
                .containsExactly(1L, 2L, 3L);
    }

    @Test
    void elementsThatCannotBeToldApartOrPutTogetherAreRefused() {
        ReadOptions lines = ITEMS.withRepeats(Repeats.LINES);

        assertThatThrownBy(() -> Reading.of(folder, json(NESTED), ITEMS)).hasMessageContaining("[unclear-lines]");
        assertThatThrownBy(() -> Reading.of(folder, json(NESTED.replace("tags", "sku")), lines))
                .hasMessageContainingAll("[two-arrays]", "'sku'", "'items'");
        assertThatThrownBy(() -> Reading.of(
                        folder,
                        json(NESTED.replace("'net'", "'n':1,'net'")),
                        ReadOptions.DETECT
                                .withMapping(Map.of("items.n", "line_number"))
                                .over(lines)))
                .hasMessageContaining("Two lines of this record");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'order_id':2,", "{'order_id':2,'order_id':3}", "7", "{'order_id':[1,"})
    void damagedJsonIsRefusedAtItsLine(String second) {
        assertThatThrownBy(() -> Reading.of(folder, json(FIRST + "\n" + second), ReadOptions.DETECT))
                .hasMessageContaining(":2: error [damaged-json]");
    }

    @Test
    void jsonBeyondALimitIsRefused() {
        for (String value : List.of("[".repeat(40) + "]".repeat(40), "[" + "1,".repeat(Limits.ROW_CHARACTERS) + "1]")) {
            assertThatThrownBy(() -> Reading.of(folder, json(FIRST + "\n{'a':" + value + "}"), ReadOptions.DETECT))
                    .hasMessageContaining(":2: error [beyond-limit]");
        }
    }

    @Test
    void parquetKeepsItsDecimalsInstantsAndLists() throws IOException, SQLException {
        Path file = folder.resolve("made.parquet");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("""
                    copy (
                        select 9007199254740993 as order_id, unhex('ff') as picture, {day: timestamptz '2026-03-01 10:00:00.25+01'} as "at",
                            [{net: 1234567890123456.125, price: 19.99::float}, {net: null, price: 'nan'::float}] as items
                    ) to '%s'""".formatted(file));
        }
        byte[] content = Files.readAllBytes(file);
        ReadOptions options = ReadOptions.DETECT
                .withMapping(Map.of("items.price", "unit_price"))
                .over(ITEMS)
                .withRepeats(Repeats.LINES);

        assertThat(Reading.of(folder, content, options).rows())
                .containsExactly(
                        "9007199254740993|2026-03-01T09:00:00.250|19.99|1234567890123456.125|1",
                        "9007199254740993|2026-03-01T09:00:00.250|||2");
        assertThatThrownBy(() -> Reading.of(folder, Arrays.copyOf(content, content.length - 9), options))
                .hasMessageContaining("[damaged-parquet]");
    }

    @ParameterizedTest
    @CsvSource({"0, 46082", "1, 44620"})
    void aWorkbooksCellsAreReadAsTheyAreMeant(String from1904, String day) throws IOException {
        String sheet = row(1, text("March"))
                + row(3, NAMES)
                + row(
                        4,
                        "<c><v>1</v></c><c s='1'><v>" + day + "</v></c><c><f>0.1+0.2</f><v>0.30000000000000004</v></c>")
                + row(5, "<c><v>123456789012345</v></c><c s='2'><v>" + day + ".75</v></c><c s='3'><v>1.234</v></c>")
                + row(7, "<c><v>1.2345678901234568E+17</v></c>" + text("2026-03-01") + "<c t='e'><v>#N/A</v></c>")
                + row(8, "<c><v>4</v></c>" + text("2026-03-01") + "<c><f>A1*2</f><v/></c>");

        Reading reading = Reading.of(folder, workbook(from1904, "", sheet), ReadOptions.DETECT);

        assertThat(reading.rows())
                .containsExactly(
                        "1|2026-03-01|0.3|EUR",
                        "123456789012345|2026-03-01T18:00|1.234|EUR",
                        "?1.23456789012346E+17|2026-03-01|?#N/A|EUR !invalid_order_id",
                        "4|2026-03-01|?=A1*2|EUR");
        assertThat(reading.lines()).containsExactly(4L, 5L, 7L, 8L);
    }

    @Test
    void oneOfSeveralSheetsWithRowsHasToBeNamed() throws IOException {
        byte[] content = workbook(
                "0", row(1, text("Notes")), row(1, NAMES) + row(2, text("1") + text("2026-03-01") + text("5")));
        ReadOptions second = new ReadOptions(ColumnRules.NONE, null, List.of(), "Sheet2", null, null, null, null);

        assertThatThrownBy(() -> Reading.of(folder, content, ReadOptions.DETECT))
                .hasMessageContainingAll("[unclear-sheet]", "'Sheet1', 'Sheet2'", "--sheet");
        assertThat(Reading.of(folder, content, second).rows()).containsExactly("1|2026-03-01|5");
    }

    @Test
    void aWorkbookThatUnpacksWithoutEndIsRefused() throws IOException {
        byte[] content = workbook("0", " ".repeat(34 << 20));

        assertThatThrownBy(() -> Reading.of(folder, content, ReadOptions.DETECT))
                .hasMessageContaining("200 times");
    }

    @Test
    void aTextThatIsStoredOnceCountsInEveryRowThatGivesIt() throws IOException, SQLException {
        String large = "x".repeat(400_000);
        String order = "{'order_id':1,'ordered_at':'2026-03-01','sku':'" + large + "','amount':%s}";
        String amounts = "[" + "1,".repeat(100_000) + "1]";
        String shared = "<c t='s'><v>0</v></c>";
        String header = row(1, NAMES + text("sku"));
        String sale = text("1") + text("2026-03-01") + text("5");
        String columns = "select 1 as order_id, '2026-03-01' as ordered_at, repeat('x', 400000) as sku, ";

        assertBeyondLimit(json(order.formatted(amounts)), "200 times");
        assertBeyondLimit(Reading.gzip(json(order.formatted(amounts))), "200 times");
        assertBeyondLimit(sharing(large, header + ("<row>" + sale + shared + "</row>").repeat(5_000)), "200 times");
        assertBeyondLimit(sharing(large, header + row(2, sale + shared.repeat(1_000))), "This row is over 1 MiB");
        assertBeyondLimit(parquet(columns + "range(1, 50000) as amount"), "2,000 times");
        assertBeyondLimit(parquet(columns + "5 as amount from range(2048)"), "A batch of its records");
        assertBeyondLimit(parquet(columns.replace("400000", "9000000") + "5 as amount"), "A record is over 1 MiB");
    }

    private void assertBeyondLimit(byte[] content, String cause) {
        assertThatThrownBy(() -> Reading.of(folder, content, ReadOptions.DETECT.withRepeats(Repeats.LINES)))
                .hasMessageContainingAll("[beyond-limit]", cause);
    }

    @Test
    void aWorkbookMayRepeatAnOrdinaryTextInEveryRow() throws IOException {
        String sale = "<row>" + text("1") + text("2026-03-01") + text("5") + "<c t='s'><v>0</v></c></row>";
        byte[] content = sharing(
                "x".repeat(1_000),
                row(1, NAMES + text("terms"))
                        + IntStream.range(0, 35_000)
                                .mapToObj(id -> sale.replace(">1<", ">" + id + "<"))
                                .collect(Collectors.joining()));

        assertThat(content.length * (long) Limits.EXPANSION).isLessThan(35_000_000);
        assertThat(Reading.of(folder, content, ReadOptions.DETECT).rows()).hasSize(35_000);
    }

    @Test
    void aSampleIsTakenFromAnyFormatWithoutAFeed() throws IOException {
        List<byte[]> forms = List.of(
                "Payments\n\nid;fee\n7; 1.5\n8;2\n".getBytes(UTF_8),
                json("{'id':7,'fee':1.5}{'id':8}"),
                workbook("0", row(2, text("id") + text("fee")) + row(3, "<c><v>7</v></c><c><v>1.5</v></c>")));

        for (byte[] content : forms) {
            assertThat(FileSample.read(
                            Files.write(folder.resolve("sample"), content),
                            RecordShape.plain("payments"),
                            List.of(),
                            ReadOptions.DETECT,
                            1))
                    .isEqualTo(new FileSample(List.of("id", "fee"), List.of(List.of("7", "1.5")), List.of()));
        }
    }

    private static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }

    private static String text(String text) {
        return "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
    }

    private static String row(int number, String cells) {
        return "<row r='" + number + "'>" + cells + "</row>";
    }

    private byte[] parquet(String query) throws IOException, SQLException {
        Path file = folder.resolve("made.parquet");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("copy (%s) to '%s' (compression zstd)".formatted(query, file));
        }
        return Files.readAllBytes(file);
    }

    private static byte[] workbook(String from1904, String... sheets) throws IOException {
        return workbook(from1904, "", List.of(sheets));
    }

    private static byte[] sharing(String text, String sheet) throws IOException {
        return workbook("0", text, List.of(sheet));
    }

    /** Its styles are 1 for a date, 2 for a date and time, and 3 for euros. */
    private static byte[] workbook(String from1904, String sharedText, List<String> sheets) throws IOException {
        Map<String, String> parts = new LinkedHashMap<>();
        parts.put("xl/sharedStrings.xml", "<sst><si><t>" + sharedText + "</t></si></sst>");
        StringBuilder list = new StringBuilder();
        StringBuilder links = new StringBuilder();
        for (int number = 1; number <= sheets.size(); number++) {
            list.append("<sheet name='Sheet%d' sheetId='%1$d' r:id='r%1$d'/>".formatted(number));
            links.append("<Relationship Id='r%d' Target='sheet%1$d.xml'/>".formatted(number));
            parts.put(
                    "xl/sheet" + number + ".xml",
                    "<worksheet><sheetData>" + sheets.get(number - 1) + "</sheetData></worksheet>");
        }
        parts.put("[Content_Types].xml", """
                <Types><Override PartName='/xl/styles.xml'
                    ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml'/>
                <Override PartName='/xl/sharedStrings.xml'
                    ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml'/></Types>""");
        parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + links + "</Relationships>");
        parts.put("xl/workbook.xml", """
                <workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'>
                <workbookPr date1904='%s'/><sheets>%s</sheets></workbook>""".formatted(from1904, list));
        parts.put("xl/styles.xml", """
                <styleSheet><numFmts><numFmt numFmtId='164' formatCode='#,##0.00 [$€-407];[Red]-#,##0.00'/></numFmts>
                <cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='22'/><xf numFmtId='164'/></cellXfs>
                </styleSheet>""");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }
}
