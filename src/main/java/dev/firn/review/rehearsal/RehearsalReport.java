package dev.firn.review.rehearsal;

import dev.firn.pipeline.Correction;
import dev.firn.review.report.Document;
import dev.firn.review.report.Picture;
import dev.firn.review.report.Report;
import dev.firn.schema.Names;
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
 * @param setAside the objects and statements that did not run, each with its cause
 * @param assumed the objects that no migration makes
 */
public record RehearsalReport(
        String comparison,
        List<Fault> faults,
        List<String> done,
        Optional<Correction> reprocessed,
        Optional<DataChange> diff,
        List<Noted> differences,
        List<String> setAside,
        List<String> assumed,
        List<String> notChecked,
        Picture lineage)
        implements Report {

    /** Something that fails the gate. The stage is a word or two for its kind, such as deploy or lost rows. */
    public record Fault(String stage, FileLine place, String message) {
        public void describe(Document document) {
            document.paragraph(Stream.concat(
                            Stream.of(new Document.Strong(stage + ", " + place)),
                            message.strip().lines())
                    .toArray());
        }

        public void describe(ObjectNode node) {
            node.put("stage", stage)
                    .put("path", place.path())
                    .put("line", place.line())
                    .put("message", message.strip());
        }
    }

    /** A difference, with what would declare it, and the reason if the change does. */
    record Noted(String name, String aspect, String declaration, String what, Optional<String> reason) {}

    @Override
    public boolean passed() {
        return faults.isEmpty();
    }

    @Override
    public Document document() {
        Document document = new Document().title("Rehearsal: " + verdict()).paragraph(comparison);
        if (!passed()) {
            document.section("Failures");
            faults.forEach(fault -> fault.describe(document));
        }
        describeResults(document);
        document.section("What was done").bullets(done).diagram("Lineage", lineage);
        describeLimits(document, List.of());
        return document;
    }

    /** A difference that is among the failures is not told of again. */
    public void describeResults(Document document) {
        reprocessed.ifPresent(correction -> document.section("After the real deploy")
                .paragraph(
                        new Document.Strong("The real deploy will need firn reprocess too."),
                        "A rule has changed, and the checks fail until the rows from before it are brought in line. Here that took:")
                .bullets(correction.tables().stream()
                        .map(table -> "%s: %d added, %d changed, %d removed"
                                .formatted(table.name(), table.added(), table.changed(), table.removed()))
                        .toList()));
        boolean failsForThem = faults.stream().anyMatch(fault -> fault.stage().equals("undeclared"));
        List<String> accepted = differences.stream()
                .filter(each -> each.reason().isPresent() || !failsForThem)
                .map(each ->
                        each.what() + each.reason().map(" Declared: "::concat).orElse(""))
                .toList();
        if (!accepted.isEmpty()) {
            document.section("Differences from the base").shortList(accepted);
        }
        diff.ifPresent(data -> data.describe(document.section("Data diff against the base, on the same rows")));
    }

    /** Whether it tells of this setting of an object, or of this grantee's privileges on it. */
    public boolean tells(String name, String aspect) {
        String last = aspect.replaceFirst("^(database )?role ", "").replace(' ', '_');
        return differences.stream()
                        .anyMatch(each ->
                                each.name().equals(name) && each.aspect().equalsIgnoreCase(last))
                || faults.stream()
                        .anyMatch(fault ->
                                aspect.equals("setting") && fault.place().path().equals(name));
    }

    public void describeLimits(Document document, List<String> more) {
        if (!setAside.isEmpty()) {
            document.section("Set aside, since it did not run").shortList(setAside);
        }
        if (!assumed.isEmpty()) {
            document.section("Taken to exist, though no migration makes it").shortList(assumed);
        }
        document.section("Not checked")
                .shortList(Stream.concat(more.stream(), notChecked.stream())
                        .distinct()
                        .toList());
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
        faults.forEach(fault -> fault.describe(failures.addObject()));
        ArrayNode tables = report.putArray("tables");
        diff.ifPresent(data -> data.tables().forEach(table -> DataChange.describe(table, tables.addObject())));
        ArrayNode onFiles = report.putArray("tables_on_files");
        diff.flatMap(DataChange::onFiles)
                .ifPresent(all -> all.forEach(table -> DataChange.describe(table, onFiles.addObject())));
        ArrayNode noted = report.putArray("differences");
        differences.forEach(each -> noted.addObject()
                .put("name", each.name())
                .put("declaration", each.declaration())
                .put("what", each.what())
                .put("declared", each.reason().orElse(null)));
        setAside.forEach(report.putArray("set_aside")::add);
        assumed.forEach(report.putArray("assumed")::add);
        notChecked.forEach(report.putArray("not_checked")::add);
        return report;
    }

    public String verdict() {
        if (!passed()) {
            return "failed (" + faults.stream().map(Fault::stage).distinct().collect(Collectors.joining(", ")) + ")";
        }
        long changed = diff.map(data -> data.changed().size()).orElse(0);
        return "passed, " + (changed == 0 ? "no data change" : "with changes in " + Names.count(changed, "table"))
                + (changed == 0 && !differences.isEmpty()
                        ? ", " + Names.count(differences.size(), "other difference")
                        : "")
                + (reprocessed.isPresent() ? "; needs firn reprocess" : "");
    }
}
