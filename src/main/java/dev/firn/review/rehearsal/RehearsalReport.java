package dev.firn.review.rehearsal;

import dev.firn.pipeline.Correction;
import dev.firn.review.report.Document;
import dev.firn.review.report.Picture;
import dev.firn.review.report.Report;
import dev.firn.schema.Names;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How a rehearsal went.
 *
 * @param reprocessed what it took to bring old rows in line with a changed rule
 * @param diff empty if the pipeline did not get far enough to have one
 */
public record RehearsalReport(
        String comparison,
        List<Fault> faults,
        List<String> done,
        Optional<Correction> reprocessed,
        Optional<List<TableDiff>> diff,
        List<Noted> differences,
        List<String> notChecked,
        Picture lineage)
        implements Report {

    /** Something that fails the rehearsal. The stage is deploy, lost rows, load, run, check or schema; under --strict, also undeclared, declaration or unchecked. */
    record Fault(String stage, String message) {}

    /** A difference, with the reason if the change declares it. */
    record Noted(String name, String what, Optional<String> reason) {}

    @Override
    public boolean passed() {
        return faults.isEmpty();
    }

    @Override
    public Document document() {
        Document document = new Document().title("Rehearsal: " + verdict()).paragraph(comparison);
        if (!passed()) {
            document.section("Failures");
            faults.forEach(fault -> document.paragraph(Stream.concat(
                            Stream.of(new Document.Strong(fault.stage())),
                            fault.message().strip().lines())
                    .toArray()));
        }
        reprocessed.ifPresent(correction -> document.section("After the real deploy")
                .paragraph(
                        new Document.Strong("The real deploy will need firn reprocess too."),
                        "A rule has changed, and the checks fail until the rows from before it are brought in line. Here that took:")
                .bullets(correction.tables().stream()
                        .map(table -> "%s: %d added, %d changed, %d removed"
                                .formatted(table.name(), table.added(), table.changed(), table.removed()))
                        .toList()));
        if (!differences.isEmpty()) {
            document.section("Differences from the base")
                    .bullets(differences.stream()
                            .map(each -> each.what()
                                    + each.reason().map(" Declared: "::concat).orElse(""))
                            .toList());
        }
        document.section("What was done").bullets(done);
        document.section("Data diff against the base, on the same rows");
        diff.ifPresentOrElse(
                tables -> describe(tables, document),
                () -> document.paragraph("None was made, since the pipeline did not get through."));
        return document.diagram("Lineage", lineage).section("Not checked").bullets(notChecked);
    }

    private static void describe(List<TableDiff> tables, Document document) {
        List<TableDiff> changed =
                tables.stream().filter(table -> !table.isEmpty()).toList();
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
        List<List<Object>> totals = changed.stream()
                .flatMap(table ->
                        table.totals().stream().filter(TableDiff.Total::moved).map(total -> cells(table, total)))
                .toList();
        if (!totals.isEmpty()) {
            document.table(List.of("Total that moved", "Before", "After", "Difference"), totals);
        }
        List<String> examples = changed.stream()
                .flatMap(table ->
                        table.examples().stream().map(example -> table.table().display() + ", " + example))
                .toList();
        if (!examples.isEmpty()) {
            document.paragraph("For example:").bullets(examples);
        }
        List<String> same = tables.stream()
                .filter(TableDiff::isEmpty)
                .map(table -> table.table().display())
                .toList();
        if (!same.isEmpty()) {
            document.paragraph("Unchanged: " + String.join(", ", same) + ".");
        }
    }

    private static List<Object> cells(TableDiff table, TableDiff.Total total) {
        BigDecimal difference = total.after().subtract(total.before());
        return List.of(
                table.table().display() + "." + Names.column(total.column()),
                total.before().toPlainString(),
                total.after().toPlainString(),
                new Document.Strong((difference.signum() > 0 ? "+" : "") + difference.toPlainString()));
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

    @Override
    public JsonNode json() {
        ObjectNode report = JsonMapper.shared()
                .createObjectNode()
                .put("passed", passed())
                .put("verdict", verdict())
                .put("comparison", comparison)
                .put("needs_reprocess", reprocessed.isPresent());
        ArrayNode failures = report.putArray("failures");
        faults.forEach(fault -> failures.addObject()
                .put("stage", fault.stage())
                .put("message", fault.message().strip()));
        ArrayNode tables = report.putArray("tables");
        diff.ifPresent(all -> all.forEach(table -> describe(table, tables.addObject())));
        ArrayNode noted = report.putArray("differences");
        differences.forEach(each -> noted.addObject()
                .put("name", each.name())
                .put("what", each.what())
                .put("declared", each.reason().orElse(null)));
        notChecked.forEach(report.putArray("not_checked")::add);
        return report;
    }

    private static void describe(TableDiff table, ObjectNode node) {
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

    private String verdict() {
        if (!passed()) {
            return "failed (" + faults.stream().map(Fault::stage).distinct().collect(Collectors.joining(", ")) + ")";
        }
        long changed = diff.stream()
                .flatMap(List::stream)
                .filter(table -> !table.isEmpty())
                .count();
        return "passed, " + (changed == 0 ? "no data change" : "with changes in " + Names.count(changed, "table"))
                + (changed == 0 && !differences.isEmpty()
                        ? ", " + Names.count(differences.size(), "other difference")
                        : "")
                + (reprocessed.isPresent() ? "; needs firn reprocess" : "");
    }
}
