package dev.firn.local.table;

import static dev.firn.local.store.StoredTable.INSERTED;
import static dev.firn.local.store.StoredTable.RETIRED;
import static dev.firn.local.store.StoredTable.ROW;
import static dev.firn.local.store.StoredTable.VERSION;

import dev.firn.local.api.Result;
import dev.firn.local.query.Translator;
import dev.firn.local.session.Access;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.store.Duck;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Offsets;
import dev.firn.local.store.Stored;
import dev.firn.local.store.StoredTable;
import dev.firn.sql.DataType;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Relation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Reads what changed in a table between two versions. New images lie at the end of the table, where DuckDB finds them by
 * the range of their version, and old ones in the log, so the cost follows the size of the change.
 * See https://docs.snowflake.com/en/user-guide/streams-intro
 */
public final class ChangeLog {
    private final StoredTable table;
    private final long from;
    private final long to;

    /** The changes after {@code from}, up to and including {@code to}. From zero, every row is an insert. */
    public ChangeLog(StoredTable table, long from, long to) {
        this.table = table;
        this.from = from;
        this.to = to;
    }

    /** Switches on change tracking, and the log that a stream or a custom incremental table needs. */
    public static void start(Context context, Entry entry) {
        context.access().require(entry, entry.options().flag("CHANGE_TRACKING", false) ? "SELECT" : Access.OWNERSHIP);
        context.transaction().save(identified(context, context.latest(entry)));
    }

    /** The version from which a table's rows have had identities. */
    @Stored("tracked(since)")
    record Tracked(long since) {}

    /** The table with change tracking on, a log, and an identity for each row. */
    static Entry identified(Context context, Entry entry) {
        StoredTable table = entry.get(StoredTable.class);
        if (table.logged()) {
            return tracked(entry);
        }
        createLog(context, table);
        context.transaction().execute("update " + table.table() + " set " + ROW + " = uuid()");
        return tracked(entry)
                .with(table.withLog())
                .with(new Tracked(table.versions().changed()));
    }

    static void createLog(Context context, StoredTable table) {
        context.transaction()
                .execute("create table if not exists " + table.log() + " as select *, 0::BIGINT as " + RETIRED
                        + " from " + table.table() + " limit 0");
    }

    public static Entry tracked(Entry entry) {
        return entry.with(entry.options().with("CHANGE_TRACKING", Options.Value.word("TRUE")));
    }

    /** At commit, deletes the images that nothing can ask for any more, in the tables that this consumer reads. */
    public static void pruneAtCommit(Context context, Entry consumer) {
        consumer.find(Offsets.class)
                .ifPresent(offsets -> context.transaction()
                        .atCommit(() -> offsets.byTable()
                                .keySet()
                                .forEach(id -> context.catalog()
                                        .byId(id)
                                        .filter(entry ->
                                                entry.find(StoredTable.class).isPresent())
                                        .ifPresent(entry -> prune(context, entry)))));
    }

    static void prune(Context context, Entry entry) {
        StoredTable table = entry.get(StoredTable.class);
        StoredTable.Versions versions = table.versions();
        long upTo = Math.min(
                Math.min(
                        versions.retired(),
                        entry.find(TableHistory.class).map(TableHistory::free).orElse(Long.MAX_VALUE)),
                Offsets.oldest(context.catalog(), table.id()).orElse(Long.MAX_VALUE));
        if (upTo > versions.pruned()) {
            context.transaction().execute("delete from " + table.log() + " where " + RETIRED + " <= " + upTo);
            context.transaction()
                    .save(entry.with(table.with(new StoredTable.Versions(
                            versions.changed(), versions.inserted(), versions.retired(), upTo))));
        }
    }

    /**
     * Ends a table's Time Travel now, and deletes every image but those that a reader at one of these offsets has yet
     * to be shown. Returns the offsets that hold some back.
     */
    public static List<Long> purge(Context context, Entry entry, Collection<Long> offsets) {
        StoredTable table = entry.get(StoredTable.class);
        if (table.versions().retired() == 0 || !hasImages(context, table, "true")) {
            return List.of();
        }
        String needed =
                offsets.stream().map(offset -> " or " + neededAt(offset)).collect(Collectors.joining("", "false", ""));
        context.transaction().execute("delete from " + table.log() + " where not (" + needed + ")");
        context.transaction()
                .save(entry.with(
                        TableHistory.from(context.now(), context.transaction().readVersion())));
        return offsets.stream()
                .filter(offset -> hasImages(context, table, neededAt(offset)))
                .toList();
    }

    /** The rows as they were at the offset, and later ones as they were inserted. */
    private static String neededAt(long offset) {
        return RETIRED + " > " + offset + " and (" + VERSION + " <= " + offset + " or " + INSERTED + ")";
    }

    private static boolean hasImages(Context context, StoredTable table, String condition) {
        return context.transaction().finds("select 1 from " + table.log() + " where " + condition);
    }

    /** The last version before the first insert that this covers, or the later version if there is none. */
    public long beforeFirstInsert(Context context) {
        String inserts = VERSION + " > " + from + " and " + INSERTED;
        String versions = "select " + VERSION + " from " + table.table() + " where " + inserts
                + (table.versions().retired() <= from
                        ? ""
                        : " union all select " + VERSION + " from " + table.log() + " where " + inserts);
        return context.transaction()
                .number("select least(min(" + VERSION + ") - 1, " + to + ") from (" + versions + ")");
    }

