package dev.firn.local.api;

import dev.firn.sql.DataType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a statement returned.
 *
 * <p>Values are BigDecimal (NUMBER, at the column's scale), Double, String (a BINARY in hexadecimal), {@link Document}, Boolean, LocalDate, LocalTime,
 * LocalDateTime (TIMESTAMP_NTZ), Instant (TIMESTAMP_LTZ) or OffsetDateTime (TIMESTAMP_TZ).
 *
 * @param transfer for PUT and GET, the copying that is left to the client
 */
public record Result(
        Kind kind,
        List<Column> columns,
        List<List<@Nullable Object>> rows,
        @Nullable Transfer transfer) {
    /** The classes of statement that a driver tells apart. DML kinds return one row of counts. */
    public enum Kind {
        QUERY,
        INSERT,
        MULTI_INSERT,
        UPDATE,
        DELETE,
        MERGE,
        COPY,
        UNLOAD,
        SHOW,
        CALL,
        DDL,
        SESSION,
        TRANSACTION,
        PUT,
        GET
    }

    /**
     * A VARIANT, an OBJECT or an ARRAY.
     *
     * @param stored as the engine keeps it, which tells a date within from text
     * @param json as a client sees it
     */
    public record Document(String stored, String json) {
        @Override
        public String toString() {
            return json;
        }
    }

    /** A column's label and type. */
    public record Column(String name, DataType type) {}

    /**
     * Files for the client to copy, as Snowflake's drivers do.
     *
     * @param local the client's file pattern for PUT, or its folder for GET
     * @param folder where the stage keeps these files
     * @param files for GET, the paths below that folder
     */
    public record Transfer(
            String local,
            Path folder,
            List<String> files,
            boolean autoCompress,
            String sourceCompression,
            boolean overwrite) {}

    public Result(Kind kind, List<Column> columns, List<List<@Nullable Object>> rows) {
        this(kind, columns, rows, null);
    }

    /** The one-line answer that Snowflake gives to statements with nothing to return. */
    public static Result status(Kind kind, String message) {
        return new Result(kind, List.of(new Column("status", DataType.TEXT)), List.of(row(message)));
    }

    /** The answer to DDL that has nothing more to say. */
    public static Result done() {
        return done(Kind.DDL);
    }

    public static Result done(Kind kind) {
        return status(kind, "Statement executed successfully.");
    }

    public static List<@Nullable Object> row(@Nullable Object... values) {
        return new ArrayList<>(Arrays.asList(values));
    }
}
