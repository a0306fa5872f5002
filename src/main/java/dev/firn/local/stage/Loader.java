package dev.firn.local.stage;

import dev.firn.local.api.Result;
import dev.firn.local.query.ColumnScope;
import dev.firn.local.query.Translator;
import dev.firn.local.query.Typed;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.stage.LoadedFile.Tally;
import dev.firn.local.store.StoredTable;
import dev.firn.local.table.Checks;
import dev.firn.local.table.RowWriter;
import dev.firn.sql.Name;
import dev.firn.sql.tree.Definition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads files one by one as a plan says, inside the caller's write. */
final class Loader {
    private final Context context;
    private final LoadPlan plan;
    private final ScratchFolder scratch;

    private record Failures(long count, List<Fault> faults) {}

    /**
     * One way in which a record can fail.
     *
     * @param failing a DuckDB condition
     * @param text DuckDB SQL for the text that the fault quotes
     */
    private record Rejection(String failing, String text, BiFunction<@Nullable String, Long, Fault> fault) {}

    /** Fails at once if the plan's expressions are wrong, even when there is no file to load. */
    Loader(Context context, LoadPlan plan, ScratchFolder scratch) {
        this.context = context;
        this.plan = plan;
        this.scratch = scratch;
        conversions(
                new FileScope("", "", Instant.EPOCH, Instant.EPOCH, plan.shape().width(), 1), List.of());
    }

    Tally load(FileInStage file, String contentKey) {
        Scan scan = scan(file);
        Tally tally = load(scan, FileScope.of(context, file, contentKey, scan));
        Fault fault = tally.firstFault();
        if (fault != null && plan.onError().aborts()) {
            throw fault.failure(file, "\nTo go on after an error, use ON_ERROR = SKIP_FILE or CONTINUE.");
        }
        return tally;
    }

    private Scan scan(FileInStage file) {
        return new Scan(context, file, plan.format(), plan.shape(), scratch.untilTheEnd(context));
    }

    /** What loading a file would meet: its faults in order, and a query for the rows before the first. */
    record Trial(List<Fault> faults, DuckQuery rows) {}

    Trial validate(FileInStage file, long wanted) {
        Scan scan = scan(file);
        List<Conversion> conversions = conversions(FileScope.of(context, file, "", scan), scan.header());
        List<Rejection> fallible = fallible(conversions);
        List<Fault> faults = new ArrayList<>(scan.listed());
        if (!fallible.isEmpty() && !scan.isUnreadable() && scan.faults() < scan.records()) {
            faults.addAll(findFailures(scan, fallible, Scan.MAX_LISTED).faults());
        }
        faults.sort(Comparator.comparingLong(Fault::record));
        return new Trial(
                faults,
                DuckQuery.of(
                        conversions.stream()
                                .map(conversion -> conversion.value().sql())
                                .collect(Collectors.joining(
                                        ", ",
                                        "select ",
                                        " from " + scan.relation() + " where " + Scan.NUMBER + " <= " + wanted
                                                + " order by " + Scan.NUMBER)),
                        conversions.stream()
                                .map(conversion -> new Result.Column(
                                        conversion.column().name(),
                                        conversion.column().type()))
                                .toList()));
    }

    private Tally load(Scan scan, FileScope file) {
        long limit = plan.onError().limit(scan.records());
        if (scan.isUnreadable() || scan.faults() == scan.records()) {
            return new Tally(scan.records(), 0, scan.faults(), limit, scan.firstFault());
        }
        List<String> ambiguous = plan.ambiguousIn(scan.header());
        if (!ambiguous.isEmpty()) {
            return Tally.failed(100_069, "The header names a column more than once: " + String.join(", ", ambiguous));
        }
        List<Conversion> conversions = conversions(file, scan.header());
        List<Rejection> fallible = Stream.concat(fallible(conversions).stream(), checks(conversions))
                .toList();
        Failures failures = fallible.isEmpty() ? new Failures(0, List.of()) : findFailures(scan, fallible, 1);
        long errors = scan.faults() + failures.count();
        Fault first = earlier(
                scan.firstFault(),
                failures.faults().isEmpty() ? null : failures.faults().get(0));
        if (errors >= limit) {
            return new Tally(scan.records(), 0, errors, limit, first);
        }
        long loaded = insert(
                conversions,
                scan.relation() + (failures.count() == 0 ? "" : " where not (" + anyFails(fallible) + ")"));
        if (loaded + errors != scan.records()) {
            throw new IllegalStateException(
                    file.name() + " has " + scan.records() + " records, but DuckDB found " + (loaded + errors));
        }
        return new Tally(scan.records(), loaded, errors, limit, first);
    }