    /** From zero: a DuckDB query for the rows that the table had at the later version. */
    public String rows() {
        return "select " + table.columnList("") + " from (" + images(VERSION + " <= " + to, RETIRED + " > " + to) + ")";
    }

    /** The images that the later version has and the earlier one lacks. */
    public DuckQuery came() {
        return plain(images(VERSION + " > " + from + " and " + VERSION + " <= " + to, RETIRED + " > " + to));
    }

    /** Those that only the earlier version has, as far as the log holds them. */
    public DuckQuery gone() {
        return table.versions().retired() <= from
                ? DuckQuery.withoutRows(DuckQuery.columnsOf(table))
                : plain(retired());
    }

    private DuckQuery plain(String images) {
        return DuckQuery.of("select " + table.columnList("") + " from (" + images + ")", DuckQuery.columnsOf(table));
    }

    private String retired() {
        return select(table.log()) + " where " + VERSION + " <= " + from + " and " + RETIRED + " > " + from + " and "
                + RETIRED + " <= " + to;
    }

    /** The rows as they were at the later version, each followed by its identity. */
    public DuckQuery identified() {
        return withIdentity(images(VERSION + " <= " + to, RETIRED + " > " + to));
    }

    /** The rows as they were at the earlier version, and those inserted since as they were inserted. */
    public DuckQuery identifiedWithInserts() {
        return withIdentity(new ChangeLog(table, 0, from).images(VERSION + " <= " + from, RETIRED + " > " + from)
                + " union all "
                + images(VERSION + " > " + from + " and " + VERSION + " <= " + to + " and " + INSERTED, "true"));
    }

    private DuckQuery withIdentity(String images) {
        List<Result.Column> columns = new ArrayList<>(DuckQuery.columnsOf(table));
        columns.add(Translator.IDENTITY);
        return DuckQuery.of("select * replace (" + ROW + "::VARCHAR as " + ROW + ") from (" + images + ")", columns);
    }

    /** For a stream: the table's columns, METADATA$ACTION, METADATA$ISUPDATE and METADATA$ROW_ID. */
    public DuckQuery forStream(Relation.Changes kind) {
        List<Result.Column> columns = new ArrayList<>(columns());
        columns.add(new Result.Column("METADATA$ROW_ID", DataType.TEXT));
        return DuckQuery.of(
                "select * replace (sha1('" + table.id() + ":' || " + ROW + ") as " + ROW + ") from ("
                        + changes(kind, List.of(ROW)) + ")",
                columns);
    }

    /** For CHANGES: no row id, and rows are told apart by a primary key that is declared RELY, if there is one. */
    public DuckQuery forRefresh(Relation.Changes kind) {
        List<String> identity = table.keys().stream()
                .filter(key -> key.rely() && key.kind().equals("PRIMARY"))
                .findFirst()
                .map(key -> key.columns().stream().map(Duck::identifier).toList())
                .orElse(List.of(ROW));
        return DuckQuery.of("select * exclude (" + ROW + ") from (" + changes(kind, identity) + ")", columns());
    }

    private List<Result.Column> columns() {
        List<Result.Column> columns = new ArrayList<>(DuckQuery.columnsOf(table));
        columns.add(new Result.Column("METADATA$ACTION", DataType.text(6)));
        columns.add(new Result.Column("METADATA$ISUPDATE", DataType.BOOLEAN));
        return columns;
    }

    private String changes(Relation.Changes kind, List<String> identity) {
        String written = VERSION + " > " + from + " and " + VERSION + " <= " + to;
        if (kind == Relation.Changes.APPEND_ONLY && from > 0) {
            return inserts(images(written + " and " + INSERTED, "true"));
        }
        String came = images(written, RETIRED + " > " + to);
        if (from == 0 || table.versions().retired() <= from) {
            return inserts(came);
        }
        String gone = retired();
        return half("DELETE", gone, came, identity) + " union all " + half("INSERT", came, gone, identity);
    }

    /** The images that meet a condition, from the table and, with a second condition, from the log. */
    private String images(String condition, String inLog) {
        String current = select(table.table()) + " where " + condition;
        return table.versions().retired() <= from
                ? current
                : current + " union all " + select(table.log()) + " where " + condition + " and " + inLog;
    }

    private String select(String physical) {
        return "select " + table.columnList("") + ", " + ROW + " from " + physical;
    }

    private String inserts(String images) {
        return "select " + table.columnList("") + ", 'INSERT', false, " + ROW + " from (" + images + ")";
    }

    /** One side's images, each an update if the other side has the same row, and nothing if it has the same values too. */
    private String half(String action, String these, String those, List<String> identity) {
        return "select " + table.columnList("this.") + ", '" + action + "', that." + ROW + " is not null, this." + ROW
                + " from (" + these + ") as this left join (" + those + ") as that on "
                + identity.stream()
                        .map(column -> "this." + column + " = that." + column)
                        .collect(Collectors.joining(" and "))
                + " where that." + ROW + " is null or row(" + table.columnList("this.") + ") is distinct from row("
                + table.columnList("that.") + ")";
    }
}
