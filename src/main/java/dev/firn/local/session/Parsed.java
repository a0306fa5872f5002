package dev.firn.local.session;

import dev.firn.sql.Position;
import dev.firn.sql.parse.Parser;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.Statement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Parses the text of definitions, and remembers the trees: views and bodies are read again at every run. */
public final class Parsed {
    private static final int CAPACITY = 500;
    private static final Map<String, Statement> STATEMENTS = new ConcurrentHashMap<>();
    private static final Map<String, Expression> EXPRESSIONS = new ConcurrentHashMap<>();

    private Parsed() {}

    /** Lines in the result count from the start of the fragment, as in Snowflake's messages. */
    public static Statement statement(Fragment fragment) {
        return remembered(STATEMENTS, fragment.text(), Parser::statement);
    }

    public static Query query(Fragment fragment) {
        return statement(fragment) instanceof Query query ? query : Errors.parsing(() -> Parser.query(fragment));
    }

    /** A query counts as an expression, as it does in the body of a function. */
    public static Expression expression(Fragment fragment) {
        return remembered(EXPRESSIONS, fragment.text(), text -> Parser.expression("(" + text + "\n)", Position.START));
    }

    private static <T> T remembered(Map<String, T> trees, String text, Function<String, T> parser) {
        if (trees.size() > CAPACITY) {
            trees.clear();
        }
        return Errors.parsing(() -> trees.computeIfAbsent(text, parser.andThen(Unmodelled::refuseIn)));
    }
}
