package dev.firn.deploy;

import dev.firn.sql.Name;
import dev.firn.warehouse.Task;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * {@link Memory} as the JSON in {@code deploy_lock}. The keys are the format, and Java's names are not. A new key must
 * mean "as before" when it is missing; any other change needs a higher {@link #FORMAT}. The first release wrote none.
 */
final class MemoryFormat {
    private static final int FORMAT = 1;

    private MemoryFormat() {}

    static String write(Memory memory) {
        ObjectNode json = JsonMapper.shared()
                .createObjectNode()
                .put("format", FORMAT)
                .put("keepsRootsSuspended", memory.keepsRootsSuspended());
        memory.held().forEach(adder(json.putArray("held")));
        memory.paused().forEach(adder(json.putArray("paused")));
        json.putNull("before");
        memory.before()
                .ifPresent(tasks -> json.putArray("before")
                        .addAll(tasks.stream().map(MemoryFormat::json).toList()));
        ObjectNode changes = json.put("applied", memory.applied()).putObject("changes");
        memory.changes().names().forEach(adder(changes.putArray("names")));
        changes.put("unknown", memory.changes().unknown());
        memory.session().ifPresent(session -> json.put("session", session));
        memory.stopped()
                .forEach(billed -> json.withArray("stopped")
                        .addObject()
                        .put("sort", billed.sort().name().toLowerCase(Locale.ROOT))
                        .set("name", json(billed.name())));
        return json.toString();
    }

    static Memory read(String text) {
        JsonNode json = JsonMapper.shared().readTree(text);
        if (json.path("format").asInt(1) > FORMAT) {
            throw new DeployException(
                    "newer-deploy",
                    "a newer Firn has deployed to this database",
                    List.of("This one cannot read what it left in deploy_lock, and changed nothing."),
                    "deploy with the newer Firn.");
        }
        return new Memory(
                json.path("keepsRootsSuspended").asBoolean(false),
                names(json.path("held")),
                names(json.path("paused")),
                json.optional("before")
                        .filter(JsonNode::isArray)
                        .map(tasks ->
                                tasks.valueStream().map(MemoryFormat::task).toList()),
                json.path("applied").asBoolean(false),
                new Changes(
                        names(json.at("/changes/names")),
                        json.at("/changes/unknown").asBoolean(false)),
                json.optional("session").filter(JsonNode::isNumber).map(JsonNode::asLong),
                json.path("stopped")
                        .valueStream()
                        .map(each -> new BilledObject(
                                BilledObject.Sort.valueOf(
                                        each.path("sort").asString().toUpperCase(Locale.ROOT)),
                                name(each.path("name"))))
                        .toList());
    }

    private static JsonNode json(Task task) {
        ObjectNode json = JsonMapper.shared().createObjectNode().set("name", json(task.name()));
        json.put("id", task.id())
                .put("started", task.started())
                .put("suspendedReason", task.suspendedReason().orElse(null));
        task.parents().forEach(adder(json.putArray("parents")));
        return json.set("finalizes", task.finalizes().map(MemoryFormat::json).orElse(json.nullNode()))
                .put("schedule", task.schedule().orElse(null))
                .put("condition", task.condition().orElse(null))
                .put("inGraphObject", task.inGraphObject());
    }

    private static Task task(JsonNode json) {
        return new Task(
                name(json.path("name")),
                json.path("id").asString(),
                json.path("started").asBoolean(),
                text(json, "suspendedReason"),
                names(json.path("parents")),
                json.optional("finalizes").filter(JsonNode::isObject).map(MemoryFormat::name),
                text(json, "schedule"),
                text(json, "condition"),
                json.path("inGraphObject").asBoolean(false));
    }

    private static Optional<String> text(JsonNode json, String key) {
        return json.optional(key).filter(JsonNode::isString).map(JsonNode::asString);
    }

    private static Consumer<Name> adder(ArrayNode array) {
        return name -> array.add(json(name));
    }

    private static JsonNode json(Name name) {
        return JsonMapper.shared().valueToTree(Map.of("parts", name.parts()));
    }

    private static List<Name> names(JsonNode array) {
        return array.valueStream().map(MemoryFormat::name).toList();
    }

    private static Name name(JsonNode json) {
        return new Name(json.path("parts").valueStream().map(JsonNode::asString).toList());
    }
}
