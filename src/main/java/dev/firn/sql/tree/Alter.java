package dev.firn.sql.tree;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** ALTER, of any kind of object. The signature is that of a function or procedure. */
public record Alter(ObjectKind kind, Name name, boolean ifExists, Change change, List<DataType> signature)
        implements Statement {
    public Alter(ObjectKind kind, Name name, boolean ifExists, Change change) {
        this(kind, name, ifExists, change, List.of());
    }
    /** What an ALTER does. */
    public sealed interface Change {}

    /** SET. */
    public record SetOptions(Options options) implements Change {}

    /** UNSET. */
    public record UnsetOptions(List<String> names) implements Change {}

    /** RENAME TO. */
    public record Rename(Name to) implements Change {}

    /** SWAP WITH. */
    public record Swap(Name with) implements Change {}

    /** SUSPEND, RESUME, REFRESH and other plain words, joined by spaces, and any options after them. */
    public record Verb(String words, Options options) implements Change {}

    /** ADD COLUMN. */
    public record AddColumns(
            List<Definition.Column> columns,
            boolean ifNotExists,
            List<Definition.Key> keys,
            List<Attachment> attachments)
            implements Change {}

    /** DROP COLUMN. */
    public record DropColumns(List<String> names, boolean ifExists) implements Change {}

    /** RENAME COLUMN. */
    public record RenameColumn(String from, String to) implements Change {}

    /** ALTER COLUMN or MODIFY COLUMN, of one column or several. */
    public record AlterColumns(List<ColumnChange> changes) implements Change {}

    /** What changes in one column; null leaves that property alone. */
    public record ColumnChange(
            String name,
            @Nullable DataType type,
            @Nullable Boolean notNull,
            @Nullable String comment,
            boolean dropDefault,
            @Nullable Fragment newDefault) {}

    /** ADD PRIMARY KEY and the other constraints. */
    public record AddKey(Definition.Key key) implements Change {}

    /** DROP of a constraint: by its name, or else by its kind and any columns. */
    public record DropKey(@Nullable String name, String kind, List<String> columns) implements Change {
        public boolean means(Definition.Key key) {
            return name != null
                    ? name.equals(key.name())
                    : key.kind().equals(kind) && (columns.isEmpty() || columns.equals(key.columns()));
        }
    }

    /** RENAME CONSTRAINT. */
    public record RenameKey(String from, String to) implements Change {}

    /** Takes tags and policies off, and then puts others on. FORCE replaces a masking policy. */
    public record Attach(List<Attachment> removed, List<Attachment> added, boolean force) implements Change {}

    /** CLUSTER BY, or DROP CLUSTERING KEY if null. */
    public record ClusterBy(@Nullable Fragment key) implements Change {}

    /** ADD AFTER or REMOVE AFTER. */
    public record Relink(boolean add, List<Name> parents) implements Change {}

    /** MODIFY AS of a task, MODIFY ACTION of an alert, or SET BODY of a policy. */
    public record ModifyBody(Fragment body) implements Change {}

    /** MODIFY WHEN, or REMOVE WHEN if null; or MODIFY CONDITION of an alert. */
    public record ModifyWhen(@Nullable Fragment when) implements Change {}

    /** SET FROZEN WHERE, or UNSET if null. */
    public record Freeze(@Nullable Fragment where) implements Change {}
}
