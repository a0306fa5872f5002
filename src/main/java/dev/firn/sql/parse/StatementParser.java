package dev.firn.sql.parse;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.Token;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Dml;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells statements apart by their first words, and reads the short ones. */
final class StatementParser {
    private StatementParser() {}

    static Statement parse(Cursor cursor) {
        if (BlockParser.atBlock(cursor)) {
            return new BlockParser(cursor).block();
        }
        if (cursor.at("SELECT") || cursor.at("WITH") || cursor.at("(")) {
            return new QueryParser(cursor).query();
        }
        Token verb = cursor.take(Token.Kind.WORD);
        Statement statement = after(verb, cursor);
        if (!cursor.atStop() && !(statement instanceof Dml) && !verb.is("CALL") && !verb.is("SET")) {
            throw cursor.unknown();
        }
        return statement;
    }

    private static Statement after(Token verb, Cursor cursor) {
        return switch (verb.value()) {
            case "INSERT" -> new DmlParser(cursor).insert();
            case "UPDATE" -> new DmlParser(cursor).update();
            case "DELETE" -> new DmlParser(cursor).delete();
            case "MERGE" -> new DmlParser(cursor).merge();
            case "CREATE" -> new CreateParser(cursor).parse();
            case "ALTER" -> new AlterParser(cursor).parse();
            case "COMMENT" -> new AlterParser(cursor).comment();
            case "PUT", "GET", "LIST", "LS", "REMOVE", "RM", "COPY" -> new StagingParser(cursor).parse(verb.value());
            case "GRANT", "REVOKE" -> GrantParser.parse(cursor, verb.is("REVOKE"));
            case "BEGIN", "START", "COMMIT", "ROLLBACK" -> transaction(cursor, verb);
            case "DROP" -> drop(cursor);
            case "TRUNCATE" -> {
                cursor.accept("TABLE");
                boolean ifExists = cursor.accept("IF EXISTS");
                yield new Command.Truncate(cursor.name(), ifExists);
            }
            case "USE" -> use(cursor);
            case "SET" -> set(cursor);
            case "SHOW" -> cursor.at("GRANTS") || cursor.at("FUTURE GRANTS") ? GrantParser.show(cursor) : show(cursor);
            case "DESCRIBE", "DESC" -> describe(cursor);
            case "CALL" -> call(cursor);
            case "EXECUTE" -> execute(cursor);
            case "UNDROP" -> new Command.Undrop(kind(cursor, "UNDROP"), cursor.name());
            case "UNSET" ->
                new Command.SetVariables(
                        cursor.at("(") ? cursor.bracketed(cursor::identifier) : List.of(cursor.identifier()), null);
            case "EXPLAIN", "DEFINE" -> throw SqlSyntaxException.unsupported(verb.value(), verb.position());
            // Snowflake takes one step of Scripting as the whole body of a procedure.
            case "RETURN", "LET", "IF", "CASE", "FOR", "WHILE", "LOOP", "REPEAT" ->
                throw SqlSyntaxException.unsupported(verb.value() + " outside BEGIN and END", verb.position());
            default -> throw Cursor.unexpected(verb);
        };
    }

    /** Reads an object kind; {@code context} words the refusal of one that is not modelled. */
    static ObjectKind kind(Cursor cursor, String context) {
        if (cursor.accept("MATERIALIZED VIEW")) {
            return ObjectKind.VIEW;
        }
        if (!cursor.at("TASK GRAPH") || !cursor.peek(2).isName()) {
            for (ObjectKind kind : ObjectKind.values()) {
                if (cursor.accept(kind.words())) {
                    return kind;
                }
            }
        }
        Token word = cursor.peek();
        Token next = cursor.peek(1);
        boolean plausible = word.kind() == Token.Kind.WORD
                && (word.is("ROW") || !Cursor.isReserved(word))
                && (word.is("SNOWFLAKE")
                        || !Set.of(Token.Kind.SYMBOL, Token.Kind.END).contains(next.kind()))
                && Stream.of(ObjectKind.values())
                        .noneMatch(kind -> isSlipFor(kind.words().split(" ", -1)[0], word.value()));
        throw plausible ? cursor.unsupported(context + " " + word.value() + " " + next.text()) : cursor.unexpected();
    }

    /** Whether two words differ by one letter, or by the place of one. */
    private static boolean isSlipFor(String meant, String typed) {
        return !meant.equals(typed) && typed.length() < 20 && !Collections.disjoint(shortened(meant), shortened(typed));
    }

    private static List<String> shortened(String word) {
        return IntStream.rangeClosed(0, word.length())
                .mapToObj(at -> word.substring(0, at) + word.substring(Math.min(at + 1, word.length())))
                .toList();
    }

    private static Command transaction(Cursor cursor, Token verb) {
        if (verb.is("START")) {
            cursor.expect("TRANSACTION");
        }
        cursor.accept("TRANSACTION", "WORK");
        if (cursor.accept("NAME")) {
            cursor.identifier();
        }
        return verb.is("START") ? Command.Transaction.BEGIN : Command.Transaction.valueOf(verb.value());
    }

