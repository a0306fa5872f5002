package dev.firn.review.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.review.report.Document;
import dev.firn.review.report.PlainText;
import dev.firn.sql.Name;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DataChangeTest {
    private static List<TableDiff> revenue(int before, int after) {
        return List.of(new TableDiff(
                Name.of("GOLD", "DAYS"),
                TableDiff.Presence.BOTH,
                2,
                2,
                0,
                0,
                1,
                List.of("PAID"),
                List.of(),
                List.of(),
                List.of(new TableDiff.Total("PAID", BigDecimal.valueOf(before), BigDecimal.valueOf(after))),
                List.of()));
    }

    @Test
    void theTotalsOfTheFilesStandApartFromThoseOfMadeUpRows() {
        Document document = new Document();
        new DataChange(revenue(9100, 9630), Optional.of(revenue(100, 130)), true).describe(document);

        assertThat(PlainText.render(document))
                .containsPattern("on your files.*\n +gold.days.paid +100 +130 +\\+30\n")
                .containsPattern("on made-up rows.*\n +gold.days.paid +\\+500\n")
                .doesNotContain("9630");
    }
}
