package dev.firn.sql.parse;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.Token;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Statement;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Tells statements apart by their first words, and reads the short ones. */
final class StatementParser {
    /** Kinds of object that Snowflake has and Firn does not model, by their first word. */
    private static final Set<String> OTHER_KINDS = Set.of("""
            ACCOUNT AGENT AGGREGATE AGGREGATION ALERT API APPLICATION AUTHENTICATION CATALOG COMPUTE CONNECTION CONTACT \
            CORTEX DATA DATASET DBT EVENT EXTERNAL FAILOVER GIT GLOBAL HYBRID ICEBERG IMAGE INTEGRATION INTERACTIVE JOIN \
            LISTING MANAGED MASKING MATERIALIZED MODEL NETWORK NOTEBOOK NOTIFICATION PACKAGES PASSWORD PRIVACY \
            PROJECTION RECURSIVE REPLICATION ROW SECRET SECURITY SEMANTIC SEQUENCE SERVICE SESSION SHARE SNAPSHOT \
            SNOWFLAKE STORAGE STREAMLIT TAG VERSIONED VOLATILE""".split(" ", -1));

    private StatementParser() {}

    static Statement parse(Cursor cursor) {
        if (BlockParser.atBlock(cursor)) {
            return new BlockParser(cursor).block();
        }
        if (Stream.of("SELECT", "WITH", "(", "INSERT", "UPDATE", "DELETE", "MERGE")
                .anyMatch(cursor::at)) {
            return QueryParser.statement(cursor.until());
        }
        Token verb = cursor.take(Token.Kind.WORD);
        return switch (verb.value()) {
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
            case "SHOW" -> show(cursor);
            case "DESCRIBE", "DESC" -> describe(cursor);
            case "CALL" -> call(cursor);
            case "EXECUTE" -> execute(cursor);
            case "UNDROP", "EXPLAIN", "UNSET" -> throw SqlSyntaxException.unsupported(verb.value(), verb.position());
            default -> throw Cursor.unexpected(verb);
        };
    }

    /** Reads an object kind; {@code context} words the refusal of one that is not modelled. */
    static ObjectKind kind(Cursor cursor, String context) {
        if (!cursor.at("TASK GRAPH") || !cursor.peek(2).isName()) {
            for (ObjectKind kind : ObjectKind.values()) {
                if (!cursor.at("DATABASE ROLE") && cursor.accept(kind.words())) {
                    return kind;
                }
            }
        }
        if (OTHER_KINDS.contains(cursor.peek().value()) || cursor.at("TASK") || cursor.at("DATABASE")) {
            throw cursor.unsupported(
                    context + " " + cursor.peek().value() + " " + cursor.peek(1).text());
        }
        throw cursor.unexpected();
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
        boolean routine = kind == ObjectKind.FUNCTION || kind == ObjectKind.PROCEDURE;
        List<DataType> signature = routine ? cursor.bracketed(() -> TypeParser.parse(cursor)) : List.of();
        cursor.accept("CASCADE", "RESTRICT");
        return new Command.Drop(kind, name, ifExists, signature);
    }

    private static Command use(Cursor cursor) {
        if (cursor.at("SECONDARY ROLES")) {
            throw cursor.unsupported("secondary roles");
        }
        String kind = cursor.choose("ROLE", "WAREHOUSE", "DATABASE", "SCHEMA");
        Name name = cursor.name();
        return new Command.Use(
                ObjectKind.valueOf(kind != null ? kind : name.size() == 1 ? "DATABASE" : "SCHEMA"), name);
    }

    private static Command set(Cursor cursor) {
        if (cursor.at("(")) {
            throw cursor.unsupported("setting several variables at once");
        }
        String name = cursor.identifier();
        cursor.expect("=");
        return new Command.SetVariable(name, QueryParser.expression(cursor.until()));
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
            scope = word == null ? "SCHEMA" : word;
            in = cursor.peek().isName() && !cursor.at("ROOT ONLY") ? cursor.name() : null;
        }
        boolean rootOnly = cursor.accept("ROOT ONLY");
        if (!cursor.atStop()) {
            throw cursor.unsupported("SHOW ... " + cursor.peek().text());
        }
        return new Command.Show(subject.toString(), like, scope, in, rootOnly);
    }

    private static Command describe(Cursor cursor) {
        ObjectKind kind = cursor.accept("INTEGRATION") ? ObjectKind.STORAGE_INTEGRATION : kind(cursor, "DESCRIBE");
        return new Command.Describe(kind, cursor.name());
    }

    private static Command call(Cursor cursor) {
        Token first = cursor.peek();
        if (QueryParser.expression(cursor.until("INTO")) instanceof Expression.Call call) {
            return new Command.Call(call);
        }
        throw Cursor.unexpected(first);
    }

    private static Command execute(Cursor cursor) {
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
        Cursor text = cursor.until("USING");
        boolean written =
                text.peek().kind() == Token.Kind.STRING && text.peek(1).kind() == Token.Kind.END;
        Fragment constant = written ? text.stringFragment() : null;
        return new Command.ExecuteImmediate(
                constant != null
                        ? new Expression.Literal(DataType.Kind.TEXT, constant.text())
                        : QueryParser.expression(text),
                constant,
                cursor.accept("USING") ? cursor.bracketed(() -> QueryParser.expression(cursor.until(","))) : List.of());
    }
}
