package dev.firn.intake.format;

import dev.firn.intake.Progress;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's events as rows. The row of each lies under {@code after}, also that of a deletion, which the event has
 * under {@code before}. Tombstones are passed over, and any other record passes as it is.
 *
 * @see <a href="https://debezium.io/documentation/reference/stable/connectors/postgresql.html#postgresql-events">Events</a>
 */
final class ChangeEvents implements RecordSource {
    private static final Set<String> WRAPPER = Set.of("schema", "payload");

    private final RecordSource records;
    private final Predicate<String> isWanted;

    ChangeEvents(RecordSource records, Predicate<String> isWanted) {
        this.records = records;
        this.isWanted = isWanted;
    }

    @Override
    public String form() {
        return records.form();
    }

    @Override
    public RecordCursor open(Progress progress) throws IOException {
        RecordCursor cursor = records.open(progress);
        return new RecordCursor() {
            @Override
            public @Nullable NestedRecord next() throws IOException {
                for (NestedRecord next = cursor.next(); next != null; next = cursor.next()) {
                    Map<String, Object> members = next.members();
                    Object event = members.keySet().equals(WRAPPER) ? members.get("payload") : members;
                    if (event instanceof Map<?, ?> found) {
                        return new NestedRecord(next.line(), row(found));
                    } else if (event != JsonWord.NULL) {
                        return next;
                    }
                }
                return null;
            }

            @Override
            public void close() throws IOException {
                cursor.close();
            }
        };
    }

    private Map<String, Object> row(Map<?, ?> event) {
        Map<String, Object> row = new LinkedHashMap<>();
        if (!event.containsKey("op") || !(event.containsKey("after") || event.containsKey("before"))) {
            event.forEach((name, member) -> row.put((String) name, member));
            return row;
        }
        if ((event.get("after") instanceof Map ? event.get("after") : event.get("before")) instanceof Map<?, ?> image) {
            row.put("after", image);
        }
        wanted("", event).forEach(row::putIfAbsent);
        return row;
    }

    private Map<String, Object> wanted(String parent, Map<?, ?> members) {
        Map<String, Object> kept = new LinkedHashMap<>();
        members.forEach((name, member) -> {
            String path = parent + name;
            if (isWanted.test(path)) {
                kept.put((String) name, member);
            } else if (parent.isEmpty() && !name.equals("after") && member instanceof Map<?, ?> inner) {
                kept.put((String) name, wanted(path + ".", inner));
            }
        });
        return kept;
    }
}
