package dev.firn.review.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.review.rehearsal.Contents.Unloaded;
import dev.firn.review.rehearsal.Contents.UnloadedColumn;
import dev.firn.sql.Name;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableDiffTest {
    @TempDir
    Path folder;

    @Test
    void rowsArePairedByTheLeadingColumnsThatAreUnique() {
        TableDiff diff = diff(
                table("DAY CHANNEL REVENUE", "mon web 10.50", "mon app 5.00", "tue web 1.00"),
                table("DAY CHANNEL REVENUE", "mon app 5.0000", "mon web 12.50", "wed web 2.00"));

        assertThat(List.of(diff.added(), diff.removed(), diff.changed())).containsExactly(1L, 1L, 1L);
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
        TableDiff diff = diff(table("NAME SHOP_ID", "old 1"), table("NAME SHOP_ID", "new 1"), List.of("SHOP_ID"));

        assertThat(diff.examples()).containsExactly("shop_id 1: name from old to new");
        assertThat(diff.totals()).isEmpty();
    }

    @Test
    void aDoubledRowIsAdded() {
        TableDiff diff =
                diff(table("SKU UNITS", "tent 1", "rope NULL"), table("SKU UNITS", "tent 1", "tent 1", "rope NULL"));

        assertThat(List.of(diff.added(), diff.removed(), diff.changed())).containsExactly(1L, 0L, 0L);
    }

    @Test
    void aNewColumnChangesNoRow() {
        TableDiff diff = diff(table("SKU NOTE", "tent a", "rope b"), table("SKU COUPON", "tent spring", "rope NULL"));

        assertThat(List.of(diff.added(), diff.removed(), diff.changed())).containsOnly(0L);
        assertThat(diff.addedColumns()).containsExactly(new TableDiff.NewColumn("COUPON", 1));
        assertThat(diff.removedColumns()).containsExactly("NOTE");
    }

    @Test
    void aNewTableHasOnlyAddedRows() {
        TableDiff diff = diff(Unloaded.ABSENT, table("SKU", "tent", "rope"));

        assertThat(List.of(diff.added(), diff.removed(), diff.changed())).containsExactly(2L, 0L, 0L);
        assertThat(diff.presence()).isEqualTo(TableDiff.Presence.NEW);
    }

    private TableDiff diff(Unloaded before, Unloaded after) {
        return diff(before, after, List.of());
    }

    private TableDiff diff(Unloaded before, Unloaded after, List<String> primaryKey) {
        try (DataDiff data = new DataDiff(folder)) {
            return data.between(Name.of("T"), before, after, primaryKey, Set.of());
        }
    }

    /** A column is a number, with the decimals of its first value, if that is one. */
    private Unloaded table(String columns, String... rows) {
        String[] names = columns.split(" ", -1);
        String[] first = rows[0].split(" ", -1);
        try {
            return new Unloaded(
                    IntStream.range(0, names.length)
                            .mapToObj(index -> new UnloadedColumn(
                                    names[index],
                                    first[index].matches("[0-9.]+")
                                            ? OptionalInt.of(new BigDecimal(first[index]).scale())
                                            : OptionalInt.empty()))
                            .toList(),
                    Files.write(
                            Files.createTempFile(folder, "rows", ".csv"),
                            Stream.of(rows)
                                    .map(row -> "0," + row.replace(' ', ',').replace("NULL", ""))
                                    .toList()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
