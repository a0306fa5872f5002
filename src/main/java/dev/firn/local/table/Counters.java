package dev.firn.local.table;

import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.OptionRules;
import dev.firn.sql.tree.Definition;
import java.util.List;
import java.util.Objects;

/** The DuckDB sequences behind sequences and identity columns. Like Snowflake's, they are not rolled back. */
final class Counters {
    private Counters() {}

    static String ofIdentity(long tableId) {
        return "i" + tableId;
    }

    static void create(Context context, String counter, long start, long step) {
        if (step == 0) {
            throw OptionRules.invalid("INCREMENT", "0");
        }
        context.transaction()
                .execute("create or replace sequence " + counter + " start " + start + " increment " + step
                        + " minvalue " + -Long.MAX_VALUE + " maxvalue " + Long.MAX_VALUE);
    }

    static void createIdentity(Context context, long tableId, Definition.Column column) {
        String[] words = Objects.requireNonNull(column.defaultValue()).text().split(" ", -1);
        if (!column.type().numeric() || !(words[2] + " " + words[4]).matches("-?[0-9]{1,18} -?[0-9]{1,18}")) {
            throw Errors.refused(
                    "The identity column " + column.name() + " must be numeric, and count in whole numbers.");
        }
        create(context, ofIdentity(tableId), Long.parseLong(words[2]), Long.parseLong(words[4]));
    }

    /** The number that it gives next, and its step. */
    static List<Long> state(Context context, String counter) {
        return context.transaction()
                .query(
                        "select coalesce(last_value + increment_by, start_value), increment_by from duckdb_sequences() where sequence_name = '"
                                + counter + "'",
                        row -> row.next() ? List.of(row.getLong(1), row.getLong(2)) : List.of(1L, 1L));
    }

    /** Makes a counter that goes on from where another stands. */
    static void copy(Context context, String from, String to) {
        List<Long> state = state(context, from);
        create(context, to, state.get(0), state.get(1));
    }
}
