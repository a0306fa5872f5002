package dev.firn.warehouse;

import dev.firn.sql.Name;
import dev.firn.sql.SqlSyntaxException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The streams of the session's database. */
public final class Streams {
    private Streams() {}

    /**
     * A stream as SHOW STREAMS has it.
     *
     * @param name {@code schema.stream}
     * @param source with its database; empty once it has been dropped, or if the role cannot see it
     * @param sourceType such as {@code Table} or {@code View}
     * @param mode DEFAULT, APPEND_ONLY or INSERT_ONLY
     */
    public record Stream(
            Name name,
            Optional<Name> source,
            String sourceType,
            String mode,
            boolean stale,
            Optional<Instant> staleAfter,
            Optional<String> invalidReason) {}

    /**
     * The streams that the role can see, in name order.
     *
     * @param schemas empty for the whole database
     * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/show-streams">SHOW STREAMS</a>
     */
    public static List<Stream> list(Warehouse warehouse, List<String> schemas) {
        return Show.objects(warehouse, "streams", schemas).stream()
                .map(row -> new Stream(
                        row.objectName(),
                        row.shown("table_name").flatMap(Streams::source),
                        row.shown("source_type").orElse(""),
                        row.text("mode"),
                        row.isTrue("stale"),
                        row.optionalInstant("stale_after"),
                        row.shown("invalid_reason").filter(reason -> !reason.equals("N/A"))))
                .toList();
    }

    private static Optional<Name> source(String shown) {
        try {
            return Optional.of(Name.parse(shown));
        } catch (SqlSyntaxException sentenceInPlaceOfName) {
            return Optional.empty();
        }
    }
}
