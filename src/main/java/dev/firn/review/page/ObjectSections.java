package dev.firn.review.page;

import dev.firn.failure.Secrets;
import dev.firn.review.history.HistoryEvent;
import dev.firn.review.history.Lifeline;
import dev.firn.review.history.SchemaHistory;
import dev.firn.review.history.WrittenSql;
import dev.firn.review.model.Checkout;
import dev.firn.review.report.PlainText;
import dev.firn.schema.ClauseSql;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.Usage;
import dev.firn.schema.Usage.ColumnUse;
import dev.firn.sql.DataType;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Definition;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Each object as the page's template sees it. An empty text counts as false there. */
final class ObjectSections {
    private final Schema schema;
    private final SchemaHistory history;
    private final ColumnLineage lineage;
    private final Map<Id, Set<Id>> readers = new HashMap<>();
    private final Map<Id, Set<Id>> writers = new HashMap<>();

    ObjectSections(Checkout checkout, SchemaHistory history) {
        this.schema = checkout.objects();
        this.history = history;
        this.lineage = new ColumnLineage(checkout.fromEmpty());
        for (DatabaseObject object : schema.definitions()) {
            Usage usage = schema.usage(object);
            used(usage)
                    .forEach(id ->
                            readers.computeIfAbsent(id, key -> new TreeSet<>()).add(object.id()));
            usage.outputs()
                    .forEach(id ->
                            writers.computeIfAbsent(id, key -> new TreeSet<>()).add(object.id()));
        }
    }

    private static List<Id> used(Usage usage) {
        return usage.ids(Usage.Access.READ, Usage.Access.CONSUME, Usage.Access.CALL);
    }

    Map<String, Object> of(DatabaseObject object) {
        Id id = object.id();
        List<Usage> usages = object.definitions().map(schema::usage).toList();
        Lifeline<Id> lifeline = history.of(id);
        Function<String, Lifeline<String>> columns = history.ofColumns(id);
        Map<String, Object> model = new HashMap<>();
        model.put("anchor", anchor(id));
        model.put("name", text(id));
        model.put("kind", object.kindWords());
        model.put("comment", text(object.options().text("COMMENT").orElse("")));
        model.put("formerly", text(Names.list(lifeline.formerNames())));
        model.put("isLoaded", lineage.isLoaded(id));
        model.put(
                "isPartial",
                object.kind().isRelation()
                        && !object.is(ObjectKind.STREAM)
                        && !object.shape().complete());
        List<Map<String, Object>> facts = Stream.of(
                        fact("Uses", usages.stream().flatMap(usage -> used(usage).stream())),
                        fact("Runs after", object.parents().stream()),
                        fact("Writes", usages.stream().flatMap(usage -> usage.outputs().stream())),
                        fact("Written by", writers.getOrDefault(id, Set.of()).stream()),
                        fact("Used by", readers.getOrDefault(id, Set.of()).stream()))
                .flatMap(Optional::stream)
                .toList();
        model.put("hasFacts", !facts.isEmpty());
        model.put("facts", facts);
        model.put("hasColumns", !object.shape().columns().isEmpty());
        model.put(
                "columns",
                object.shape().columns().stream()
                        .map(column -> column(id, column, columns.apply(column.name())))
                        .toList());
        model.put(
                "events", lifeline.events().stream().map(ObjectSections::event).toList());
        model.put(
                "definitions",
                object.definitions()
                        .filter(one -> !one.bodyText().isEmpty())
                        .map(one -> WrittenSql.of(one.defined()))
                        .toList());
        return model;
    }

    private Map<String, Object> column(Id relation, Definition.Column column, Lifeline<String> lifeline) {
        ColumnUse use = new ColumnUse(relation, column.name());
        Set<ColumnUse> sources = lineage.isLoaded(relation) ? Set.of() : lineage.sources(use);
        Set<ColumnUse> origins = lineage.origins(use);
        return Map.of(
                "place", anchor(use),
                "column", text(Names.column(column.name())),
                "type", column.type().is(DataType.Kind.NULL) ? "" : ClauseSql.type(column.type()),
                "isRequired", column.notNull(),
                "meaning", text(Objects.requireNonNullElse(column.comment(), "")),
                "lineage",
                        Stream.of(
                                        columns("From", sources),
                                        columns(
                                                "Decided by",
                                                lineage.isLoaded(relation) ? Set.of() : lineage.deciders(use)),
                                        columns("Starts in", origins.equals(sources) ? Set.of() : origins))
                                .flatMap(Optional::stream)
                                .toList(),
                "more",
                        Stream.of(
                                        fact("Written by", lineage.writers(use).stream()),
                                        columns("Goes into", lineage.targets(use)))
                                .flatMap(Optional::stream)
                                .toList(),
                "changes",
                        lifeline.events().stream()
                                .filter(HistoryEvent::singlesOutColumn)
                                .map(ObjectSections::event)
                                .toList());
    }

    private static Map<String, Object> event(HistoryEvent event) {
        return Map.of(
                "summary", text(event.summary()),
                "file", text(event.file().fileName()),
                "revision", text(event.revision()));
    }

    /** A label and some objects; nothing if there are none. */
    private Optional<Map<String, Object>> fact(String label, Stream<Id> objects) {
        return labelled(
                label,
                objects.distinct().sorted().map(id -> link(id, List.of())).toList());
    }

    /** The same for columns, each after its relation. */
    private Optional<Map<String, Object>> columns(String label, Set<ColumnUse> columns) {
        Map<Id, List<ColumnUse>> byRelation =
                columns.stream().collect(Collectors.groupingBy(ColumnUse::relation, TreeMap::new, Collectors.toList()));
        return labelled(
                label,
                byRelation.entrySet().stream()
                        .map(group -> link(group.getKey(), group.getValue()))
                        .toList());
    }

    private static Optional<Map<String, Object>> labelled(String label, List<Map<String, Object>> links) {
        return links.isEmpty() ? Optional.empty() : Optional.of(Map.of("label", label, "links", links));
    }

    /** What no migration creates has no section to link to. */
    private Map<String, Object> link(Id id, List<ColumnUse> columns) {
        Optional<DatabaseObject> known = schema.find(id).filter(object -> !object.has("TEMPORARY"));
        return Map.of(
                "text",
                (id.family() == ObjectKind.TABLE ? "" : Names.words(id.family()) + " ") + text(id),
                "to",
                known.isPresent() && columns.isEmpty() ? anchor(id) : "",
                "parts",
                columns.stream()
                        .map(use -> Map.of(
                                "text",
                                text(Names.column(use.column())),
                                "to",
                                known.flatMap(object -> object.shape().column(use.column()))
                                                .isPresent()
                                        ? anchor(use)
                                        : ""))
                        .toList());
    }

    /** The name itself, so that a link to a table or a column can be written by hand and lasts. */
    private static String anchor(Id id) {
        String family =
                id.family() == ObjectKind.TABLE ? "" : Names.words(id.family()).replace(' ', '-') + ":";
        return family + encoded(id.toString());
    }

    private static String anchor(ColumnUse column) {
        return anchor(column.relation()) + "/" + encoded(Names.column(column.column()));
    }

    private static String encoded(String name) {
        return URLEncoder.encode(Secrets.hide(name), StandardCharsets.UTF_8);
    }

    /** A comment may have several lines, which a page joins. */
    private static String text(Object value) {
        return PlainText.printable(Secrets.hide(value.toString()).replaceAll("\\R", " "));
    }
}
