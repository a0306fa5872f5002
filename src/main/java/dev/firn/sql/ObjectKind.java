package dev.firn.sql;

import java.util.Locale;

/** The kinds of object that statements create, alter and drop. */
public enum ObjectKind {
    // Before DATABASE, since a reader takes the first kind whose words come next.
    DATABASE_ROLE,
    DATABASE,
    SCHEMA,
    WAREHOUSE,
    ROLE,
    USER,
    RESOURCE_MONITOR,
    STORAGE_INTEGRATION,
    DYNAMIC_TABLE,
    TABLE,
    VIEW,
    STREAM,
    FILE_FORMAT,
    STAGE,
    PIPE,
    TASK,
    FUNCTION,
    PROCEDURE;

    /** The kind of the database or schema that holds an object of this full name. */
    public static ObjectKind holding(Name full) {
        return full.size() == 2 ? DATABASE : SCHEMA;
    }

    /** As written in SQL. */
    public String words() {
        return name().replace('_', ' ');
    }

    /** As it opens one of Snowflake's messages: "File format". */
    public String title() {
        return words().charAt(0) + words().substring(1).toLowerCase(Locale.ROOT);
    }

    /** The number of parts in a full name. */
    public int depth() {
        return switch (this) {
            case DATABASE, WAREHOUSE, ROLE, USER, RESOURCE_MONITOR, STORAGE_INTEGRATION -> 1;
            case SCHEMA, DATABASE_ROLE -> 2;
            case DYNAMIC_TABLE, TABLE, VIEW, STREAM, FILE_FORMAT, STAGE, PIPE, TASK, FUNCTION, PROCEDURE -> 3;
        };
    }

    /** Whether it can stand in a FROM clause. These kinds share one set of names in a schema. */
    public boolean isRelation() {
        return this == TABLE || this == DYNAMIC_TABLE || this == VIEW || this == STREAM;
    }
}
