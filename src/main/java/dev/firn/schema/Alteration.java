package dev.firn.schema;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Columns;
import dev.firn.sql.effect.Outline;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Attachment;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Options;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one CREATE or ALTER does to its own object, which is a copy that no schema holds yet. */
record Alteration(Schema schema, Namespace namespace, Action action, DatabaseObject object) {
    void define(Create create) {
        Definition definition = create.definition();
        if (action.isOutline()) {
            object.unfollowed = List.of(action);
        } else if (definition instanceof Definition.Table table) {
            declare(table.columns());
            table.keys().forEach(this::addKey);
            object.clustering = text(table.clusterBy());
        } else if (definition instanceof Definition.View view) {
            declare(view.columns());
        } else if (definition instanceof Definition.DynamicTable table) {
            declare(table.columns());
            object.frozenWhere = text(table.frozenWhere());
            object.clustering = text(table.clusterBy());
        } else if (definition instanceof Definition.Copy copy) {
            schema.find(namespace.id(ObjectKind.TABLE, copy.source())).ifPresent(source -> {
                object.shape = source.shape();
                object.clustering = source.clustering;
                object.keys = source.keys;
                object.attachments = source.attachments;
            });
        } else if (definition instanceof Definition.Stream stream) {
            object.source = related(stream.sourceKind(), stream.source());
        } else if (definition instanceof Definition.Task task) {
            object.parents = tasks(task.after());
            object.conditioned = task.when() == null ? null : action;
        }
        attach(new Alter.Attach(List.of(), create.attachments(), false));
    }

    private void declare(List<Definition.Column> columns) {
        Shape result = UsageReader.of(object, schema).result();
        object.shape = result.declaredAs(columns);
        object.namesColumns = !object.shape.names().equals(result.names());
    }

    void apply(Alter.Change change) {
        if (change instanceof Alter.SetOptions set) {
            object.options = object.options.with(set.options());
        } else if (change instanceof Alter.UnsetOptions unset) {
            object.options = object.options.without(unset.names());
        } else if (change instanceof Alter.Verb verb) {
            verb(verb);
        } else if (change instanceof Alter.Attach attach) {
            attach(attach);
        } else if (change instanceof Alter.AddKey add) {
            addKey(add.key());
        } else if (change instanceof Alter.DropKey drop) {
            object.keys = without(object.keys, drop::means);
        } else if (change instanceof Alter.RenameKey rename) {
            object.keys = object.keys.stream()
                    .map(key -> rename.from().equals(key.name()) ? key.named(rename.to()) : key)
                    .toList();
        } else if (change instanceof Alter.ClusterBy cluster) {
            object.clustering = text(cluster.key());
        } else if (change instanceof Alter.Freeze freeze) {
            object.frozenWhere = text(freeze.where());
        } else if (change instanceof Alter.ModifyBody) {
            object.defined = action;
        } else if (change instanceof Alter.ModifyWhen modify) {
            object.conditioned = modify.when() == null ? null : action;
        } else if (change instanceof Alter.Relink relink) {
            List<Id> named = tasks(relink.parents());
            object.parents = plus(without(object.parents, named::contains), relink.add() ? named : List.of());
        } else {
            columns(change);
        }
    }

    private void verb(Alter.Verb verb) {
        switch (verb.words()) {
            case "RESUME", "SUSPEND" -> object.started = verb.words().equals("RESUME");
            case "SET SECURE", "UNSET SECURE" -> modifier("SECURE", verb.words().startsWith("SET"));
            case "EXECUTE AS CALLER", "EXECUTE AS OWNER" ->
                modifier("EXECUTE AS CALLER", verb.words().endsWith("CALLER"));
            case "ENABLE MANAGED ACCESS", "DISABLE MANAGED ACCESS" ->
                modifier("WITH MANAGED ACCESS", verb.words().startsWith("ENABLE"));
            case "ADD ALLOWED_VALUES", "DROP ALLOWED_VALUES" -> {
                List<Options.Value> named = allowed(verb.options());
                List<Options.Value> values = plus(
                        without(allowed(object.options), named::contains),
                        verb.words().startsWith("ADD") ? named : List.of());
                object.options = values.isEmpty()
                        ? object.options.without(List.of("ALLOWED_VALUES"))
                        : object.options.with("ALLOWED_VALUES", new Options.Value("", false, values, Map.of()));
            }
            default -> {
                if (verb.equals(Outline.UNKNOWN_CHANGE)) {
                    object.shape = new Shape(object.shape.columns(), false);
                    object.unfollowed = plus(object.unfollowed, List.of(action));
                }
            }
        }
    }

