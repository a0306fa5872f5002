package dev.firn.sql.parse;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Position;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.Token;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Relation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Reads CREATE. Clauses may come in any order between the name and the body. */
final class CreateParser {
    private static final String[] FLAGS = {
        "COPY GRANTS",
        "WITH MANAGED ACCESS",
        "EXECUTE AS OWNER",
        "EXECUTE AS CALLER",
        "IMMUTABLE",
        "VOLATILE",
        "MEMOIZABLE",
        "CALLED ON NULL INPUT",
        "RETURNS NULL ON NULL INPUT",
        "STRICT",
        "NOT NULL",
        "NULL",
        "INCLUDE INTERNAL STAGES",
        "IGNORE HYBRID TABLES",
        "IGNORE TABLES WITH INSUFFICIENT DATA RETENTION"
    };

    private final Cursor cursor;
    private final ColumnParser columns;
    private final List<String> modifiers = new ArrayList<>();
    private final Map<String, Options.Value> options = new LinkedHashMap<>();
    private @Nullable Fragment clusterBy;
    private @Nullable Fragment frozenWhere;
    private @Nullable Name backfillFrom;
    private @Nullable Name atStream;
    private Relation.@Nullable Moment moment;
    private String language = "SQL";
    private List<Name> after = List.of();

    CreateParser(Cursor cursor) {
        this.cursor = cursor;
        this.columns = new ColumnParser(cursor);
    }

    Create parse() {
        Create.Mode mode = cursor.accept("OR REPLACE")
                ? Create.Mode.OR_REPLACE
                : cursor.accept("OR ALTER") ? Create.Mode.OR_ALTER : Create.Mode.PLAIN;
        String modifier;
        while ((modifier = cursor.choose(
                        "TRANSIENT",
                        "SECURE",
                        "TEMPORARY",
                        "TEMP",
                        "LOCAL TEMPORARY",
                        "LOCAL TEMP",
                        "GLOBAL TEMPORARY",
                        "GLOBAL TEMP",
                        "VOLATILE"))
                != null) {
            modifiers.add(modifier.matches("TRANSIENT|SECURE") ? modifier : "TEMPORARY");
        }
        // Snowflake takes this word, and does nothing with it.
        cursor.accept("FORCE");
        if (cursor.at("MATERIALIZED VIEW")) {
            modifiers.add("MATERIALIZED");
        } else if (cursor.at("INTEGRATION")) {
            throw cursor.unexpected();
        }
        ObjectKind kind = StatementParser.kind(cursor, "CREATE");
        if (cursor.at("IF NOT EXISTS")) {
            if (mode != Create.Mode.PLAIN) {
                throw SqlSyntaxException.invalid(
                        "options IF NOT EXISTS and " + mode.name().replace('_', ' ') + " are incompatible",
                        cursor.peek().position());
            }
            cursor.accept("IF NOT EXISTS");
            mode = Create.Mode.IF_NOT_EXISTS;
        }
        Name name = cursor.name();

        Definition definition = definition(kind);
        return new Create(
                kind,
                name,
                mode,
                List.copyOf(modifiers),
                new Options(options),
                definition,
                columns.attachments.added());
    }

    private Definition definition(ObjectKind kind) {
        clauses(kind);
        if (kind != ObjectKind.TABLE && cursor.accept("CLONE")) {
            Definition clone = new Definition.Clone(cursor.name(), moment());
            clauses(kind);
            return clone;
        }
        if (cursor.at("(") && (kind.isRelation() || kind.isRoutine())) {
            Position list = cursor.peek().position();
            columns.list();
            if (kind != ObjectKind.TABLE && columns.keys().stream().anyMatch(Definition.Key::isCheck)) {
                throw SqlSyntaxException.invalid("only a table can have a CHECK constraint", list);
            }
            clauses(kind);
        }
        return switch (kind) {
            case TABLE -> table();
            case VIEW -> new Definition.View(columns.columns(), body());
            case FUNCTION, PROCEDURE -> routine(kind);
            case STREAM -> stream();
            case TASK ->
                new Definition.Task(
                        after, cursor.accept("WHEN") ? cursor.until("AS").fragment() : null, body());
            case DYNAMIC_TABLE -> dynamicTable();
            case PIPE -> new Definition.Pipe(body());
            case ALERT -> alert();
            case MASKING_POLICY, ROW_ACCESS_POLICY -> policy(kind);
            case SEQUENCE,
                    SHARE,
                    TAG,
                    NETWORK_RULE,
                    NETWORK_POLICY,
                    SECRET,
                    INTEGRATION,
                    NOTIFICATION_INTEGRATION,
                    API_INTEGRATION,
                    SECURITY_INTEGRATION,
                    EXTERNAL_ACCESS_INTEGRATION,
                    DATABASE,
                    DATABASE_ROLE,
                    SCHEMA,
                    WAREHOUSE,
                    ROLE,
                    USER,
                    RESOURCE_MONITOR,
                    STORAGE_INTEGRATION,
                    FILE_FORMAT,
                    STAGE -> new Definition.Plain();
        };
    }

    private void clauses(ObjectKind kind) {
        boolean more = true;
        while (more) {
            more = OptionParser.one(cursor, options)
                    || flag()
                    || clause(kind)
                    || columns.attachments.clause(null)
                    || cursor.accept(",", "WITH");
        }
    }

    private boolean flag() {
        String flag = cursor.choose(FLAGS);
        return flag != null && modifiers.add(flag);
    }

