package dev.firn.local.store;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.sql.ResultSet;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tables in which the catalog, the counters and the history are kept, beside the rows. */
final class CatalogTables {
    /** An error in data, numbered from 100000, quotes its values. So may a notification. Each ends at its first quote. A task's return value goes whole. */
    static final String REDACTING_EVENTS = """
            update firn.events
            set detail = regexp_replace(
                detail, '("(?:message|body)":"(?:\\\\.|[^"\\\\''\\[])*)[''\\[](?:\\\\.|[^"\\\\])*', '\\1(purged)', 'g')
            where kind = 'notification' or regexp_matches(detail, '"code":100[0-9]{3}');
            update firn.events
            set detail = regexp_replace(detail, '"returned":"(?:\\\\.|[^"\\\\])*', '"returned":"(purged)')
            where kind = 'task_run' and contains(detail, '"returned":"')""";

    private CatalogTables() {}

    /** The counters, as last saved. */
    record Counters(long version, long lastId, AccountClock clock) {}

    /**
     * Creates or upgrades the tables, in one transaction. They say which format they are in, so a process that is killed
     * at any point leaves them whole. The folder is marked just before the commit, to turn older programs away in time.
     */
    static void prepare(Duck duck, Runnable markFolder) {
        if (has(duck, "format")) {
            markFolder.run();
            return;
        }
        duck.execute("begin");
        if (has(duck, "objects")) {
            FormatOne.upgrade(duck);
        } else {
            duck.execute("""
                    create schema firn;
                    create table firn.counters as
                        select 0::bigint as version, 0::bigint as last_id, 0::bigint as advanced, 0::bigint as closed, 0::bigint as saved;
                    create table firn.objects (
                        id bigint, kind varchar, name varchar, variant varchar, created bigint, owner varchar, facets varchar);
                    create table firn.events (kind varchar, subject bigint, key varchar, expires bigint, detail varchar)""");
        }
        duck.execute("create table firn.format as select " + StateFolder.FORMAT + " as number");
        markFolder.run();
        duck.execute("commit");
    }

    private static boolean has(Duck duck, String table) {
        return duck.query(
                "select 1 from duckdb_tables() where schema_name = 'firn' and table_name = '" + table + "'",
                ResultSet::next);
    }

    static Counters counters(Duck duck) {
        return duck.query("select version, last_id, advanced, closed, saved from firn.counters", row -> {
            row.next();
            return new Counters(
                    row.getLong(1), row.getLong(2), new AccountClock(row.getLong(3), row.getLong(4), row.getLong(5)));
        });
    }

    static AccountCatalog catalog(Duck duck) {
        return duck.query("select id, kind, name, variant, created, owner, facets from firn.objects", rows -> {
            SortedMap<Long, Entry> entries = new TreeMap<>();
            while (rows.next()) {
                entries.put(
                        rows.getLong(1),
                        new Entry(
                                rows.getLong(1),
                                ObjectKind.valueOf(rows.getString(2)),
                                Name.parse(rows.getString(3)),
                                rows.getString(4),
                                AccountClock.instant(rows.getLong(5)),
                                rows.getString(6),
                                Facets.parse(rows.getString(7))));
            }
            SortedMap<Long, Entry> dropped = new TreeMap<>(entries);
            dropped.values().removeIf(entry -> entry.find(Dropped.class).isEmpty());
            entries.keySet().removeAll(dropped.keySet());
            return new AccountCatalog(entries, dropped);
        });
    }

    /** The statements that take the tables from one catalog to another. */
    static String saving(AccountCatalog before, AccountCatalog after, List<Event> events, Counters counters) {
        StringJoiner sql = new StringJoiner(";\n");
        List<Entry> changed =
                after.everything().filter(entry -> !before.holds(entry)).toList();
        String outdated = before.everything()
                .filter(entry -> !after.holds(entry))
                .map(entry -> String.valueOf(entry.id()))
                .collect(Collectors.joining(", "));
        if (!outdated.isEmpty()) {
            sql.add("delete from firn.objects where id in (" + outdated + ")");
        }
        if (!changed.isEmpty()) {
            sql.add("insert into firn.objects values "
                    + changed.stream().map(CatalogTables::row).collect(Collectors.joining(", ")));
        }
        if (!events.isEmpty()) {
            sql.add("insert into firn.events values "
                    + events.stream().map(CatalogTables::row).collect(Collectors.joining(", ")));
        }
        return sql.add("update firn.counters set (version, last_id, advanced, closed, saved) = (" + counters.version()
                        + ", " + counters.lastId() + ", " + counters.clock().columns() + ")")
                .toString();
    }

    private static String row(Entry entry) {
        return "(" + entry.id() + ", '" + entry.kind() + "', "
                + Duck.literal(entry.name().sql()) + ", " + Duck.literal(entry.variant()) + ", "
                + AccountClock.micros(entry.created()) + ", " + Duck.literal(entry.owner()) + ", "
                + Duck.literal(entry.facets().lines()) + ")";
    }

    private static String row(Event event) {
        return "('" + StoredJson.layout(event.detail().getClass()).name() + "', " + event.subject() + ", "
                + Duck.literal(event.key()) + ", " + AccountClock.micros(event.expires()) + ", "
                + Duck.literal(StoredJson.write(event.detail())) + ")";
    }

    static String selectingEvents(Class<?> type, @Nullable Long subject, @Nullable String key, Instant now) {
        return "select detail from firn.events where kind = '"
                + StoredJson.layout(type).name() + "' and expires > "
                + AccountClock.micros(now)
                + (subject == null ? "" : " and subject = " + subject)
                + (key == null ? "" : " and key = " + Duck.literal(key))
                + " order by rowid";
    }

    static String forgettingEvents(Instant now) {
        return "delete from firn.events where expires <= " + AccountClock.micros(now);
    }
}
