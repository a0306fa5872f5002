package dev.firn.schema.ddl;

import dev.firn.schema.ObjectKey;

/**
 * One statement, without its semicolon.
 *
 * @param sql empty if no statement can do what is asked
 * @param note sentences for whoever runs it: what is lost, or why it cannot be done; or nothing
 */
public record DdlStep(ObjectKey object, String sql, Risk risk, String note) {
    /** In rising order. */
    public enum Risk {
        NONE,
        /** It drops or rounds something that the wanted schema has no place for. */
        LOSES_DATA,
        /** It replaces an object that the wanted schema still has, and with it its rows, files or position. */
        REPLACES_STATE,
        IMPOSSIBLE
    }

    static DdlStep of(ObjectKey object, String sql) {
        return new DdlStep(object, sql, Risk.NONE, "");
    }

    static DdlStep impossible(ObjectKey object, String why) {
        return new DdlStep(object, "", Risk.IMPOSSIBLE, why);
    }

    DdlStep noting(Risk level, String sentences) {
        return new DdlStep(object, sql, level, sentences);
    }

    /** As lines of a script: its note as a comment, then the statement. */
    public String script() {
        return (note.isEmpty() ? "" : note.replaceAll("(?m)^", "-- ") + "\n") + (sql.isEmpty() ? "" : sql + ";\n");
    }
}
