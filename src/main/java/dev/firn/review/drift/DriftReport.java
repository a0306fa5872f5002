package dev.firn.review.drift;

import dev.firn.failure.Secrets;
import dev.firn.review.report.Document;
import dev.firn.review.report.Report;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How a database differs from its applied migrations.
 *
 * @param compared how many objects were
 * @param statements all that puts it back, with the tasks suspended around it if need be
 */
public record DriftReport(
        String environment, int compared, List<Deviation> deviations, List<String> statements, List<String> notCompared)
        implements Report {
    /**
     * One difference.
     *
     * @param aspect {@code object} for one that is missing or extra, {@code grant}, or the column or property
     * @param description follows the object's name in a sentence
     * @param sql empty if that of an earlier difference mends this one too
     */
    public record Deviation(ObjectKey object, String aspect, String description, List<String> sql) {
        public String sentence() {
            return "The " + object + " " + description + ".";
        }
    }

    @Override
    public boolean passed() {
        return deviations.isEmpty();
    }

    /** The statements as a file to run. A mend that SQL cannot do is a comment. */
    public String script() {
        return statements.stream()
                .map(DriftReport::withoutSecret)
                .map(sql -> sql.lines().allMatch(line -> line.startsWith("--")) ? sql + "\n" : sql + ";\n")
                .collect(Collectors.joining());
    }

    /** Run with its secret hidden, the statement would do harm. */
    private static String withoutSecret(String sql) {
        String shown = Secrets.hide(sql);
        return shown.equals(sql)
                ? sql
                : ("Put the secret back into this, and run it:\n" + shown).replaceAll("(?m)^", "-- ");
    }

    @Override
    public Document document() {
        Document document = new Document()
                .title("Drift in %s: %s"
                        .formatted(
                                environment,
                                passed()
                                        ? "none"
                                        : deviations.size()
                                                + (deviations.size() == 1 ? " difference" : " differences")))
                .paragraph("%d objects were compared with what the applied migrations make.".formatted(compared));
        if (!passed()) {
            document.bullets(deviations.stream().map(Deviation::sentence).toList())
                    .paragraph(
                            "To keep a change, make it in a migration too. To undo it, run its SQL as the objects' owner.")
                    .listing("The SQL that puts it back", script());
        }
        return notCompared.isEmpty()
                ? document
                : document.section("Not compared").bullets(notCompared);
    }

    @Override
    public JsonNode json() {
        ObjectNode json = JsonMapper.shared()
                .createObjectNode()
                .put("environment", environment)
                .put("passed", passed())
                .put("compared", compared);
        ArrayNode differences = json.putArray("differences");
        deviations.forEach(each -> differences
                .addObject()
                .put("object", each.object().toString())
                .put("aspect", each.aspect())
                .put("description", each.sentence()));
        json.put("sql", script());
        notCompared.forEach(json.putArray("not_compared")::add);
        return json;
    }
}