    private boolean clause(ObjectKind kind) {
        boolean dynamic = kind == ObjectKind.DYNAMIC_TABLE;
        if ((dynamic || kind == ObjectKind.TABLE) && cursor.accept("CLUSTER BY LINEAR", "CLUSTER BY")) {
            clusterBy = cursor.inBrackets().fragment();
        } else if (dynamic && cursor.accept("FROZEN WHERE", "IMMUTABLE WHERE")) {
            frozenWhere = cursor.inBrackets().fragment();
        } else if (dynamic && cursor.accept("BACKFILL FROM")) {
            backfillFrom = cursor.name();
        } else if (kind == ObjectKind.STREAM && !cursor.at("AT ( STREAM") && (cursor.at("AT") || cursor.at("BEFORE"))) {
            moment = moment();
        } else if (kind == ObjectKind.SEQUENCE) {
            return OptionParser.counting(cursor, options);
        } else if (kind == ObjectKind.TAG && cursor.accept("ALLOWED_VALUES")) {
            options.put("ALLOWED_VALUES", OptionParser.strings(cursor));
        } else if ((dynamic && cursor.accept("START AT")) || (kind == ObjectKind.STREAM && cursor.accept("AT"))) {
            if (!cursor.accept("( STREAM =>")) {
                throw cursor.unsupported("a starting point other than (STREAM => '<name>')");
            }
            atStream = cursor.quotedName();
            cursor.expect(")");
        } else if (kind == ObjectKind.TASK && cursor.accept("AFTER")) {
            after = cursor.separated(cursor::name);
        } else if (kind == ObjectKind.RESOURCE_MONITOR && cursor.accept("TRIGGERS")) {
            options.put("TRIGGERS", triggers(cursor));
        } else if ((kind == ObjectKind.FUNCTION || kind == ObjectKind.PROCEDURE) && cursor.accept("LANGUAGE")) {
            language = cursor.identifier();
        } else {
            return false;
        }
        return true;
    }

    static Options.Value triggers(Cursor cursor) {
        StringJoiner triggers = new StringJoiner(", ");
        do {
            cursor.expect("ON");
            int percent = cursor.integer();
            cursor.expect("PERCENT DO");
            triggers.add(percent + "% " + cursor.expect("NOTIFY", "SUSPEND", "SUSPEND_IMMEDIATE"));
        } while (cursor.at("ON"));
        return Options.Value.string(triggers.toString());
    }

    private Definition table() {
        String copy = cursor.choose("LIKE", "CLONE");
        if (copy != null) {
            Name source = cursor.name();
            moment = copy.equals("CLONE") ? moment() : null;
            clauses(ObjectKind.VIEW);
            return new Definition.Copy(source, copy.equals("CLONE"), moment);
        }

        Fragment query = cursor.at("AS") || columns.columns().isEmpty() ? body() : null;
        return new Definition.Table(columns.columns(), columns.keys(), clusterBy, query);
    }

    private Definition routine(ObjectKind kind) {
        cursor.expectOrUnknown("RETURNS");
        DataType returns = null;
        ColumnParser results = new ColumnParser(cursor);
        if (cursor.accept("TABLE")) {
            results.list();
        } else {
            returns = TypeParser.parse(cursor);
        }
        clauses(kind);
        if (options.containsKey("SERVICE") || options.containsKey("API_INTEGRATION")) {
            throw cursor.unsupported("a function that a service or an API computes");
        }
        if (!language.equals("SQL") && cursor.atStop()) {
            // Its code is in a file that IMPORTS names.
            return new Definition.Routine(
                    columns.columns(),
                    returns,
                    language,
                    new Fragment("", cursor.peek().position()),
                    results.columns());
        }
        cursor.expectOrUnknown("AS");
        Fragment body = cursor.peek().kind() == Token.Kind.STRING ? cursor.stringFragment() : cursor.fragment();
        return new Definition.Routine(columns.columns(), returns, language, body, results.columns());
    }

    private Definition stream() {
        cursor.expectOrUnknown("ON");
        // Snowflake's quickstarts also write a stage as its directory table.
        boolean isDirectory = cursor.accept("DIRECTORY (");
        ObjectKind sourceKind = isDirectory ? ObjectKind.STAGE : StatementParser.kind(cursor, "a stream on");
        Name source = isDirectory ? StagingParser.location(cursor).stage() : cursor.name();
        if (isDirectory) {
            cursor.expect(")");
        }
        clauses(ObjectKind.STREAM);
        return new Definition.Stream(sourceKind, source, atStream, moment);
    }

    private Definition dynamicTable() {
        boolean custom = cursor.accept("REFRESH USING");
        Fragment body = custom ? cursor.inBrackets().fragment() : body();
        clauses(ObjectKind.DYNAMIC_TABLE);
        return new Definition.DynamicTable(
                columns.columns(), body, custom, clusterBy, frozenWhere, backfillFrom, atStream);
    }

    private Fragment body() {
        cursor.expectOrUnknown("AS");
        return cursor.fragment();
    }

    private Relation.@Nullable Moment moment() {
        String edge = cursor.choose("AT", "BEFORE");
        if (edge == null) {
            return null;
        }
        cursor.expect("(");
        String by = cursor.identifier();
        cursor.expect("=>");
        Relation.Moment found = new Relation.Moment(edge, by, QueryParser.expression(cursor));
        cursor.expect(")");
        return found;
    }

    private Definition alert() {
        cursor.expectOrUnknown("IF ( EXISTS");
        Fragment condition = cursor.inBrackets().fragment();
        cursor.expect(") THEN");
        return new Definition.Alert(condition, cursor.fragment());
    }

    private Definition policy(ObjectKind kind) {
        cursor.expectOrUnknown("AS");
        columns.list();
        cursor.expect("RETURNS");
        DataType returns = TypeParser.parse(cursor);
        cursor.expect("->");
        Fragment body = cursor.until("COMMENT =", "EXEMPT_OTHER_POLICIES =").fragment();
        clauses(kind);
        return new Definition.Policy(columns.columns(), returns, body);
    }
}
