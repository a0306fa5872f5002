package dev.firn.review.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.sql.Name;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TableDiffTest {
    @Test
    void rowsArePairedByTheLeadingColumnsThatAreUnique() {
        TableDiff diff = diff(
                table("DAY CHANNEL REVENUE", "mon web 10.50", "mon app 5.00", "tue web 1.00"),
                table("DAY CHANNEL REVENUE", "mon app 5.0000", "mon web 12.50", "wed web 2.00"));

        assertThat(List.of(diff.added(), diff.removed(), diff.changed())).containsExactly(1, 1, 1);
        assertThat(diff.changedColumns()).containsExactly("REVENUE");
        assertThat(diff.examples())
                .containsExactly(
                        "day mon, channel web: revenue from 10.50 to 12.50",
                        "day tue, channel web: removed",
                        "day wed, channel web: added");
        assertThat(diff.totals())
                .containsExactly(new TableDiff.Total("REVENUE", new BigDecimal("16.50"), new BigDecimal("19.5000")));
    }

    @Test
    void aPrimaryKeyIsPreferredWhereverItStands() {
        TableDiff diff = TableDiff.between(
                Name.of("T"), table("NAME SHOP_ID", "old 1"), table("NAME SHOP_ID", "new 1"), List.of("SHOP_ID"));

        assertThat(diff.examples()).containsExactly("shop_id 1: name from old to new");
        assertThat(diff.totals()).isEmpty();
    }

    @Test
    void aDoubledRowIsAdded() {
        TableDiff diff =
                diff(table("SKU UNITS", "tent 1", "rope NULL"), table("SKU UNITS", "tent 1", "tent 1", "rope NULL"));

        assertThat(List.of(diff.added(), diff.removed(), diff.changed())).containsExactly(1, 0, 0);
    }

    @Test
    void aNewColumnChangesNoRow() {
        TableDiff diff = diff(table("SKU NOTE", "tent a", "rope b"), table("SKU COUPON", "tent spring", "rope NULL"));

        assertThat(List.of(diff.added(), diff.removed(), diff.changed())).containsOnly(0);
        assertThat(diff.addedColumns()).containsExactly(new TableDiff.NewColumn("COUPON", 1));
        assertThat(diff.removedColumns()).containsExactly("NOTE");
    }

    @Test
    void aNewTableHasOnlyAddedRows() {
        TableDiff diff = diff(new Contents.Table(List.of(), List.of()), table("SKU", "tent", "rope"));

        assertThat(List.of(diff.added(), diff.removed(), diff.changed())).containsExactly(2, 0, 0);
        assertThat(diff.presence()).isEqualTo(TableDiff.Presence.NEW);
    }

    private static TableDiff diff(Contents.Table before, Contents.Table after) {
        return TableDiff.between(Name.of("T"), before, after, List.of());
    }

    private static Contents.Table table(String columns, String... rows) {
        return new Contents.Table(
                List.of(columns.split(" ", -1)),
                Stream.of(rows)
                        .map(row -> Stream.of(row.split(" ", -1))
                                .map(TableDiffTest::value)
                                .toList())
                        .toList());
    }

    private static Object value(String cell) {
        return cell.equals("NULL") ? null : cell.matches("[0-9.]+") ? new BigDecimal(cell) : cell;
    }
}
