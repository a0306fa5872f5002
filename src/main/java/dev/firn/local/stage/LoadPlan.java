package dev.firn.local.stage;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.OptionRules;
import dev.firn.local.store.Entry;
import dev.firn.local.store.StoredTable;
import dev.firn.local.table.Storage;
import dev.firn.local.table.Writes;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Position;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.Staging;
import dev.firn.sql.tree.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A COPY INTO a table, resolved and checked: which expression over a file's fields fills which column.
 *
 * @param columns those that the statement names, or else all
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/copy-into-table">COPY INTO a table</a>
 */
record LoadPlan(
        Staging.Load statement,
        Entry table,
        List<Definition.Column> columns,
        StageFolder stage,
        StagedFormat format,
        OnError onError) {
    private static final int MAX_FILES = 1000;
    private static final int MAX_FIELDS = 4096;
    private static final OptionRules RULES = new OptionRules("COPY INTO a table")
            .anything(FileFormats.OPTION)
            .texts("PATTERN")
            .rule(
                    "FILES",
                    value -> !value.items().isEmpty()
                            && value.items().size() <= MAX_FILES
                            && value.items().stream().allMatch(Options.Value::quoted))
            .rule(
                    "INCLUDE_METADATA",
                    value -> !value.nested().isEmpty()
                            && value.nested().values().stream()
                                    .allMatch(item -> item.text().startsWith("METADATA$")))
            .words("ON_ERROR", OnError.SPELLINGS)
            .words("MATCH_BY_COLUMN_NAME", "CASE_SENSITIVE|CASE_INSENSITIVE|NONE")
            .words("VALIDATION_MODE", "RETURN_(ALL_)?ERRORS|RETURN_[1-9][0-9]{0,8}_ROWS")
            .numbers("SIZE_LIMIT", 1, Long.MAX_VALUE)
            .flags("FORCE PURGE RETURN_FAILED_ONLY LOAD_UNCERTAIN_FILES ENFORCE_LENGTH TRUNCATECOLUMNS");

    // https://docs.snowflake.com/en/user-guide/data-load-transform#supported-functions
    // That list lacks POSITION, which public migrations have run in production.
    private static final Pattern TRANSFORMING = Pattern.compile("""
            (TRY_)?TO_\\w+|CURRENT_(DATE|TIME|TIMESTAMP)|ASCII|CEIL|CHA?R|CONCAT|CONVERT_TIMEZONE|(STARTS|ENDS)WITH|\
            EQUAL_NULL|FLOOR|IFF|IFNULL|NULLIF|NVL2?|LEFT|RIGHT|LEN(GTH)?|[LR]PAD|[LR]?TRIM|MD5(_HEX)?|POSITION|RANDOM|\
            REGEXP_(REPLACE|SUBSTR)|REPLACE|REVERSE|SPLIT_PART|SUBSTR(ING)?|UNICODE|UUID_STRING|SPLIT|I?LIKE|\
            ARRAY_(CONSTRUCT|SIZE)|OBJECT_CONSTRUCT|(CHECK|PARSE)_JSON|GET(_PATH)?|HEX_ENCODE|(TRY_)?HEX_DECODE_STRING|\
            IS_(ARRAY|BOOLEAN|DECIMAL|INTEGER|NULL_VALUE|OBJECT|TIME(STAMP_\\w+)?)""");

    static LoadPlan of(Context context, Staging.Load statement, String usualOnError) {
        Options options = statement.options();
        RULES.check(options);
        Entry table = context.access().require(Writes.target(context, statement.table()), "INSERT");
        StoredTable stored = table.get(StoredTable.class);
        List<Definition.Column> columns = statement.columns().isEmpty()
                ? stored.columns()
                : statement.columns().stream()
                        .map(name -> Storage.require(stored, name))
                        .toList();
        StageFolder stage = StageFolder.at(context, statement.from(), "READ");
        StagedFormat format = FileFormats.inForce(context, options, stage);
        LoadPlan plan = new LoadPlan(
                statement,
                table,
                columns,
                stage,
                format,
                new OnError(options.word("ON_ERROR").orElse(usualOnError)));
        plan.checkStage();
        plan.checkMatching();
        plan.checkSelect(context);
        return plan;
    }

    /** The numbers of the fields that an expression reads. */
    static IntStream fieldsIn(Object tree) {
        return Trees.find(tree, Expression.Column.class).stream()
                .map(column -> column.name().last())
                .filter(name -> name.matches("\\$[0-9]{1,9}"))
                .mapToInt(name -> Integer.parseInt(name.substring(1)));
    }

    Options options() {
        return statement.options();
    }

    boolean truncatesText() {
        return options().flag("TRUNCATECOLUMNS", false) || !options().flag("ENFORCE_LENGTH", true);
    }

    Scan.Shape shape() {
        if (format.holdsDocuments()) {
            return new Scan.Shape(1, 0, true);
        }
        if (!statement.select().isEmpty()) {
            return new Scan.Shape(fieldsIn(statement.select()).max().orElse(0), 0, true);
        }
        return new Scan.Shape(columns.size(), format.checksColumnCount() ? columns.size() : 0, false);
    }

    /** What fills each column. By name, a column that the header lacks gets NULL and not its default. */
    Map<Definition.Column, Expression> values(List<String> header) {
        Map<Definition.Column, Expression> values = new LinkedHashMap<>();
        for (int index = 0; index < columns.size(); index++) {
            Definition.Column column = columns.get(index);
            if (!statement.select().isEmpty()) {
                values.put(column, statement.select().get(index));
            } else if (metadata().has(column.name())) {
                values.put(column, reference(metadata().text(column.name()).orElseThrow()));
            } else if (format.holdsDocuments() && matchesByName()) {
                values.put(column, member(column.name()));
            } else {
                int field = matchesByName()
                        ? fold(header).indexOf(fold(List.of(column.name())).get(0))
                        : index;
                values.put(column, field < 0 ? Expression.Literal.NULL : reference("$" + (field + 1)));
            }
        }
        return values;
    }

    /** A document's member. A string that NULL_IF lists is NULL. */
    private Expression member(String name) {
        Expression value = Conversion.call(
                options().word("MATCH_BY_COLUMN_NAME").orElse("").equals("CASE_SENSITIVE") ? "GET" : "GET_IGNORE_CASE",
                reference("$1"),
                Expression.Literal.of(name));
        for (String word : format.nullWords()) {
            value = Conversion.call("NULLIF", value, Conversion.call("TO_VARIANT", Expression.Literal.of(word)));
        }
        return value;
    }

    /** The columns that the header names more than once, so that neither field can be chosen. */
    List<String> ambiguousIn(List<String> header) {
        List<String> names = new ArrayList<>(
                fold(columns.stream().map(Definition.Column::name).toList()));
        names.removeIf(name -> Collections.frequency(fold(header), name) < 2);
        return names;
    }

    private List<String> fold(List<String> names) {
        boolean exact = options().word("MATCH_BY_COLUMN_NAME").orElse("").equals("CASE_SENSITIVE");
        return exact
                ? names
                : names.stream().map(name -> name.toUpperCase(Locale.ROOT)).toList();
    }

    private boolean matchesByName() {
        return !options().word("MATCH_BY_COLUMN_NAME").orElse("NONE").equals("NONE");
    }

    private Options metadata() {
        return options().value("INCLUDE_METADATA").map(Options.Value::options).orElse(Options.NONE);
    }

    // https://docs.snowflake.com/en/user-guide/data-load-local-file-system-create-stage
    private void checkStage() {
        if (statement.from().owner() == Staging.Owner.TABLE
                && (stage.entry().id() != table.id() || !statement.select().isEmpty())) {
            throw Errors.refused("A table's stage loads only its own table, and not through a SELECT.");
        }
        if (options().has("VALIDATION_MODE") && (!statement.select().isEmpty() || matchesByName())) {
            throw Errors.refused("VALIDATION_MODE is not supported with a SELECT or with MATCH_BY_COLUMN_NAME.");
        }
    }

    private void checkMatching() {
        boolean whole = statement.select().isEmpty() && !matchesByName();
        if (format.holdsDocuments()
                && (fieldsIn(statement.select()).anyMatch(field -> field > 1)
                        || (whole
                                && (columns.size() > 1 || !columns.get(0).type().semiStructured())))) {
            throw EngineException.compilation(
                    2019,
                    "0A000",
                    format.type()
                            + " file format can produce one and only one column of type variant, object, or array. Load data into separate columns using the MATCH_BY_COLUMN_NAME copy option or copy with transformation.");
        }
        if (!format.holdsDocuments() && matchesByName() != format.parsesHeader()) {
            throw Errors.refused("For CSV, MATCH_BY_COLUMN_NAME and PARSE_HEADER = TRUE go together.");
        }
        if (matchesByName()
                && !(statement.select().isEmpty() && statement.columns().isEmpty())) {
            throw Errors.refused("MATCH_BY_COLUMN_NAME is not supported with a SELECT or a column list.");
        }
        if (options().has("INCLUDE_METADATA")
                && (!matchesByName() || (!format.holdsDocuments() && format.checksColumnCount()))) {
            throw Errors.refused(
                    "INCLUDE_METADATA needs MATCH_BY_COLUMN_NAME and ERROR_ON_COLUMN_COUNT_MISMATCH = FALSE.");
        }
        metadata().values().keySet().forEach(name -> Storage.require(table.get(StoredTable.class), name));
        if (columns.stream().distinct().count() < columns.size()) {
            throw EngineException.compilation(2025, "42S21", "duplicate column name in the list of a COPY");
        }
    }

    private void checkSelect(Context context) {
        List<Expression> select = statement.select();
        if (!select.isEmpty() && select.size() != columns.size()) {
            throw EngineException.compilation(
                    2020,
                    "21S01",
                    "Insert value list does not match column list expecting " + columns.size() + " but got "
                            + select.size());
        }
        if (!Trees.find(select, Query.class).isEmpty()
                || !Trees.find(select, Expression.Star.class).isEmpty()) {
            throw EngineException.compilation(
                    2098, "0A000", "COPY statement only supports simple SELECT from stage statements for import.");
        }
        for (Expression.Call call : Trees.find(select, Expression.Call.class)) {
            if (!TRANSFORMING.matcher(call.name().last()).matches()
                    && context.find(ObjectKind.FUNCTION, call.name()).isEmpty()) {
                throw EngineException.compilation(
                        2300, "0A000", "Function '" + call.name() + "' not supported within a COPY");
            }
        }
        if (shape().width() > MAX_FIELDS) {
            throw Errors.invalidIdentifier("$" + shape().width());
        }
    }

    private static Expression reference(String name) {
        return new Expression.Column(Name.of(name), Position.START);
    }
}
