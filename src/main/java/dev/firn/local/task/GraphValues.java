package dev.firn.local.task;

import dev.firn.local.query.ColumnScope;
import dev.firn.local.query.Translator;
import dev.firn.local.session.Arguments;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Features;
import dev.firn.local.store.Entry;
import dev.firn.sql.DataType;
import dev.firn.sql.Position;
import dev.firn.sql.tree.Expression;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the tasks of a run tell each other: return values, and the root's CONFIG. https://docs.snowflake.com/en/user-guide/tasks-graphs */
record GraphValues(TaskRunner runner) {
    private static final int MAX_BYTES = 10 * 1024;

    void register(Features features) {
        features.addSystemFunction("SYSTEM$SET_RETURN_VALUE", DataType.TEXT, this::set);
        features.addSystemFunction("SYSTEM$GET_PREDECESSOR_RETURN_VALUE", DataType.TEXT, this::get);
        features.addSystemFunction("SYSTEM$GET_TASK_GRAPH_CONFIG", DataType.TEXT, this::config);
    }

    private @Nullable String set(Context context, Arguments given) {
        GraphExecution run = runOf(context, given);
        if (given.values().isEmpty()) {
            throw given.missing("1");
        }
        Optional<String> value = given.text("1");
        if (value.orElse("").getBytes(StandardCharsets.UTF_8).length > MAX_BYTES) {
            throw Errors.refused("The return value of a task can have at most 10 kB.");
        }
        return run.returned().compute(run.taskOf(context).orElseThrow().id(), (task, earlier) -> value.orElse(null));
    }

    /** A name, whose case counts, can be that of any task above. Without one there must be a single parent. */
    private @Nullable String get(Context context, Arguments given) {
        GraphExecution run = runOf(context, given);
        List<Entry> above = new ArrayList<>(run.parentsOf(run.taskOf(context).orElseThrow()));
        Optional<String> name = given.text("1");
        if (name.isPresent()) {
            for (int index = 0; index < above.size(); index++) {
                run.parentsOf(above.get(index)).stream()
                        .filter(task -> !above.contains(task))
                        .forEach(above::add);
            }
            above.removeIf(task -> !task.name().last().equals(name.get()));
        }
        if (above.size() != 1) {
            throw Errors.refused(name.map(text -> "No started predecessor has the name '" + text
                            + "'. Give it in upper case, with no schema.")
                    .orElse(given.function()
                            + " needs a task's name, unless there is exactly one started predecessor."));
        }
        return run.returned().get(above.get(0).id());
    }

    private @Nullable Object config(Context context, Arguments given) {
        Optional<String> config = runOf(context, given).root().options().text("CONFIG");
        Optional<String> path = given.text("1");
        if (config.isEmpty() || path.isEmpty()) {
            return config.orElse(null);
        }
        Expression value = Expression.Call.of(
                "JSON_EXTRACT_PATH_TEXT",
                List.of(Expression.Literal.of(config.get()), Expression.Literal.of(path.get())),
                Position.START);
        Translator translator = new Translator(context);
        return translator
                .evaluate(translator.expression(value, ColumnScope.NONE))
                .object();
    }

    private GraphExecution runOf(Context context, Arguments given) {
        given.only("1");
        return runner.runs().stream()
                .filter(run -> run.taskOf(context).isPresent())
                .findFirst()
                .orElseThrow(() -> Errors.refused(given.function() + " must be called from within a task."));
    }
}
