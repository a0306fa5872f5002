package dev.firn.review.drift;

import dev.firn.failure.Secrets;
import dev.firn.review.report.Document;
import dev.firn.review.report.Report;
import dev.firn.schema.ddl.DdlStep;
import dev.firn.schema.diff.ObjectProperties;
import dev.firn.schema.diff.SchemaChange;
import dev.firn.sql.ObjectKind;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How a database differs from its applied migrations.
 *
 * @param compared how many objects were
 * @param deviations each goes from what is there to what should be
 * @param statements all that puts it back, with the tasks suspended around it if need be
 */
public record DriftReport(
        String environment,
        int compared,
        List<SchemaChange> deviations,
        List<DdlStep> statements,
        List<String> notCompared)
        implements Report {
    private static final Map<ObjectKind, String> EMPTY_AGAIN = Map.of(
            ObjectKind.TABLE, "It comes back empty. UNDROP TABLE brings its rows too, within its retention.",
            ObjectKind.STREAM, "It comes back empty: run firn reprocess afterwards.",
            ObjectKind.PIPE, "A new pipe does not know which files the old one loaded.");

    public static String sentence(SchemaChange change) {
        boolean isExtra = change.after().isEmpty();
        String description;
        if (change instanceof SchemaChange.ObjectChange) {
            description = isExtra ? "is extra: no migration creates it" : "is missing";
        } else if (change instanceof SchemaChange.GrantChange grant) {
            description = (isExtra ? "has an extra grant of " : "lacks the grant of ")
                    + grant.text()
                            .replaceFirst(
                                    " (on|in) " + Pattern.quote(change.object().toString()), "");
        } else if (change instanceof SchemaChange.KeyChange key) {
            description = (isExtra ? "has the extra " : "lacks the ") + key.text();
        } else if (change instanceof SchemaChange.ColumnChange
                && (isExtra || change.before().isEmpty())) {
            description = (isExtra ? "has the extra " : "lacks the ") + change.aspect();
        } else if (ObjectProperties.isModifier(change.aspect())) {
            description = isExtra ? "is %s, and should not be".formatted(change.aspect()) : "is not " + change.aspect();
        } else {
            description = "differs in its %s: %s, and not %s"
                    .formatted(
                            change.aspect(),
                            change.excerpts().get(0),
                            change.excerpts().get(1));
        }
        return Secrets.hide("The " + change.object() + " " + description + ".");
    }

    @Override
    public boolean passed() {
        return deviations.isEmpty();
    }

    /** The statements as a file to run. A mend that SQL cannot do is a comment. */
    public String script() {
        return statements.stream()
                .map(this::noted)
                .map(DriftReport::withoutSecret)
                .collect(Collectors.joining());
    }

    /** What was dropped by hand does not come back with its definition. */
    private String noted(DdlStep step) {
        String note = !step.sql().startsWith("create ") || step.sql().startsWith("create or ")
                ? step.sql().contains(" add column ") && step.note().isEmpty()
                        ? "Its values do not come back with it."
                        : ""
                : EMPTY_AGAIN.getOrDefault(step.object().kind(), "");
        return (note.isEmpty() ? "" : "-- " + note + "\n") + step.script();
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
            document.bullets(deviations.stream().map(DriftReport::sentence).toList())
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
                .put("description", sentence(each)));
        json.put("sql", script());
        notCompared.forEach(json.putArray("not_compared")::add);
        return json;
    }
}
