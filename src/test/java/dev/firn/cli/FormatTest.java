package dev.firn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.print.Format;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class FormatTest {
    private static final List<String> COLUMNS = List.of("note", "amount", "at");
    private static final List<List<?>> ROWS = List.of(
            Arrays.asList("a,\"b\"\n", new BigDecimal("-10.50"), LocalDateTime.of(2026, 3, 1, 9, 0)),
            Arrays.asList("", new BigDecimal("1E+3"), null));

    @Test
    void tableAlignsNumbersRightAndSpellsOutControlCharacters() {
        assertThat(print(Format.TABLE, COLUMNS, ROWS)).isEqualToNormalizingNewlines("""
                note     amount  at
                -------  ------  -------------------
                a,"b"\\n  -10.50  2026-03-01T09:00:00
                           1000  NULL
                """);
    }

    @Test
    void csvTellsNullFromEmptyText() {
        assertThat(print(Format.CSV, COLUMNS, ROWS))
                .isEqualTo("note,amount,at\n\"a,\"\"b\"\"\n\",-10.50,2026-03-01T09:00:00\n\"\",1000,\n");
    }

    @Test
    void csvKeepsFormulasAsText() {
        List<List<?>> rows = List.of(List.of("=1+1"), List.of("-2+3"), List.of("-2.5"), List.of("a=b"));
        assertThat(print(Format.CSV, List.of("x"), rows)).isEqualTo("x\n'=1+1\n'-2+3\n-2.5\na=b\n");
    }

    @Test
    void jsonIsOneArrayWithExactDecimals() {
        assertThat(print(Format.JSON, COLUMNS, ROWS)).isEqualTo("""
                [
                  {"note": "a,\\"b\\"\\n", "amount": -10.50, "at": "2026-03-01T09:00:00"},
                  {"note": "", "amount": 1000, "at": null}
                ]
                """);
        assertThat(print(Format.JSON, COLUMNS, List.of())).isEqualTo("[]\n");
    }

    @Test
    void jsonLosesNoColumnToARepeatedLabelAndStaysValidWithoutAFiniteNumber() {
        assertThat(print(Format.JSON, List.of("a", "a", "a_2"), List.of(List.of(1, Double.NaN, true))))
                .contains("{\"a\": 1, \"a_3\": \"NaN\", \"a_2\": true}");
    }

    private static String print(Format format, List<String> columns, List<List<?>> rows) {
        StringWriter text = new StringWriter();
        format.print(new PrintWriter(text), columns, rows);
        return text.toString();
    }
}
