package dev.firn.deploy;

import dev.firn.sql.Name;
import dev.firn.warehouse.Streams;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/**
 * Where roots are kept suspended nothing reads the streams, and after 14 days they would go stale and lose their rows.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/streams-intro#data-retention-period-and-staleness">Staleness</a>
 */
final class StreamExtension {
    private static final int LONGEST_DAYS = 90;

    private StreamExtension() {}

    static void lengthen(Warehouse warehouse, Target target) {
        Set<Name> done = new HashSet<>();
        for (Streams.Stream stream : Streams.list(warehouse, target.settings().schemas())) {
            String kind = stream.sourceType().toLowerCase(Locale.ROOT);
            String unchanged = stream.name().display() + " keeps its usual time before going stale: ";
            if (stream.source().isEmpty() || !(kind.equals("table") || kind.equals("dynamic table"))) {
                target.progress().accept(unchanged + "its source is not a table.");
            } else if (done.add(stream.source().get())) {
                Name source = stream.source().get();
                try {
                    warehouse.execute("alter %s %s set max_data_extension_time_in_days = %d"
                            .formatted(kind, source.sql(), LONGEST_DAYS));
                    target.progress()
                            .accept("Streams on %s now last %d days unread"
                                    .formatted(source.tail(2).display(), LONGEST_DAYS));
                } catch (WarehouseException e) {
                    // The source may be another team's, and only its owner can alter it.
                    target.progress().accept(unchanged + e.getMessage());
                }
            }
        }
    }
}
