package dev.firn.review.rehearsal;

import dev.firn.review.report.Document;
import dev.firn.schema.Names;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * The data diff as a reviewer reads it.
 *
 * @param tables on all the rows
 * @param onFiles on the user's files alone, if there are any and a total has moved
 */
record DataChange(List<TableDiff> tables, Optional<List<TableDiff>> onFiles, boolean hasMadeUpRows) {
    /** How many made-up rows a new table took says nothing. */
    List<TableDiff> changed() {
        return tables.stream()
                .filter(table -> !table.isEmpty() && !(hasMadeUpRows && table.presence() == TableDiff.Presence.NEW))
                .toList();
    }

    void describe(Document document) {
        List<TableDiff> changed = changed();
        if (changed.isEmpty()) {
            document.paragraph("No data change in any of %s.".formatted(Names.count(tables.size(), "table")));
            return;
        }
        document.table(
                List.of("Table", "Rows before", "Rows after", "Added", "Removed", "Changed", "Columns"),
                changed.stream()
                        .map(table -> List.<Object>of(
                                table.table().display(),
                                table.rowsBefore(),
                                table.rowsAfter(),
                                table.added(),
                                table.removed(),
                                table.changed(),
                                columns(table)))
                        .toList());
        Map<String, TableDiff.Total> own = moved(onFiles.orElse(List.of()));
        if (!own.isEmpty()) {
            document.table(
                    List.of("Total that moved on your files", "Before", "After", "Difference"),
                    own.entrySet().stream()
                            .map(total -> List.<Object>of(
                                    total.getKey(),
                                    total.getValue().before().toPlainString(),
                                    total.getValue().after().toPlainString(),
                                    signed(total.getValue().difference())))
                            .toList());
        } else if (onFiles.isPresent() && hasMadeUpRows) {
            document.paragraph("No total moves on your files.");
        }
        List<List<Object>> rest = new ArrayList<>();
        moved(hasMadeUpRows ? tables : List.of()).forEach((name, total) -> {
            BigDecimal more = total.difference()
                    .subtract(Optional.ofNullable(own.get(name))
                            .map(TableDiff.Total::difference)
                            .orElse(BigDecimal.ZERO));
            if (more.signum() != 0) {
                rest.add(List.of(name, signed(more)));
            }
        });
        if (!rest.isEmpty()) {
            document.table(List.of("Total that moved on made-up rows", "Difference"), rest);
        }
        List<String> examples = (own.isEmpty() ? changed : onFiles.orElseThrow())
                .stream()
                        .flatMap(table -> table.examples().stream()
                                .map(example -> table.table().display() + ", " + example))
                        .toList();
        if (!examples.isEmpty()) {
            document.paragraph("For example:").shortList(examples);
        }
        List<String> same = tables.stream()
                .filter(TableDiff::isEmpty)
                .map(table -> table.table().display())
                .toList();
        document.folded(Names.count(same.size(), "other table") + " unchanged", same);
    }

    private static Map<String, TableDiff.Total> moved(List<TableDiff> tables) {
        Map<String, TableDiff.Total> totals = new LinkedHashMap<>();
        tables.stream()
                .filter(TableDiff::movesTotals)
                .forEach(table -> table.totals().stream()
                        .filter(TableDiff.Total::moved)
                        .forEach(total ->
                                totals.put(table.table().display() + "." + Names.column(total.column()), total)));
        return totals;
    }

    private static Document.Strong signed(BigDecimal difference) {
        return new Document.Strong((difference.signum() > 0 ? "+" : "") + difference.toPlainString());
    }

    private static String columns(TableDiff table) {
        if (table.presence() != TableDiff.Presence.BOTH) {
            return table.presence() == TableDiff.Presence.NEW ? "the table is new" : "the table is gone";
        }
        List<String> parts = new ArrayList<>();
        table.addedColumns()
                .forEach(column -> parts.add("%s is new, set in %s"
                        .formatted(Names.column(column.name()), Names.count(column.filled(), "row"))));
        if (!table.removedColumns().isEmpty()) {
            parts.add(Names.columns(table.removedColumns()) + " gone");
        }
        if (!table.changedColumns().isEmpty()) {
            parts.add(Names.columns(table.changedColumns()) + " changed");
        }
        return String.join("; ", parts);
    }

    static void describe(TableDiff table, ObjectNode node) {
        node.put("table", table.table().display())
                .put("rows_before", table.rowsBefore())
                .put("rows_after", table.rowsAfter())
                .put("added", table.added())
                .put("removed", table.removed())
                .put("changed", table.changed());
        table.changedColumns().stream().map(Names::column).forEach(node.putArray("changed_columns")::add);
        table.addedColumns().stream()
                .map(column -> Names.column(column.name()))
                .forEach(node.putArray("added_columns")::add);
        table.removedColumns().stream().map(Names::column).forEach(node.putArray("removed_columns")::add);
        ObjectNode totals = node.putObject("totals");
        table.totals()
                .forEach(total -> totals.putObject(Names.column(total.column()))
                        .put("before", total.before())
                        .put("after", total.after()));
    }
}
