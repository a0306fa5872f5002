package dev.firn.schema.ddl;

import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.Usage;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import dev.firn.sql.effect.Outline;
import dev.firn.sql.tree.Fragment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Puts each object after those that must exist when it is created. */
public final class DependencyOrder {
    /** The order where nothing else decides. Any other kind goes before these. */
    private static final List<ObjectKind> KINDS = List.of(
            ObjectKind.SCHEMA,
            ObjectKind.TAG,
            ObjectKind.SEQUENCE,
            ObjectKind.FILE_FORMAT,
            ObjectKind.STAGE,
            ObjectKind.TABLE,
            ObjectKind.STREAM,
            ObjectKind.FUNCTION,
            ObjectKind.MASKING_POLICY,
            ObjectKind.ROW_ACCESS_POLICY,
            ObjectKind.VIEW,
            ObjectKind.DYNAMIC_TABLE,
            ObjectKind.PROCEDURE,
            ObjectKind.PIPE,
            ObjectKind.TASK,
            ObjectKind.ALERT);

    private final Schema schema;
    private final Set<Id> seen = new HashSet<>();
    private final List<DatabaseObject> sorted = new ArrayList<>();

    private DependencyOrder(Schema schema) {
        this.schema = schema;
    }

    /** Every definition. In a circle, which only foreign keys can close, one comes before an object that it needs. */
    public static List<DatabaseObject> of(Schema schema) {
        DependencyOrder order = new DependencyOrder(schema);
        schema.definitions().stream()
                .sorted(Comparator.<DatabaseObject>comparingInt(
                                object -> Math.min(object.kind().depth(), 2))
                        .thenComparingInt(object -> KINDS.indexOf(object.kind())))
                .forEach(object -> order.visit(object.id()));
        return order.sorted;
    }

    /** What it names and cannot be created without. A task's or a procedure's body is looked up only when it runs. */
    public static List<Id> needs(DatabaseObject object, Schema schema) {
        Stream<Id> named = object.is(ObjectKind.TABLE)
                ? object.keys().stream()
                        .flatMap(key -> Stream.ofNullable(key.references()))
                        .map(Id::relation)
                : schema.usageAtCreation(object).ids(Usage.Access.values()).stream();
        Stream<Id> sequences = object.shape().columns().stream()
                .flatMap(column -> Stream.ofNullable(column.defaultValue()))
                .flatMap(value -> Names.parse(value.text()).stream())
                .filter(name -> name.size() > 1)
                .map(name -> object.namespace().id(ObjectKind.SEQUENCE, name.parent()));
        Stream<Id> attached = object.attachments().stream().map(link -> Id.of(link.kind(), link.target()));
        Stream<Id> container = Stream.of(Id.of(ObjectKind.SCHEMA, object.name().parent()));
        return Stream.of(container, named, sequences, attached, mentioned(object))
                .flatMap(ids -> ids)
                .filter(id -> schema.has(id) && !id.equals(object.id()))
                .distinct()
                .toList();
    }

    /** A stage's format, and whatever a name may mean in text that is not resolved: a default, or unread SQL. */
    private static Stream<Id> mentioned(DatabaseObject object) {
        Stream<String> defaults = object.shape().columns().stream()
                .flatMap(column -> Stream.ofNullable(column.defaultValue()))
                .map(Fragment::text);
        Stream<String> unread = Stream.concat(
                object.unfollowed().stream().map(action -> action.piece().text()),
                Stream.of(object.bodyText())
                        .filter(text -> object.body().isEmpty()
                                && !object.runsLater()
                                && !object.options().has("HANDLER"))
                        .map(text -> "as " + Quoting.literal(text)));
        Stream<Name> format = object.options().value("FILE_FORMAT").stream()
                .flatMap(value -> value.options().text("FORMAT_NAME").flatMap(Names::parse).stream());
        return Stream.concat(
                format.map(name -> object.namespace().id(ObjectKind.FILE_FORMAT, name)),
                Stream.concat(defaults, unread)
                        .flatMap(text -> new Outline(text).names().stream())
                        .map(name -> name.last().equals("NEXTVAL") && name.size() > 1 ? name.parent() : name)
                        .flatMap(name -> KINDS.stream()
                                .filter(kind -> kind.depth() == 3 && kind != ObjectKind.PROCEDURE)
                                .map(kind -> object.namespace().id(kind, name))));
    }

    private void visit(Id id) {
        if (seen.add(id)) {
            List<DatabaseObject> own = schema.find(id).stream()
                    .flatMap(DatabaseObject::definitions)
                    .filter(object -> !object.has("TEMPORARY"))
                    .toList();
            own.forEach(object -> needs(object, schema).forEach(this::visit));
            sorted.addAll(own);
        }
    }
}