    private static List<Options.Value> allowed(Options options) {
        return options.value("ALLOWED_VALUES").map(Options.Value::items).orElse(List.of());
    }

    private void modifier(String word, boolean isSet) {
        object.modifiers = plus(without(object.modifiers, word::equals), isSet ? List.of(word) : List.of());
    }

    /** Keys, tags and policies go with their columns. */
    private void columns(Alter.Change change) {
        Shape before = object.shape;
        object.shape = new Shape(Columns.after(before.columns(), change), before.complete());
        if (change instanceof Alter.AddColumns add) {
            noteAdded(before);
            add.keys().forEach(this::addKey);
            attach(new Alter.Attach(List.of(), add.attachments(), false));
        } else if (change instanceof Alter.DropColumns drop) {
            object.keys = without(object.keys, key -> !Collections.disjoint(key.columns(), drop.names()));
            object.attachments = without(
                    object.attachments,
                    link -> link.column() != null && drop.names().contains(link.column()));
        } else if (change instanceof Alter.RenameColumn rename) {
            UnaryOperator<String> name = column -> column.equals(rename.from()) ? rename.to() : column;
            object.keys = object.keys.stream()
                    .map(key -> Columns.renamed(key, rename.from(), rename.to()))
                    .toList();
            object.attachments = object.attachments.stream()
                    .map(link -> new Attachment(
                            link.kind(),
                            link.name(),
                            link.column() == null ? null : name.apply(link.column()),
                            link.value(),
                            link.arguments().stream().map(name).toList()))
                    .toList();
        }
    }

    void noteAdded(Shape before) {
        object.addedColumns = new HashMap<>(object.addedColumns);
        object.shape
                .missingFrom(new Shape(before.columns(), true))
                .forEach(column -> object.addedColumns.put(column, action));
    }

    private void addKey(Definition.Key key) {
        Definition.Key full = key;
        if (key.references() != null) {
            Id table = related(ObjectKind.TABLE, key.references());
            full = key.referring(
                    table.name(),
                    key.referenced().isEmpty()
                            ? schema.find(table).orElse(object).primaryKey()
                            : key.referenced());
        }
        object.keys = plus(object.keys, List.of(full));
    }

    /** A tag brings a masking policy for each type, so there one does not displace another. */
    private void attach(Alter.Attach change) {
        for (Attachment link : change.removed()) {
            Name name = link.name() == null
                    ? null
                    : related(link.kind(), link.target()).name();
            object.attachments = without(
                    object.attachments,
                    held -> held.kind() == link.kind()
                            && Objects.equals(held.column(), link.column())
                            && (name == null || name.equals(held.name())));
        }
        for (Attachment link : change.added()) {
            Attachment full = link.to(related(link.kind(), link.target()).name());
            object.attachments = plus(
                    without(object.attachments, object.is(ObjectKind.TAG) ? full::equals : full::competesWith),
                    List.of(full));
        }
    }

    private List<Id> tasks(List<Name> names) {
        return names.stream().map(name -> related(ObjectKind.TASK, name)).toList();
    }

    /** An unqualified name is looked for in the session's schema, and then beside the object. */
    private Id related(ObjectKind kind, Name written) {
        Id inSession = namespace.id(kind, written);
        return schema.has(inSession) || object.kind().depth() < 3
                ? inSession
                : namespace.in(object.name().parent()).id(kind, written);
    }

    private static String text(@Nullable Fragment clause) {
        return clause == null ? "" : clause.text();
    }

    private static <T> List<T> without(List<T> items, Predicate<T> unwanted) {
        return items.stream().filter(unwanted.negate()).toList();
    }

    private static <T> List<T> plus(List<T> items, List<T> more) {
        return Stream.concat(items.stream(), more.stream()).toList();
    }
}
