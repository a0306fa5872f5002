package dev.firn.sql.tree;

import dev.firn.sql.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement about staged files. */
public sealed interface Staging extends Statement {
    /** A stage and a prefix within it, with no leading slash. A table's stage has its name, and the user's has none. */
    record Location(Name stage, String path, Owner owner) {}

    /** Whose a stage is: a named one is nobody's. */
    enum Owner {
        NONE,
        TABLE,
        USER
    }

    /** PUT. {@code local} is the path or pattern after {@code file://}. */
    record Put(String local, Location to, Options options) implements Staging {}

    /** GET. */
    record Get(Location from, String local, Options options) implements Staging {}

    /** LIST. */
    record ListFiles(Location location, Options options) implements Staging {}

    /** REMOVE. */
    record Remove(Location location, Options options) implements Staging {}

    /** COPY INTO a table. {@code select} is the list of a transforming COPY, otherwise empty. */
    record Load(
            Name table,
            List<String> columns,
            Location from,
            List<Expression> select,
            @Nullable String alias,
            Options options)
            implements Staging {}

    /** COPY INTO a stage. A bare table name becomes {@code select *}. */
    record Unload(Location to, Query rows, Options options) implements Staging {}
}
