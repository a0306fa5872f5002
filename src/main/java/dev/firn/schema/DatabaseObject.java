package dev.firn.schema;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Statement;
import dev.firn.sql.tree.Trees;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An object at one moment: its latest CREATE with the ALTERs since then applied. Immutable outside this package. */
public final class DatabaseObject {
    Name name;
    Create create;
    Namespace namespace;
    Options options;
    Shape shape = Shape.UNKNOWN;
    List<String> primaryKey = List.of();
    List<Id> parents = List.of();
    Map<String, Action> overloads = Map.of();
    Map<String, Action> addedColumns = Map.of();
    String clustering = "";
    boolean started;
    boolean frozen;
    Action born;
    Action defined;

    @Nullable
    Action conditioned;

    @Nullable
    Id source;

    DatabaseObject(Name name, Create create, Namespace namespace, Action action) {
        this.name = name;
        this.create = create;
        this.namespace = namespace;
        this.options = create.options();
        this.born = action;
        this.defined = action;
    }

    DatabaseObject with(Consumer<DatabaseObject> change) {
        DatabaseObject copy = new DatabaseObject(name, create, namespace, born);
        copy.options = options;
        copy.shape = shape;
        copy.primaryKey = primaryKey;
        copy.parents = parents;
        copy.overloads = overloads;
        copy.addedColumns = addedColumns;
        copy.clustering = clustering;
        copy.started = started;
        copy.frozen = frozen;
        copy.defined = defined;
        copy.conditioned = conditioned;
        copy.source = source;
        change.accept(copy);
        return copy;
    }

    public Id id() {
        return Id.of(kind(), name);
    }

    public Name name() {
        return name;
    }

    public ObjectKind kind() {
        return create.kind();
    }

    public boolean is(ObjectKind other) {
        return kind() == other;
    }

    public Create create() {
        return create;
    }

    /** Where the names in its body are looked up. */
    public Namespace namespace() {
        return namespace;
    }

    public Options options() {
        return options;
    }

    public Shape shape() {
        return shape;
    }

    public List<String> primaryKey() {
        return primaryKey;
    }

    /** The statement that began its life. A rename or an OR ALTER keeps it; an OR REPLACE does not. */
    public Action born() {
        return born;
    }

    /** The statement that gave it its present body. */
    public Action defined() {
        return defined;
    }

    /** Its query, its DML or its block; empty if it has none, or if that could not be read. */
    public Optional<Statement> body() {
        return defined.body();
    }

    /** The statement that gave a task its WHEN; empty if it has none. */
    public Optional<Action> conditioned() {
        return Optional.ofNullable(conditioned);
    }

    /** The routines of this name by their signatures, each with the statement that defined it. */
    public Map<String, Action> overloads() {
        return overloads;
    }

    /** The statement that added a column to the table; empty for one that it began with. */
    public Optional<Action> adder(String column) {
        return Optional.ofNullable(addedColumns.get(column));
    }

    /** The clustering key as written; empty if it has none. */
    public String clustering() {
        return clustering;
    }

    /** Whether a migration has resumed this task and none has suspended it since. */
    public boolean isStarted() {
        return started;
    }

    public boolean isRootTask() {
        return is(ObjectKind.TASK) && parents.isEmpty() && finalizes().isEmpty();
    }

    /** Its options, and the clauses that are settings too, under lower-case names. */
    public SortedMap<String, String> settings() {
        SortedMap<String, String> settings = new TreeMap<>();
        options.values()
                .forEach((key, value) -> settings.put(
                        key.toLowerCase(Locale.ROOT),
                        value.text().isEmpty()
                                ? Options.NONE.with(key, value).sql().split(" = ", 2)[1]
                                : value.text()));
        conditioned()
                .map(action -> Statements.when(action.statement()))
                .ifPresent(when -> settings.put("when", when.text().replaceAll("\\s+", " ")));
        settings.put("after", parents.stream().sorted().map(Id::toString).collect(Collectors.joining(", ")));
        settings.put("cluster by", clustering);
        settings.values().removeIf(String::isEmpty);
        return settings;
    }

    /** The SQL within its definition: its query or its body, and the defaults of its columns. */
    public String bodyText() {
        return Trees.find(defined.statement(), Fragment.class).stream()
                .filter(part -> !part.equals(Statements.when(defined.statement())))
                .map(Fragment::text)
                .collect(Collectors.joining("\n"));
    }

    /** The tasks that a task runs after. */
    public List<Id> parents() {
        return parents;
    }

    /** The root whose finalizer this task is. */
    public Optional<Id> finalizes() {
        return options.text("FINALIZE").flatMap(Names::parse).map(root -> namespace.id(ObjectKind.TASK, root));
    }

    public Optional<Id> streamSource() {
        return Optional.ofNullable(source);
    }

    /** The stream whose position a stream or a dynamic table took over when it was created. */
    public Optional<Id> startedAt() {
        Name stream = null;
        if (born.statement() instanceof Create first) {
            if (first.definition() instanceof Definition.Stream definition) {
                stream = definition.at();
            } else if (first.definition() instanceof Definition.DynamicTable definition) {
                stream = definition.startAtStream();
            }
        }
        return Optional.ofNullable(stream).map(written -> namespace.id(ObjectKind.STREAM, written));
    }

    public boolean isRoutine() {
        return is(ObjectKind.FUNCTION) || is(ObjectKind.PROCEDURE);
    }

    /** Whether Snowflake looks up the names in its body only when it runs. */
    public boolean runsLater() {
        return is(ObjectKind.TASK) || is(ObjectKind.PROCEDURE);
    }

    public boolean isCustomIncremental() {
        return create.definition() instanceof Definition.DynamicTable table && table.custom();
    }

    /** Whether it is a dynamic table with rows that its definition could not compute again. */
    public boolean isStatefulDynamicTable() {
        return create.definition() instanceof Definition.DynamicTable table
                && (table.custom() || frozen || table.backfillFrom() != null);
    }

    /** Whether it is a table that a repeatable fills whenever it creates it, so that replacing it loses nothing. */
    public boolean isRebuiltByItsFile() {
        return born.file().isRepeatable()
                && create.definition() instanceof Definition.Table table
                && table.query() != null;
    }

    public boolean isAppendOnly() {
        return options.flag("APPEND_ONLY", false) || options.flag("INSERT_ONLY", false);
    }

    public boolean isInternalStage() {
        return is(ObjectKind.STAGE) && !options.has("URL");
    }

    /** Such as "dynamic table". */
    public String kindWords() {
        return Names.words(kind());
    }

    @Override
    public String toString() {
        return name.display();
    }
}
