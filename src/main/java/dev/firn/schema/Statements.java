package dev.firn.schema;

import dev.firn.sql.Name;
import dev.firn.sql.Position;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Block;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Statement;
import dev.firn.sql.tree.Trees;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes parsed statements apart. */
public final class Statements {
    private Statements() {}

    /** The statements of a block in the order written, or else the statement itself. */
    public static List<Block.Run> leaves(Statement statement, Position position) {
        if (!(statement instanceof Block)) {
            return List.of(new Block.Run(statement, List.of(), position));
        }
        return Trees.find(statement, Block.Run.class).stream()
                .filter(run -> !(run.statement() instanceof Block))
                .toList();
    }

    /** The WHEN that a statement gives to a task. */
    public static @Nullable Fragment when(Statement statement) {
        if (statement instanceof Create create && create.definition() instanceof Definition.Task task) {
            return task.when();
        }
        return statement instanceof Alter alter && alter.change() instanceof Alter.ModifyWhen change
                ? change.when()
                : null;
    }

    /** The name of a select list's entry in the query's result. */
    public static String label(QueryBody.Item item) {
        if (item.alias() != null) {
            return item.alias();
        }
        return item.value() instanceof Expression.Column column ? column.name().last() : item.text();
    }

    /** The stream that a call of SYSTEM$STREAM_HAS_DATA asks about. */
    public static Optional<Name> testedStream(Expression.Call call) {
        return namedIn(call, "SYSTEM$STREAM_HAS_DATA");
    }

    /** The object that a call of this system function names in its one argument. */
    static Optional<Name> namedIn(Expression.Call call, String function) {
        return call.name().last().equals(function)
                        && call.arguments().size() == 1
                        && call.arguments().get(0) instanceof Expression.Literal text
                ? Names.parse(text.text())
                : Optional.empty();
    }

    /** The unqualified names of the columns that appear anywhere below a node. */
    public static Set<String> columnNames(@Nullable Object node) {
        return Trees.find(node, Expression.Column.class).stream()
                .map(column -> column.name().last())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