    private List<Conversion> conversions(FileScope file, List<String> header) {
        Translator translator = new Translator(context);
        ColumnScope scope = ColumnScope.NONE.inner(file.members(
                plan.format(),
                Name.of(Objects.requireNonNullElse(
                        plan.statement().alias(), plan.stage().entry().name().last()))));
        return plan.values(header).entrySet().stream()
                .map(value -> Conversion.of(translator, scope, plan, value.getKey(), value.getValue()))
                .toList();
    }

    private static List<Rejection> fallible(List<Conversion> conversions) {
        return conversions.stream()
                .flatMap(conversion -> Stream.ofNullable(conversion.failing())
                        .map(failing -> new Rejection(failing, conversion.text(), conversion::fault)))
                .toList();
    }

    /** A load rejects the records that break a CHECK constraint. A validation does not list them. */
    private Stream<Rejection> checks(List<Conversion> conversions) {
        Translator translator = new Translator(context);
        Function<Definition.Column, Typed> values = column -> conversions.stream()
                .filter(conversion -> conversion.column().equals(column))
                .findFirst()
                .map(Conversion::value)
                .orElseGet(() -> translator
                        .casts()
                        .assign(RowWriter.defaultOf(translator, plan.table().get(StoredTable.class), column), column));
        return Checks.of(translator, plan.table(), values).stream()
                .map(test -> new Rejection(
                        test.broken(),
                        "null",
                        (found, record) ->
                                new Fault(test.failure().code(), test.failure().getMessage(), record, 0, 1, null)));
    }

    private Failures findFailures(Scan scan, List<Rejection> fallible, int most) {
        // Most files have none, and this query is quicker than the one that explains them.
        if (!context.transaction().finds("select 1 from " + scan.relation() + " where " + anyFails(fallible))) {
            return new Failures(0, List.of());
        }
        String culprit = IntStream.range(0, fallible.size())
                .mapToObj(index -> "when %s then {place: %d, found: cast(%s as VARCHAR)}"
                        .formatted(
                                fallible.get(index).failing(),
                                index,
                                fallible.get(index).text()))
                .collect(Collectors.joining(" ", "case ", " end"));
        String sql =
                "select count(*) over (), record, culprit.place, culprit.found from (select %s as record, %s as culprit from %s where %s) order by record limit %d"
                        .formatted(Scan.NUMBER, culprit, scan.relation(), anyFails(fallible), most);
        return context.transaction().query(sql, rows -> readFailures(rows, scan, fallible));
    }

    private static Failures readFailures(ResultSet rows, Scan scan, List<Rejection> fallible) throws SQLException {
        long count = 0;
        List<Fault> faults = new ArrayList<>();
        while (rows.next()) {
            count = rows.getLong(1);
            faults.add(fallible.get(rows.getInt(3)).fault().apply(rows.getString(4), rows.getLong(2)));
        }
        Iterator<Long> lines = (faults.isEmpty()
                        ? List.<Long>of()
                        : scan.linesOf(faults.stream().map(Fault::record).toList()))
                .iterator();
        faults.replaceAll(fault -> new Fault(
                fault.code(), fault.message(), fault.record(), lines.next(), fault.character(), fault.column()));
        return new Failures(count, faults);
    }

    private long insert(List<Conversion> conversions, String from) {
        Map<String, Typed> values = new LinkedHashMap<>();
        conversions.forEach(conversion -> values.put(conversion.column().name(), conversion.value()));
        return new RowWriter(context, plan.table()).insert(new Translator(context), values, "from " + from);
    }

    private static String anyFails(List<Rejection> fallible) {
        return fallible.stream()
                .map(rejection -> "(" + rejection.failing() + ")")
                .collect(Collectors.joining(" or "));
    }

    private static @Nullable Fault earlier(@Nullable Fault one, @Nullable Fault other) {
        return one == null || (other != null && other.record() < one.record()) ? other : one;
    }
}
