package dev.firn.local.routine;

import dev.firn.local.api.Result;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Value;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A cursor of a Scripting block. See https://docs.snowflake.com/en/developer-guide/snowflake-scripting/cursors */
final class ScriptCursor {
    private final String name;
    private final Function<List<Value>, Result> source;
    private @Nullable Result rows;
    private int next;

    /** The source gives the rows for the values of its {@code ?} marks. */
    ScriptCursor(String name, Function<List<Value>, Result> source) {
        this.name = name;
        this.source = source;
    }

    void open(List<Value> using) {
        rows = source.apply(using);
        next = 0;
    }

    void close() {
        rows = null;
    }

    /** Up to so many more rows. */
    Result fetch(int most) {
        Result open = rows;
        if (open == null) {
            throw Errors.refused("The cursor " + name + " is not open.");
        }
        int from = next;
        next += Math.min(most, open.rows().size() - next);
        return new Result(Result.Kind.QUERY, open.columns(), open.rows().subList(from, next));
    }

    /** What a FOR reads: it opens the cursor if need be, and closes it. */
    Result drain() {
        if (rows == null) {
            open(List.of());
        }
        Result rest = fetch(Integer.MAX_VALUE);
        close();
        return rest;
    }
}
