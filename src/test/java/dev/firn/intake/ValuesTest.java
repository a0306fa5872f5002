package dev.firn.intake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.intake.ReadOptions.DateOrder;
import dev.firn.intake.ReadOptions.DecimalMark;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Numbers and dates, and the conventions that a whole file decides. */
class ValuesTest {
    private static final String HEADER = "order_id,ordered_at,amount\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1,234.50      | 1234.5
            1.234,50      | 1234.5
            1 234,5       | 1234.5
            1\u202f234,5  | 1234.5
            1'234.50      | 1234.5
            1,234,567     | 1234567
            12,34,567.80  | 1234567.8
            0,125         | 0.125
            .5            | 0.5
            $12.50        | `12.5|USD`
            12,50 €       | `12.5|EUR`
            CHF 12.50     | `12.5|CHF`
            R$ 12,50      | `12.5|BRL`
            (12.50)       | -12.5
            ($1,200.00)   | `-1200|USD`
            $ (12.50)     | `-12.5|USD`
            -£3           | `-3|GBP`
            12.50-        | -12.5
            \u221212.50   | -12.5
            1.25E+3       | 1250
            1,25e-1       | 0.125
            １２.５        | 12.5
            1,23,4.5      | ?1,23,4.5
            12 34         | ?12 34
            (12.50        | ?(12.50
            --5           | ?--5
            12%           | ?12%
            10²           | ?10²
            12 PCS        | ?12 PCS
            1E+999        | ?1E+999
            about 12      | ?about 12
            NaN           | ?NaN
            50¢           | ?50¢
            `#DIV/0!`     | ?#DIV/0!
            """)
    void anAmountIsReadAsWrittenOrNotAtAll(String written, String value) {
        assertThat(amounts(ReadOptions.DETECT, written)).containsExactly(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            31/01/2026                      | 2026-01-31
            1/31/2026 9:05                  | 2026-01-31T09:05
            1/31/26                         | 2026-01-31
            31.01.2026 18:30:15             | 2026-01-31T18:30:15
            05/05/2026                      | 2026-05-05
            2026/01/02                      | 2026-01-02
            2026-1-2                        | 2026-01-02
            20260115                        | 2026-01-15
            20260115T103000Z                | 2026-01-15T10:30
            2 Jan 2026                      | 2026-01-02
            02-JAN-26                       | 2026-01-02
            Sept. 3rd, 2026 at 1:05 p.m.    | 2026-09-03T13:05
            August 3, 2026 12:30 AM         | 2026-08-03T00:30
            Aug 3 2026 12 PM                | 2026-08-03T12:00
            Mon, 02 Mar 2026 10:00:00 +0100 | 2026-03-02T09:00
            2026-03-02T00:15:00+05:30       | 2026-03-01T18:45
            2026-03-02 10:00:00.25 -08      | 2026-03-02T18:00:00.250
            2026-03-02 10:00:00 UTC         | 2026-03-02T10:00
            2026-03-02T10:00:00.123456789Z  | 2026-03-02T10:00:00.123456
            0001-01-01                      | 0001-01-01
            2026-02-29                      | ?2026-02-29
            31/31/2026                      | ?31/31/2026
            2026-03-02 24:00:00             | ?2026-03-02 24:00:00
            2026-03-02 13:00 PM             | ?2026-03-02 13:00 PM
            2026-03-02 10:00 EST            | 2026-03-02T15:00
            Jul 5, 2026 3:04:05 PM PDT      | 2026-07-05T22:04:05
            2026-07-02 10:00 Europe/Berlin  | 2026-07-02T08:00
            2026-03-02 10:00 CST            | ?2026-03-02 10:00 CST !invalid_ordered_at
            1772445600                      | ?1772445600
            """)
    void aTimeIsReadAsWrittenOrNotAtAll(String written, String value) {
        assertThat(times(ReadOptions.DETECT, written)).containsExactly(value);
    }

    @Test
    void theLastRowDecidesHowTheFirstIsRead() {
        assertThat(times(ReadOptions.DETECT, "05/02/2026", "13/02/2026")).startsWith("2026-02-05");
        assertThat(times(ReadOptions.DETECT, "05/02/2026", "02/13/2026")).startsWith("2026-05-02");
        assertThat(amounts(ReadOptions.DETECT, "1.234", "2,50")).startsWith("1234");
        assertThat(amounts(ReadOptions.DETECT, "1.234", "2.50")).startsWith("1.234");
    }

    @Test
    void oneColumnDecidesForAnother() {
        assertThat(Reading.of(folder, "order_id;ordered_at;amount;updated_at\n1.001;05.02.2026;2,5;13.02.2026\n")
                        .rows())
                .containsExactly("1001|2026-02-05|2.5|2026-02-13");
    }

    @Test
    void aValueAgainstTheFilesConventionIsMarkedEvenIfSqlCouldReadIt() {
        assertThat(amounts(ReadOptions.DETECT, "1,5", "2,5", "3.5", "4,5"))
                .containsExactly("1.5", "2.5", "3.5 !invalid_amount", "4.5");
        assertThat(amounts(ReadOptions.DETECT.withDecimal(DecimalMark.COMMA), "1.234", "3.5"))
                .containsExactly("1234", "3.5 !invalid_amount");
    }

    @Test
    void badDatesDoNotStopThoseInADeclaredOrder() {
        assertThat(times(
                        ReadOptions.DETECT.withDateOrder(DateOrder.DMY),
                        "2025-03-04 09:00:00",
                        "2025-23-04 09:00:00",
                        "20255-03-04",
                        "04.03.2025",
                        "03/04/2025",
                        "20250304",
                        "45720"))
                .containsExactly(
                        "2025-03-04T09:00",
                        "?2025-23-04 09:00:00",
                        "?20255-03-04",
                        "2025-03-04",
                        "2025-04-03",
                        "2025-03-04",
                        "?45720");
    }

    @Test
    void aZoneMovesOnlyTimesThatHaveNoOffset() {
        assertThat(times(
                        ReadOptions.DETECT.withZone(ZoneId.of("Europe/Berlin")),
                        "2026-01-10 12:00",
                        "2026-07-10 12:00",
                        "2026-07-10T12:00Z",
                        "2026-07-10",
                        "2026-03-29 02:30",
                        "2026-10-25 02:30"))
                .containsExactly(
                        "2026-01-10T11:00",
                        "2026-07-10T10:00",
                        "2026-07-10T12:00",
                        "2026-07-10",
                        "2026-03-29T02:30 !invalid_ordered_at",
                        "2026-10-25T00:30");
    }

    @Test
    void aZonesNameWithSeveralMeaningsIsTheDeclaredZones() {
        assertThat(times(ReadOptions.DETECT.withZone(ZoneId.of("America/Chicago")), "2026-03-02 10:00 CST"))
                .containsExactly("2026-03-02T16:00");
    }

    @Test
    void anIdColumnIsTextOnlyIfMostOfItIs() {
        Reading words = Reading.of(folder, HEADER + "#1001,2026-03-01,5\nso-007,2026-03-01,5\n007,2026-03-01,5\n");
        Reading numbers = Reading.of(folder, HEADER + "1,2026-03-01,5\nC2,2026-03-01,5\n3,2026-03-01,5\n");

        assertThat(words.rows()).containsExactly("2026-03-01|5|#1001", "2026-03-01|5|so-007", "2026-03-01|5|007");
        assertThat(words.notes()).anyMatch(note -> note.startsWith("read 'order_id' as order_ref"));
        assertThat(numbers.rows()).contains("?C2|2026-03-01|5");
        assertThat(numbers.notes()).anyMatch(note -> note.endsWith("--map 'order_id=order_ref' would accept them"));
    }

    @Test
    void anIdThatASpreadsheetShortenedIsNotPaddedWithZeros() {
        assertThat(Reading.of(folder, HEADER + "1.23457E+11,2026-03-01,5\n1.01E+3,2026-03-01,5\n12.0,2026-03-01,5\n")
                        .rows())
                .containsExactly("?1.23457E+11|2026-03-01|5 !invalid_order_id", "1010|2026-03-01|5", "12|2026-03-01|5");
    }

    @Test
    void aDeletionsOtherCellsAreNeitherEvidenceNorFaults() {
        assertThat(Reading.of(folder, "order_id;ordered_at;amount;is_deleted\n1;2026-03-01;2,5;no\n2;45000;3.5;yes\n")
                        .rows())
                .containsExactly("1|2026-03-01|2.5|false", "2|?45000|3.5|true");
    }

    @Test
    void theSummaryCountsWhatWasConvertedRoundedAndUnreadable() {
        Reading reading = Reading.of(
                folder, "order_id;ordered_at;amount\n1;31.01.2026;0,125 €\n2;2026-02-01;n/a\n3;01.02.2026;7\n");

        assertThat(reading.notes())
                .endsWith(
                        "read with ';' between fields, a decimal comma, the day first, amounts in €",
                        "converted 1 number ('0,125 €' on line 2)",
                        "converted 2 dates (first '31.01.2026' on line 2)",
                        "1 money value will be rounded to cents ('0,125 €' on line 2)",
                        "1 unreadable value will be rejected ('n/a' on line 3)");
    }

    @Test
    void aBadValueDoesNotMakeACleanFileNeedConverting() {
        Reading reading = Reading.of(folder, HEADER + "1,2026-03-01,n/a\n2,2026-03-01,0.125\n3,NULL,\n");

        assertThat(reading.upload().converted()).isFalse();
        assertThat(reading.notes())
                .endsWith(
                        "1 money value will be rounded to cents ('0.125' on line 3)",
                        "1 unreadable value will be rejected ('n/a' on line 2)");
    }

    @ParameterizedTest
    @ValueSource(strings = {",", ";"})
    void textThatOnlyLooksLikeAnotherWordIsKeptAndPointedOut(String separator) {
        String text =
                "order_id,ordered_at,amount,sku\n1,2026-03-01,5,Mugs Ltd.\n2,2026-03-01,5,mug.\n3,2026-03-01,5,ｍｕｇ\n";

        Reading reading = Reading.of(folder, text.replace(",", separator));

        assertThat(reading.rows()).endsWith("2|2026-03-01|5|mug.", "3|2026-03-01|5|ｍｕｇ");
        assertThat(reading.notes())
                .endsWith("kept as written 2 one-word values with a full stop or in full-width letters"
                        + " (first 'mug.' on line 3)");
    }

    @Test
    void theFingerprintChangesOnlyWithWhatIsRead() {
        String text = "order_id,ordered_at,amount,net\n1,05/02/2026,5,4\n";
        ReadOptions dayFirst = ReadOptions.DETECT.withDateOrder(DateOrder.DMY);
        String fingerprint = Reading.of(folder, text, dayFirst).fingerprint().text();

        assertThat(List.of(
                        dayFirst.withDateOrder(DateOrder.MDY),
                        dayFirst.withMapping(Map.of("net", "amount")),
                        dayFirst.withZone(ZoneId.of("Asia/Tokyo"))))
                .map(options -> Reading.of(folder, text, options).fingerprint().text())
                .doesNotContain(fingerprint);
        assertThat(Reading.of(
                                folder,
                                text,
                                dayFirst.withDecimal(DecimalMark.COMMA).withZone(ZoneId.of("UTC")))
                        .fingerprint()
                        .text())
                .isEqualTo(fingerprint);
    }

    @Test
    void aFingerprintOfTheFirstVersionIsStillRecognised() {
        String stored = "a908492df0442c763bf922c21b54149621e36f1b46556241c7229efaa73e6c62:709270dc79b3";
        byte[] content =
                "Nr;ordered_at;amount;sku\n1;31.01.2026 10:00;2,50;café\n".getBytes(StandardCharsets.ISO_8859_1);
        ReadOptions options = ReadOptions.DETECT.withMapping(Map.of("Nr", "order_id"));

        assertThat(Reading.of(folder, content, options.withZone(ZoneId.of("Europe/Berlin")))
                        .fingerprint()
                        .matches(stored))
                .isTrue();
        assertThat(Reading.of(folder, content, options).fingerprint().matches(stored))
                .isFalse();
    }

    private List<String> amounts(ReadOptions options, String... written) {
        return column("1,2026-03-01,\"%s\"\n", options, written).stream()
                .map(row -> row.replace("1|2026-03-01|", ""))
                .toList();
    }

    private List<String> times(ReadOptions options, String... written) {
        return column("1,\"%s\",5\n", options, written).stream()
                .map(row -> row.substring("1|".length()).replace("|5", ""))
                .toList();
    }

    private List<String> column(String row, ReadOptions options, String... written) {
        StringBuilder text = new StringBuilder(HEADER);
        for (String value : written) {
            text.append(row.replace("%s", value));
        }
        return Reading.of(folder, text.toString(), options.withRepeats(ReadOptions.Repeats.LAST_WINS))
                .rows();
    }
}
