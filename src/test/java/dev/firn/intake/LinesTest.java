package dev.firn.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.ReadOptions.Repeats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that share an id. */
class LinesTest {
    private static final String HEADER = "order_id,ordered_at,amount,updated_at\n";

    private static final String TWO_LINES = "1,2026-03-01,5,a\n2,2026-03-01,6,a\n1,2026-03-01,7,b\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {",", ";"})
    void orderLinesAreCountedWhetherOrNotTheFileIsConverted(String separator) {
        String text = HEADER + """
                7,2026-03-01,1,
                100,2026-03-01,1,
                100.0,2026-03-01,2,
                0100,2026-03-01,2,NULL
                10,2026-03-01,1,2026-03-02
                10,2026-03-01,2,2026-03-02
                """;

        assertThatThrownBy(() -> Reading.of(folder, text.replace(",", separator)))
                .hasMessageContainingAll(":3: error [unclear-lines]", "3 rows share 1 order_id value");
        assertThat(Reading.of(folder, text.replace(",", separator), ReadOptions.DETECT.withRepeats(Repeats.LAST_WINS))
                        .notes())
                .anyMatch(note -> note.startsWith("5 rows share 2 order_id values, with different values and no"
                        + " updated_at to tell them apart (first on line 3)"));
    }

    @Test
    void exactRepeatsVersionsAndRejectsAreNotOrderLines() {
        Reading reading = Reading.of(folder, HEADER + """
                1,2026-03-01,5.0,
                1,2026-03-01,5.00,
                2,2026-03-01,5,2026-03-01
                2,2026-03-01,6,2026-03-02
                ,2026-03-01,5,
                ,2026-03-01,6,
                """);

        assertThat(reading.notes()).noneMatch(note -> note.contains("share"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sku", "line_number", "Product ID", "LineItem"})
    void rowsThatDifferAsLinesDoAreRefusedUntilAnOptionSaysWhatTheyAre(String column) {
        String text = "order_id,ordered_at,amount," + column + "\n" + TWO_LINES;

        assertThatThrownBy(() -> Reading.of(folder, text))
                .hasMessageContainingAll(":2: error [unclear-lines]", "'" + column + "'", "--lines", "--last-wins");
        Reading lastWins = Reading.of(folder, text, ReadOptions.DETECT.withRepeats(Repeats.LAST_WINS));
        assertThat(lastWins.rows()).hasSize(3);
        assertThat(lastWins.upload().positions()).doesNotContainKey("line_number");
    }

    @Test
    void onlyAVersionOrAFeedWithoutLinesLeavesNoDoubt() {
        String text = "order_id,ordered_at,amount,sku\n" + TWO_LINES;
        String versioned = text.replace("\n", ",2026-03-02\n").replace("sku,2026-03-02", "sku,updated_at");

        assertThat(Reading.of(folder, versioned.replace("b,2026-03-02", "b,2026-03-03"))
                        .rows())
                .hasSize(3);
        for (String unclear : List.of(
                versioned,
                versioned.replace("2026-03-02", ""),
                text.replace("03-01,7", "03-02,7"),
                text.replace("sku", "item_name").replace(",7,", ",5,"))) {
            assertThatThrownBy(() -> Reading.of(folder, unclear)).as(unclear).hasMessageContaining("[unclear-lines]");
        }
        assertThat(Reading.of(Reading.ORDERS_WITHOUT_ROLES, folder, text.getBytes(UTF_8), ReadOptions.DETECT)
                        .notes())
                .anyMatch(note -> note.endsWith("add them up first"));
    }

    @Test
    void everyLineGetsANumberThatIsNotNullAndOneWithoutAnIdIsPointedOut() throws IOException {
        Reading reading = Reading.of(
                folder,
                "order_id,ordered_at,amount\n1,2026-03-01,0.125\n,,3\n1,2\n",
                ReadOptions.DETECT.withRepeats(Repeats.LINES).withDecimal(DecimalMark.POINT));

        assertThat(Files.readAllLines(reading.upload().file()))
                .endsWith("1,2026-03-01,0.125,\"\",2,", ",,3,\"\",3,", "1,2,,\"\",4,ragged_row");
        assertThat(reading.notes()).anyMatch(note -> note.startsWith("1 line without an id will be rejected"));
    }

    @Test
    void oneBadLineInEveryOrderWouldRejectThemAll() {
        String text = "order_id,ordered_at,amount\n" + "1,2026-03-01,5\n1,,free\n2,2026-03-01,5\n2,,free\n".repeat(3);
        ReadOptions lines = ReadOptions.DETECT.withRepeats(Repeats.LINES);

        assertThatThrownBy(() -> Reading.of(folder, text, lines)).hasMessageContainingAll("[all-rejected]", "'free'");
        assertThat(Reading.of(folder, text.replace("2,,free", "2,,-1"), lines).rows())
                .hasSize(12);
    }

    @Test
    void anAmountThatIsTheSameOnAllOfEachOrdersLinesIsPointedOut() {
        String text = "order_id,ordered_at,amount\n1,2026-03-01,5\n1,2026-03-01,5\n2,2026-03-01,7\n2,2026-03-01,7\n";
        ReadOptions lines = ReadOptions.DETECT.withRepeats(Repeats.LINES);

        assertThat(Reading.of(folder, text, lines).notes())
                .anyMatch(note -> note.contains("--map 'amount=order_total'"));
        assertThat(Reading.of(folder, text + "2,2026-03-01,1\n", lines).notes())
                .noneMatch(note -> note.contains("order_total"));
    }

    @Test
    void aTotalIsReadOnlyForLinesOrInPlaceOfAnAmount() {
        String text = "order_id,ordered_at,amount,Order Total\n1,2026-03-01,5,n/a\n";

        assertThat(Reading.of(folder, text).rows()).containsExactly("1|2026-03-01|5");
        assertThat(Reading.of(folder, "order_id,ordered_at,Order Total\n1,2026-03-01,9\n")
                        .upload()
                        .positions())
                .containsKey("order_total");
    }
}
