package dev.firn.local.query;

import dev.firn.local.api.Result;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Frame;
import dev.firn.local.session.RowCounts;
import dev.firn.local.session.Value;
import dev.firn.local.store.Duck;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Offsets;
import dev.firn.local.store.StoredTable;
import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.Relation;
import java.sql.ResultSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates the parts of one statement. It notes what they read, and gives them all the same current time. */
public final class Translator {
    public static final Result.Column IDENTITY = new Result.Column("$identity", DataType.TEXT);

    private final Context context;
    private final Instant now;
    private final Casts casts;
    private final Map<Long, Entry> read = new LinkedHashMap<>();
    private final ResultReader results = new ResultReader(this);
    private final Listings listings = new Listings();
    private final List<Object> expanded = new ArrayList<>();
    private final InnerViews innerViews = new InnerViews(this::readsManyRows);
    private final Collations collations = new Collations(this::isCheckingOnly);
    private Map<String, DuckQuery> ctes = Map.of();
    private @Nullable Refresh refresh;
    private @Nullable Function<Entry, DuckQuery> tracked;
    private @Nullable GroupTotals totals;
    private boolean checkingOnly;
    private boolean needsRows;
    private boolean pathsInSteps;
    private int aliases;
    private int lambdas;
    private int views;
    private int deepestView;

    /** What the DML of a custom incremental table can read besides tables. */
    public interface Refresh {
        Entry self();

        DuckQuery changes(Entry table, Relation.Changes kind);
    }

    public Translator(Context context) {
        this.context = context;
        this.now = context.now();
        this.casts = new Casts(new Zones(context.settings().zone()));
    }

    /** For a definition that is checked but not run: system functions are not called. */
    public Translator checkingOnly() {
        checkingOnly = true;
        return this;
    }

    public Translator refreshing(Refresh table) {
        refresh = table;
        return this;
    }

    public DuckQuery query(Query query) {
        Supplier<DuckQuery> translation = () -> new QueryTranslator(this, ColumnScope.NONE).query(query);
        return tracked != null || checkingOnly ? translation.get() : innerViews.around(translation);
    }

    /**
     * For the changes of a view: reads tables from elsewhere, each with {@link #IDENTITY} as its last column. Every SELECT
     * then ends in one too, made of those of its sources.
     */
    public Translator tracking(Function<Entry, DuckQuery> tables) {
        tracked = tables;
        return this;
    }

    @Nullable
    Function<Entry, DuckQuery> tracked() {
        return tracked;
    }

    /** Leaves each aggregate to these totals. */
    Translator totalling(GroupTotals kept) {
        totals = kept;
        return this;
    }

    @Nullable
    GroupTotals totals() {
        return totals;
    }

    /** The rows of a view, for a reader whose privileges have been checked. */
    public DuckQuery view(Entry view) {
        return Policies.applied(this, view, new RelationTranslator(this, ColumnScope.NONE).rows(view));
    }

    public FromItem from(Relation relation) {
        return new RelationTranslator(this, ColumnScope.NONE).relation(relation);
    }

    /** The rows as a FROM item with no name. */
    public FromItem source(DuckQuery rows) {
        return RelationTranslator.source(this, rows, Name.of());
    }

    public Typed expression(Expression expression, ColumnScope scope) {
        return new ExpressionTranslator(this, scope).translate(expression);
    }

    Typed inLambda(Expression body, ColumnScope scope) {
        lambdas++;
        try {
            return expression(body, scope);
        } finally {
            lambdas--;
        }
    }

    /** A path that goes on from a key of GROUP BY must be translated a step at a time, for DuckDB to find the key in it. */
    <T> T withPathsInSteps(boolean inSteps, Supplier<T> work) {
        boolean before = pathsInSteps;
        pathsInSteps |= inSteps;
        try {
            return work.get();
        } finally {
            pathsInSteps = before;
        }
    }

    boolean takesPathsInSteps() {
        return pathsInSteps;
    }

    int lambdaDepth() {
        return lambdas;
    }

    public String condition(Expression expression, ColumnScope scope) {
        return casts.cast(expression(expression, scope), DataType.BOOLEAN).sql();
    }

    /** The name that a variable or a bind holds, in IDENTIFIER() or TABLE(). */
    public Name name(Expression holder) {
        if (evaluate(expression(holder, ColumnScope.NONE)).object() instanceof String text) {
            return Name.parse(text);
        }
        throw Errors.refused("IDENTIFIER() needs text that spells a name.");
    }

    public Name name(Relation.Table table) {
        return table.computed() == null ? table.name() : name(table.computed());
    }

    /** {@code sequence.nextval}. */
    Typed nextValue(Expression.Column reference) {
        Entry sequence = context.find(ObjectKind.SEQUENCE, reference.name().parent())
                .orElseThrow(() -> Errors.invalidIdentifier(reference.name().sql(), reference.position()));
        return nextValue("s" + context.access().require(sequence, "USAGE").id());
    }

    /** The next number of a sequence of DuckDB's. */
    public static Typed nextValue(String counter) {
        return new Typed("nextval('" + counter + "')::DECIMAL(19,0)", DataType.number(19, 0));
    }

