package dev.firn.review.graph;

import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.Usage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows a change to whatever reads its results, one statement at a time. */
public final class Downstream {
    private final Schema schema;
    private final Map<Id, Set<String>> changed;
    private final Map<Id, Affected> affected = new LinkedHashMap<>();
    private final Deque<Id> toFollow = new ArrayDeque<>();
    private final Map<DatabaseObject, List<Usage>> statements = new HashMap<>();

    /** An object that was not edited, and how the change gets to it: "reads silver.orders". */
    public record Affected(DatabaseObject object, String because) {}

    private Downstream(Schema schema, Map<Id, Set<String>> changed) {
        this.schema = schema;
        this.changed = new HashMap<>(changed);
    }

    /**
     * Nearest first.
     *
     * @param changed the edited objects, each with the columns that changed; none if all of it did
     */
    public static List<Affected> of(Schema schema, Map<Id, Set<String>> changed) {
        Downstream search = new Downstream(schema, changed);
        search.toFollow.addAll(changed.keySet());
        changed.keySet().stream()
                .flatMap(id -> schema.find(id).stream())
                .forEach(writer -> search.markOutputs(writer, schema.usage(writer)));
        while (!search.toFollow.isEmpty()) {
            search.follow(search.toFollow.remove());
        }
        return List.copyOf(search.affected.values());
    }

    private void follow(Id source) {
        Set<String> columns = changed.getOrDefault(source, Set.of());
        for (DatabaseObject reader : schema.objects()) {
            for (Usage usage : statements.computeIfAbsent(reader, schema::usageOfEachStatement)) {
                boolean reads = usage.inputs().contains(source)
                        && (columns.isEmpty()
                                || reader.isCustomIncremental()
                                || usage.uses(source, Usage.ALL_COLUMNS)
                                || columns.stream().anyMatch(column -> usage.uses(source, column)));
                if (reads || usage.ids(Usage.Access.CALL).contains(source)) {
                    mark(reader.id(), (reads ? "reads " : "calls the " + Names.words(source.family()) + " ") + source);
                    markOutputs(reader, usage);
                }
            }
        }
    }

    private void markOutputs(DatabaseObject writer, Usage usage) {
        for (Id output : usage.outputs()) {
            mark(output, "written by " + writer);
            // Its rows may now differ in any column, and not only in those that were edited.
            if (!changed.getOrDefault(output, Set.of()).isEmpty()) {
                changed.put(output, Set.of());
                toFollow.add(output);
            }
        }
    }

    private void mark(Id id, String because) {
        schema.find(id)
                .filter(object -> !changed.containsKey(id) && !affected.containsKey(id))
                .ifPresent(object -> {
                    affected.put(id, new Affected(object, because));
                    toFollow.add(id);
                });
    }
}
