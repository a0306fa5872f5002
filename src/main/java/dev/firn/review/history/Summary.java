package dev.firn.review.history;

import dev.firn.schema.Action;
import dev.firn.schema.ClauseSql;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Names;
import dev.firn.schema.diff.ObjectProperties;
import dev.firn.schema.diff.SchemaChange;
import dev.firn.schema.diff.SchemaDiff;
import dev.firn.sql.DataType;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Columns;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Definition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a change did to one object, in words. It names options and never gives their values, which may be secret. */
record Summary(String text, List<HistoryEvent.ColumnEvent> columns) {
    HistoryEvent by(List<Action> actions, List<FileRevision> revisions) {
        return new HistoryEvent(text, actions, revisions, columns);
    }

    /** Something that befalls the whole object, and so each of its columns. */
    static Summary ofWhole(String text, Optional<DatabaseObject> object) {
        return new Summary(
                text,
                object.stream()
                        .flatMap(whole -> whole.shape().names().stream()
                                .map(name -> new HistoryEvent.ColumnEvent(
                                        name, name, "its " + whole.kindWords() + ": " + text, false)))
                        .toList());
    }

    static Summary created(DatabaseObject object) {
        return new Summary(
                "created",
                object.shape().columns().stream()
                        .map(column -> own(column.name(), "created with its " + object.kindWords() + typed(column)))
                        .toList());
    }

    static Summary renamedColumn(Alter.RenameColumn rename) {
        String from = Names.column(rename.from());
        return new Summary(
                "renamed column %s to %s".formatted(from, Names.column(rename.to())),
                List.of(new HistoryEvent.ColumnEvent(rename.to(), rename.from(), "renamed from " + from, true)));
    }

    /** Of a statement that writes rows, or of an ALTER of an object that no migration creates. */
    static Summary naming(String text, Collection<String> columns, String ofColumn) {
        return new Summary(
                text,
                columns.stream().distinct().map(name -> own(name, ofColumn)).toList());
    }

    /** The verb opens it, and is all that it says if the two states do not differ. */
    static Summary between(String verb, DatabaseObject was, DatabaseObject now) {
        Map<String, List<String>> parts = new LinkedHashMap<>();
        Map<String, HistoryEvent.ColumnEvent> columns = new LinkedHashMap<>();
        BiConsumer<String, String> say = (words, name) ->
                parts.computeIfAbsent(words, key -> new ArrayList<>()).add(name);
        boolean recomputes = !was.born().equals(now.born()) && now.is(ObjectKind.TABLE);
        for (SchemaChange change : SchemaDiff.between(was, now)) {
            if (change instanceof SchemaChange.ColumnChange column) {
                String words = column.from().isEmpty()
                        ? "added"
                        : column.to().isEmpty()
                                ? "dropped"
                                : changed(column.from().get(), column.to().get());
                say.accept(words + (words.startsWith("changed") ? " of" : ""), Names.column(column.name()));
                columns.put(
                        column.name(),
                        own(
                                column.name(),
                                words
                                        + column.to()
                                                .filter(after -> !column.from()
                                                        .map(Definition.Column::type)
                                                        .equals(Optional.of(after.type())))
                                                .map(Summary::typed)
                                                .orElse("")));
            } else if (change instanceof SchemaChange.StateChange state) {
                say.accept(state.starts() ? "resumed" : "suspended", "");
            } else {
                say.accept("changed", "the " + change.aspect());
                recomputes |= change.aspect().equals(ObjectProperties.QUERY);
                columnsOf(change)
                        .forEach(name -> columns.putIfAbsent(name, own(name, "changed the " + change.aspect())));
            }
        }
        if (recomputes) {
            ofWhole(now.is(ObjectKind.TABLE) ? "replaced" : "changed the query", Optional.of(now))
                    .columns()
                    .forEach(column -> columns.putIfAbsent(column.name(), column));
        }
        String text = parts.entrySet().stream()
                .map(part -> (part.getKey() + " " + Names.list(part.getValue())).strip())
                .collect(Collectors.joining("; "));
        return new Summary(
                text.isEmpty() ? verb : verb.equals("replaced") ? verb + ": " + text : text,
                List.copyOf(columns.values()));
    }

    private static Stream<String> columnsOf(SchemaChange change) {
        if (change instanceof SchemaChange.KeyChange key) {
            return key.key().columns().stream();
        }
        return change instanceof SchemaChange.AttachmentChange link
                ? Stream.ofNullable(link.either().column())
                : Stream.empty();
    }

    private static String changed(Definition.Column was, Definition.Column now) {
        List<String> aspects = new ArrayList<>();
        if (!was.type().equals(now.type()) && !now.type().is(DataType.Kind.NULL)) {
            aspects.add("type");
        }
        if (was.notNull() != now.notNull()) {
            aspects.add("nullability");
        }
        if ((was.defaultValue() != null || now.defaultValue() != null) && !Columns.hasSameDefault(was, now)) {
            aspects.add("default");
        }
        if (!Objects.equals(was.comment(), now.comment())) {
            aspects.add("comment");
        }
        return "changed the " + (aspects.isEmpty() ? "declaration" : Names.list(aspects));
    }

    private static String typed(Definition.Column column) {
        return column.type().is(DataType.Kind.NULL) ? "" : ", as " + ClauseSql.type(column.type());
    }

    private static HistoryEvent.ColumnEvent own(String column, String text) {
        return new HistoryEvent.ColumnEvent(column, column, text, true);
    }
}
