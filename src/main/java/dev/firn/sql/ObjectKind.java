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
    NOTIFICATION_INTEGRATION,
    API_INTEGRATION,
    SECURITY_INTEGRATION,
    EXTERNAL_ACCESS_INTEGRATION,
    /** An integration of any kind, as ALTER, DROP and GRANT may name one. */
    INTEGRATION,
    NETWORK_POLICY,
    SHARE,
    DYNAMIC_TABLE,
    TABLE,
    VIEW,
    STREAM,
    FILE_FORMAT,
    STAGE,
    PIPE,
    TASK,
    FUNCTION,
    PROCEDURE,
    SEQUENCE,
    ALERT,
    TAG,
    MASKING_POLICY,
    ROW_ACCESS_POLICY,
    NETWORK_RULE,
    SECRET;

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
            case DATABASE,
                    WAREHOUSE,
                    ROLE,
                    USER,
                    RESOURCE_MONITOR,
                    STORAGE_INTEGRATION,
                    NOTIFICATION_INTEGRATION,
                    API_INTEGRATION,
                    SECURITY_INTEGRATION,
                    EXTERNAL_ACCESS_INTEGRATION,
                    INTEGRATION,
                    NETWORK_POLICY,
                    SHARE -> 1;
            case SCHEMA, DATABASE_ROLE -> 2;
            case DYNAMIC_TABLE,
                    TABLE,
                    VIEW,
                    STREAM,
                    FILE_FORMAT,
                    STAGE,
                    PIPE,
                    TASK,
                    FUNCTION,
                    PROCEDURE,
                    SEQUENCE,
                    ALERT,
                    TAG,
                    MASKING_POLICY,
                    ROW_ACCESS_POLICY,
                    NETWORK_RULE,
                    SECRET -> 3;
        };
    }

    /** Whether it can stand in a FROM clause. These kinds share one set of names in a schema. */
    public boolean isRelation() {
        return this == TABLE || this == DYNAMIC_TABLE || this == VIEW || this == STREAM;
    }

    public boolean isIntegration() {
        return name().endsWith("INTEGRATION");
    }

    public boolean isRoutine() {
        return this == FUNCTION || this == PROCEDURE;
    }

    /** Whether an object of this kind and one of the other cannot have the same name. */
    public boolean sharesNamesWith(ObjectKind other) {
        return this == other || (isRelation() && other.isRelation()) || (isIntegration() && other.isIntegration());
    }

    /** Whether a statement that says this kind can mean an object of the other. */
    public boolean covers(ObjectKind other) {
        return this == other || (this == INTEGRATION && other.isIntegration());
    }

    /** As SHOW names the kind. */
    public String plural() {
        return words().replaceFirst("Y$", "IE") + "S";
    }
}
