package dev.firn.schema;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Signatures;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Attachment;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object at one moment: its latest CREATE with the ALTERs since then applied. Immutable outside this package. */
public final class DatabaseObject implements Cloneable {
    Name name;
    Create create;
    Namespace namespace;
    Options options;
    Options implied = Options.NONE;
    List<String> modifiers;
    Shape shape = Shape.UNKNOWN;
    List<Definition.Key> keys = List.of();
    List<Attachment> attachments = List.of();
    List<Id> parents = List.of();
    Map<String, DatabaseObject> overloads = Map.of();
    Map<String, Action> addedColumns = Map.of();
    List<Action> unfollowed = List.of();
    String clustering = "";
    String frozenWhere = "";
    boolean namesColumns;
    boolean started;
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
        this.modifiers = create.modifiers();
        this.started = create.kind() == ObjectKind.DYNAMIC_TABLE;
        this.born = action;
        this.defined = action;
    }

    DatabaseObject with(Consumer<DatabaseObject> change) {
        try {
            DatabaseObject copy = (DatabaseObject) super.clone();
            change.accept(copy);
            return copy;
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** Changes the object and, of a routine's overloads, the one with this signature. */
    DatabaseObject withOverload(String signature, Consumer<DatabaseObject> change) {
        return with(copy -> {
            if (overloads.isEmpty() || key().signature().equals(signature)) {
                change.accept(copy);
            }
            copy.overloads = new TreeMap<>(overloads);
            copy.overloads.computeIfPresent(signature, (same, one) -> one.with(change));
        });
    }

    public ObjectKey key() {
        return new ObjectKey(
                kind(), name, create.definition() instanceof Definition.Routine routine ? Signatures.of(routine) : "");
    }

    /** Each overload of a function or a procedure, or else the object itself. */
    public Stream<DatabaseObject> definitions() {
        return overloads.isEmpty()
                ? Stream.of(this)
                : overloads.values().stream()
                        .map(one -> one.name.equals(name) ? one : one.with(copy -> copy.name = name));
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

    /** Its schema, then its database. */
    public List<Id> containers() {
        Id database = Id.of(
                ObjectKind.DATABASE,
                Name.of(name.size() == kind().depth() ? name.parts().get(0) : namespace.database()));
        return kind().depth() == 3 ? List.of(Id.of(ObjectKind.SCHEMA, name.parent()), database) : List.of(database);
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

    /** The values that a database reports for options which nobody has set. */
    public Options implied() {
        return implied;
    }

    /** Whether it is TRANSIENT, SECURE or the like. */
    public boolean has(String modifier) {
        return modifiers.contains(modifier);
    }

    /** Its constraints, with the table that a foreign key refers to named in full. */
    public List<Definition.Key> keys() {
        return keys;
    }

    public List<String> primaryKey() {
        return keys.stream()
                .filter(key -> key.kind().equals("PRIMARY"))
                .flatMap(key -> key.columns().stream())
                .toList();
    }

    /** Its tags and policies, and those of its columns, named in full. */
    public List<Attachment> attachments() {
        return attachments;
    }

    /** Whether a view or a dynamic table needs its list of columns, since its query alone would name them otherwise. */
    public boolean namesColumns() {
        return namesColumns;
    }

    /** The statements about it that could not be read. If there are any, only its kind and name are sure. */
    public List<Action> unfollowed() {
        return unfollowed;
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

    /** The routines of this name, by their signatures. */
    public Map<String, DatabaseObject> overloads() {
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

    /** The condition of a dynamic table's frozen region; empty if it has none. */
    public String frozenWhere() {
        return frozenWhere;
    }

    /** Whether a task, an alert, a dynamic table or a pipe is at work, and not suspended or paused. */
    public boolean isStarted() {
        return is(ObjectKind.PIPE) ? !options.flag("PIPE_EXECUTION_PAUSED", false) : started;
    }

    public boolean isRootTask() {
        return is(ObjectKind.TASK) && parents.isEmpty() && finalizes().isEmpty();
    }

    /** Its query, its statement or its expression, as written; empty if it has none. */
    public String bodyText() {
        Definition definition = create.definition();
        Fragment body = null;
        if (defined.statement() instanceof Alter alter && alter.change() instanceof Alter.ModifyBody modified) {
            body = modified.body();
        } else if (definition instanceof Definition.View view) {
            body = view.query();
        } else if (definition instanceof Definition.DynamicTable table) {
            body = table.body();
        } else if (definition instanceof Definition.Routine routine) {
            body = routine.body();
        } else if (definition instanceof Definition.Task task) {
            body = task.body();
        } else if (definition instanceof Definition.Alert alert) {
            body = alert.action();
        } else if (definition instanceof Definition.Pipe pipe) {
            body = pipe.copy();
        } else if (definition instanceof Definition.Policy policy) {
            body = policy.body();
        }
        return body == null ? "" : body.text();
    }

    /** A task's WHEN or an alert's condition, as written; empty if it has none. */
    public String conditionText() {
        Fragment when = conditioned != null
                ? Statements.when(conditioned.statement())
                : create.definition() instanceof Definition.Alert alert ? alert.condition() : null;
        return when == null ? "" : when.text();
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
                && (table.custom() || !frozenWhere.isEmpty() || table.backfillFrom() != null);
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