    private static Command drop(Cursor cursor) {
        ObjectKind kind = kind(cursor, "DROP");
        boolean ifExists = cursor.accept("IF EXISTS");
        Name name = cursor.name();
        List<DataType> signature = TypeParser.signature(cursor, kind);
        cursor.accept("CASCADE", "RESTRICT");
        return new Command.Drop(kind, name, ifExists, signature);
    }

    private static Command use(Cursor cursor) {
        if (cursor.accept("SECONDARY ROLES")) {
            String word = cursor.choose("ALL", "NONE");
            return new Command.UseSecondaryRoles(
                    "ALL".equals(word), word == null ? cursor.separated(cursor::identifier) : List.of());
        }
        String kind = cursor.choose("ROLE", "WAREHOUSE", "DATABASE", "SCHEMA");
        Name name = cursor.name();
        return new Command.Use(
                ObjectKind.valueOf(kind != null ? kind : name.size() == 1 ? "DATABASE" : "SCHEMA"), name);
    }

    private static Command set(Cursor cursor) {
        if (cursor.at("(")) {
            List<String> names = cursor.bracketed(cursor::identifier);
            cursor.expect("=");
            return new Command.SetVariables(names, QueryParser.expression(cursor));
        }
        String name = cursor.identifier();
        cursor.expect("=");
        return new Command.SetVariable(name, QueryParser.expression(cursor));
    }

    private static Command show(Cursor cursor) {
        StringJoiner subject = new StringJoiner(" ");
        do {
            subject.add(cursor.take(Token.Kind.WORD).value());
        } while (cursor.peek().kind() == Token.Kind.WORD
                && Stream.of("LIKE", "IN", "FOR", "ON", "TO", "ROOT ONLY", "LIMIT", "STARTS")
                        .noneMatch(cursor::at));
        String like = cursor.accept("LIKE") ? cursor.string() : null;
        String scope = "";
        Name in = null;
        if (cursor.accept("IN", "FOR", "ON", "TO")) {
            String word = cursor.choose(
                    "ACCOUNT", "SESSION", "DATABASE", "SCHEMA", "TABLE", "VIEW", "TASK", "WAREHOUSE", "ROLE", "USER");
            in = cursor.peek().isName()
                            && Stream.of("ROOT ONLY", "STARTS WITH", "LIMIT").noneMatch(cursor::at)
                    ? cursor.name()
                    : null;
            scope = word != null
                    ? word
                    : subject.toString().matches("COLUMNS|.* KEYS")
                            ? "TABLE"
                            : subject.toString().endsWith("SCHEMAS") ? "DATABASE" : "SCHEMA";
        }
        String startsWith = cursor.accept("STARTS WITH") ? cursor.string() : "";
        boolean rootOnly = cursor.accept("ROOT ONLY");
        int limit = cursor.accept("LIMIT") ? cursor.integer() : Integer.MAX_VALUE;
        if (!cursor.atStop()) {
            throw cursor.unsupported("SHOW ... " + cursor.peek().text());
        }
        return new Command.Show(subject.toString(), like, scope, in, rootOnly, startsWith, limit);
    }

    private static Command describe(Cursor cursor) {
        ObjectKind kind = kind(cursor, "DESCRIBE");
        return new Command.Describe(kind, cursor.name(), TypeParser.signature(cursor, kind));
    }

    private static Command call(Cursor cursor) {
        Token first = cursor.peek();
        Expression called = QueryParser.expression(cursor);
        if (called instanceof Expression.Call call) {
            return new Command.Call(call);
        } else if (called instanceof Expression.Method) {
            throw SqlSyntaxException.unsupported("methods of class instances", first.position());
        }
        throw Cursor.unexpected(first);
    }

    private static Command execute(Cursor cursor) {
        if (cursor.accept("ALERT")) {
            return new Command.ExecuteAlert(cursor.name());
        }
        if (cursor.accept("TASK")) {
            Name task = cursor.name();
            if (cursor.at("RETRY") || cursor.at("USING")) {
                throw cursor.unsupported("EXECUTE TASK ... " + cursor.peek().value());
            }
            return new Command.ExecuteTask(task, cursor.accept("AWAIT"));
        }
        if (!cursor.accept("IMMEDIATE") || cursor.at("FROM")) {
            throw cursor.unsupported("EXECUTE ... " + cursor.peek().text());
        }
        boolean written = cursor.peek().kind() == Token.Kind.STRING
                && (cursor.peek(1).kind() == Token.Kind.END
                        || cursor.peek(1).is(";")
                        || cursor.peek(1).is("USING"));
        Fragment constant = written ? cursor.stringFragment() : null;
        return new Command.ExecuteImmediate(
                constant != null ? Expression.Literal.of(constant.text()) : QueryParser.expression(cursor),
                constant,
                cursor.accept("USING") ? cursor.bracketed(() -> QueryParser.expression(cursor)) : List.of());
    }
}
