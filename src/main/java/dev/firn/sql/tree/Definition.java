package dev.firn.sql.tree;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a CREATE says about its object beyond the name and options. */
public sealed interface Definition {
    /** Nothing more: warehouses, schemas, stages, file formats and so on. */
    record Plain() implements Definition {}

    /** A table from a column list, a query or both. */
    record Table(
            List<Column> columns,
            List<Key> keys,
            @Nullable Fragment clusterBy,
            @Nullable Fragment query) implements Definition {}

    /** A table from another: CLONE if with its rows, otherwise LIKE. */
    record Copy(Name source, boolean withRows, Relation.@Nullable Moment moment) implements Definition {}

    /** CLONE of anything but a table. INCLUDE INTERNAL STAGES and the like are modifiers. */
    record Clone(Name source, Relation.@Nullable Moment moment) implements Definition {}

    /** An alert: the statement within {@code IF (EXISTS (...))}, and the one after THEN. */
    record Alert(Fragment condition, Fragment action) implements Definition {}

    /** A masking or row access policy. */
    record Policy(List<Column> parameters, DataType returns, Fragment body) implements Definition {}

    /** A view. Its column list may be empty. */
    record View(List<Column> columns, Fragment query) implements Definition {}

    /** A function or a procedure. {@code returns} is null for {@code RETURNS TABLE}, whose columns are the results. */
    record Routine(
            List<Column> parameters, @Nullable DataType returns, String language, Fragment body, List<Column> results)
            implements Definition {}

    /** A stream; {@code at} is the stream named by {@code AT (STREAM => ...)}, and the moment is any other AT or BEFORE. */
    record Stream(
            ObjectKind sourceKind, Name source, @Nullable Name at, Relation.@Nullable Moment moment)
            implements Definition {}

    /** A task. The root that a finalizer belongs to is the option FINALIZE. */
    record Task(List<Name> after, @Nullable Fragment when, Fragment body) implements Definition {}

    /** A dynamic table: the body is its query or, if custom, the DML of REFRESH USING. */
    record DynamicTable(
            List<Column> columns,
            Fragment body,
            boolean custom,
            @Nullable Fragment clusterBy,
            @Nullable Fragment frozenWhere,
            @Nullable Name backfillFrom,
            @Nullable Name startAtStream)
            implements Definition {}

    /** A pipe and its COPY. */
    record Pipe(Fragment copy) implements Definition {}

    /** A column or a parameter. The type is {@link DataType#NULL} where the list gives names only. */
    record Column(
            String name,
            DataType type,
            boolean notNull,
            @Nullable Fragment defaultValue,
            @Nullable String comment) {
        public static Column of(String name, DataType type) {
            return new Column(name, type, false, null, null);
        }

        /** Whether it counts by itself. Its default then reads {@code IDENTITY START 1 INCREMENT 1 NOORDER}. */
        public boolean isIdentity() {
            return defaultValue != null && defaultValue.text().startsWith("IDENTITY START ");
        }

        public Column withDefault(@Nullable Fragment value) {
            return new Column(name, type, notNull, value, comment);
        }
    }

    /**
     * A constraint: the kind is PRIMARY, UNIQUE, FOREIGN or CHECK. Snowflake enforces only the last.
     *
     * @param condition that of a CHECK, whose columns are those that it reads
     */
    record Key(
            String kind,
            List<String> columns,
            boolean rely,
            @Nullable String name,
            @Nullable Name references,
            List<String> referenced,
            @Nullable String condition) {
        public boolean isCheck() {
            return condition != null;
        }

        public Key on(List<String> others) {
            return new Key(kind, others, rely, name, references, referenced, condition);
        }

        public Key named(String other) {
            return new Key(kind, columns, rely, other, references, referenced, condition);
        }

        public Key referring(Name table, List<String> its) {
            return new Key(kind, columns, rely, name, table, its, condition);
        }
    }
}