    Collations collations() {
        return collations;
    }

    public Casts casts() {
        return casts;
    }

    /** The value of an expression that reads no row. */
    public Value evaluate(Typed value) {
        Value constant = value.constant();
        if (constant != null) {
            return constant;
        }
        DuckQuery one = new DuckQuery("select " + value.sql(), List.of(new Result.Column("", value.type())));
        return new Value(value.type(), fetch(one).rows().get(0).get(0));
    }

    public Value convert(Value value, DataType type) {
        return evaluate(casts.cast(Typed.of(value), type));
    }

    /** Runs a query and brings its rows into memory. */
    public Result fetch(DuckQuery rows) {
        if (!checkingOnly && read().stream().anyMatch(entry -> entry.kind().isRelation())) {
            context.requireWarehouse();
        }
        return results.read(rows);
    }

    ResultReader results() {
        return results;
    }

    /** Has DuckDB check what the translation leaves to it, such as grouping, without reading a row. */
    public void check(DuckQuery rows) {
        context.transaction().query("describe " + innerViews.before(rows.sql()), ResultSet::next);
    }

    /** The tables, views, streams and functions read so far, those behind views included. */
    public Collection<Entry> read() {
        return read.values();
    }

    /** Whether a table that has been read so far is large, or lies behind a stream that has. */
    public boolean readsManyRows() {
        return read().stream()
                .flatMap(entry -> entry.kind() == ObjectKind.STREAM
                        ? entry.get(Offsets.class).byTable().keySet().stream()
                                .flatMap(id -> context.catalog().byId(id).stream())
                        : Stream.of(entry))
                .anyMatch(entry ->
                        entry.find(StoredTable.class).isPresent() && RowCounts.of(context, entry) >= RowCounts.MANY);
    }

    /** The trees of the views and functions that were expanded. */
    public List<Object> expanded() {
        return expanded;
    }

    /** Marks what was read as consumed, for a statement that writes. */
    public void consume() {
        read.values().forEach(entry -> context.features().type(entry.kind()).consume(context, entry));
    }

    /** A fresh alias for a DuckDB relation. */
    public String alias() {
        return "r" + ++aliases;
    }

    Context context() {
        return context;
    }

    Instant now() {
        return now;
    }

    boolean isCheckingOnly() {
        return checkingOnly;
    }

    /** Whether a view may stand as its columns alone. */
    boolean skipsViews() {
        return checkingOnly && !needsRows;
    }

    <T> T readingViews(Supplier<T> work) {
        boolean before = needsRows;
        needsRows = true;
        try {
            return work.get();
        } finally {
            needsRows = before;
        }
    }

    @Nullable
    Refresh refresh() {
        return refresh;
    }

    /** Whether the name is that of a table with rows of its own, and not of a view or a step. */
    boolean isStored(Relation.Table table) {
        return table.computed() == null
                && !(table.name().size() == 1 && ctes.containsKey(table.name().last()))
                && context.find(ObjectKind.TABLE, table.name())
                        .flatMap(entry -> entry.find(StoredTable.class))
                        .isPresent();
    }

    void noteRead(Entry entry) {
        read.put(entry.id(), entry);
    }

    Listings listings() {
        return listings;
    }

    Map<String, DuckQuery> ctes() {
        return ctes;
    }

    <T> T withCtes(Map<String, DuckQuery> visible, Supplier<T> work) {
        Map<String, DuckQuery> before = ctes;
        ctes = visible;
        try {
            return work.get();
        } finally {
            ctes = before;
        }
    }

    /** Translates the definition of a view or a function, which sees its own schema and none of our CTEs. */
    <T> T inside(Entry entry, Object tree, Supplier<T> work) {
        expanded.add(tree);
        noteRead(entry);
        int step = entry.kind() == ObjectKind.VIEW ? 1 : 0;
        views += step;
        deepestView = Math.max(deepestView, views);
        try {
            return context.within(Frame.insideOf(entry), () -> withCtes(Map.of(), () -> listings.apart(work)));
        } finally {
            views -= step;
        }
    }

    DuckQuery viewBody(Entry view, Query query) {
        Supplier<DuckQuery> body = () -> inside(view, query, () -> query(query));
        return innerViews.isOpen() ? innerViews.add(view, body) : body.get();
    }

    /** Runs a query that this translator has made, also while it is in the middle of a view. */
    <T> T ask(String query, Duck.Reader<T> reader) {
        return context.transaction().query(innerViews.before(query), reader);
    }

    /** How many views deep the translation went. */
    public int deepestView() {
        return deepestView;
    }

    /** A value of a VALUES clause, which cannot be semi-structured. */
    public static void requireFitForValues(Typed value) {
        QueryTranslator.inValues(value);
    }

    /** Whether Snowflake has a function of that name, as far as the engine knows. */
    public static boolean isBuiltIn(String name) {
        return CallTranslator.isBuiltIn(name);
    }

    /** Whether the call is of an aggregate or a window function. */
    public static boolean aggregates(Expression.Call call) {
        return Aggregates.NAMES.contains(call.name().sql());
    }
}
