package dev.firn.local.stage;

import dev.firn.local.query.ColumnScope;
import dev.firn.local.query.Typed;
import dev.firn.local.session.Context;
import dev.firn.local.session.Value;
import dev.firn.local.store.Duck;
import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a COPY can read of one file: {@code $1}, {@code $2} and the metadata columns.
 *
 * @param longest no field is longer, which spares checking it against wide columns
 * @see <a href="https://docs.snowflake.com/en/user-guide/querying-metadata">Querying metadata</a>
 */
record FileScope(String name, String contentKey, Instant modified, Instant scanned, int fields, int longest) {

    /** Narrow enough for DuckDB to compute with in 64 bits. */
    private static final DataType ROW_NUMBER = DataType.number(15, 0);

    static FileScope of(Context context, FileInStage file, String contentKey, Scan scan) {
        return new FileScope(
                file.name(), contentKey, file.modified(context), context.now(), scan.width(), scan.longest());
    }

    List<ColumnScope.Member> members(StagedFormat format, Name relation) {
        Map<String, Typed> columns = new LinkedHashMap<>();
        DataType text = DataType.text(Math.max(1, Math.min(longest, DataType.MAX_LENGTH)));
        for (int field = 1; field <= fields; field++) {
            columns.put(
                    "$" + field,
                    format.holdsDocuments()
                            ? new Typed("f1", DataType.VARIANT)
                            : new Typed(withNulls("f" + field, format), text));
        }
        columns.put("METADATA$FILENAME", Typed.of(Value.of(name)));
        columns.put("METADATA$FILE_CONTENT_KEY", Typed.of(Value.of(contentKey)));
        columns.put(
                "METADATA$FILE_LAST_MODIFIED", Typed.of(Value.of(LocalDateTime.ofInstant(modified, ZoneOffset.UTC))));
        columns.put("METADATA$START_SCAN_TIME", Typed.of(Value.of(scanned)));
        columns.put(
                "METADATA$FILE_ROW_NUMBER",
                new Typed("cast(" + Scan.NUMBER + " as " + Duck.type(ROW_NUMBER) + ")", ROW_NUMBER));
        return columns.entrySet().stream()
                .map(column -> new ColumnScope.Member(relation, column.getKey(), column.getValue(), false))
                .toList();
    }

    private static String withNulls(String field, StagedFormat format) {
        String value = format.emptyIsNull() ? field : "coalesce(" + field + ", '')";
        if (format.nullWords().isEmpty()) {
            return value;
        }
        String words = format.nullWords().stream().map(Duck::literal).collect(Collectors.joining(", "));
        return "(case when " + value + " not in (" + words + ") then " + value + " end)";
    }
}
