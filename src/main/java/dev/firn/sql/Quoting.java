package dev.firn.sql;

import java.util.Set;
import java.util.regex.Pattern;

/** Writes text into Snowflake SQL so that it stays text. */
public final class Quoting {
    private static final Pattern PLAIN = Pattern.compile("[A-Z_][A-Z0-9_$]*");

    // https://docs.snowflake.com/en/sql-reference/reserved-keywords
    private static final Set<String> RESERVED = Set.of("""
            ALL ALTER AND ANY AS BETWEEN BY CHECK COLUMN CONNECT CREATE CURRENT DELETE DISTINCT DROP ELSE EXISTS \
            FOLLOWING FOR FROM GRANT GROUP HAVING ILIKE IN INCREMENT INSERT INTERSECT INTO IS LIKE MINUS NOT NULL OF \
            ON OR ORDER QUALIFY REGEXP REVOKE RLIKE ROW ROWS SAMPLE SELECT SET SOME START TABLE TABLESAMPLE THEN TO \
            TRIGGER UNION UNIQUE UPDATE VALUES WHENEVER WHERE WITH""".split(" ", -1));

    private Quoting() {}

    /** A string constant with exactly this value. */
    public static String literal(String value) {
        return "'" + value.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /** An identifier for exactly this name, quoted only where Snowflake needs it. */
    public static String identifier(String name) {
        return PLAIN.matcher(name).matches() && !isReserved(name) ? name : '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Whether an upper-case word cannot be a name unless it is quoted. */
    public static boolean isReserved(String word) {
        return RESERVED.contains(word);
    }
}
