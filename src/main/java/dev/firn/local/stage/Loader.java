package dev.firn.local.stage;

import dev.firn.local.api.EngineException;
import dev.firn.local.query.ColumnScope;
import dev.firn.local.query.Translator;
import dev.firn.local.query.Typed;
import dev.firn.local.session.Context;
import dev.firn.local.stage.LoadedFile.Tally;
import dev.firn.local.table.RowWriter;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Loads files one by one as a plan says, inside the caller's write. */
final class Loader {
    private final Context context;
    private final LoadPlan plan;
    private final ScratchFolder scratch;

    private record Failures(long count, @Nullable Fault first) {}

    /** Fails at once if the plan's expressions are wrong, even when there is no file to load. */
    Loader(Context context, LoadPlan plan, ScratchFolder scratch) {
        this.context = context;
        this.plan = plan;
        this.scratch = scratch;
        conversions(
                new FileScope("", "", Instant.EPOCH, Instant.EPOCH, plan.shape().width(), 1), List.of());
    }

    Tally load(FileInStage file, String contentKey) {
        Path copy = scratch.next(context);
        // The transaction may run the INSERT again, to undo a later statement.
        context.transaction().atEnd(() -> ScratchFolder.delete(copy));
        Scan scan = new Scan(file, plan.format(), plan.shape(), copy);
        Tally tally = load(
                scan,
                new FileScope(
                        file.name(), contentKey, file.modified(context), context.now(), scan.width(), scan.longest()));
        Fault fault = tally.firstFault();
        if (fault != null && plan.onError().aborts()) {
            throw new EngineException(fault.code(), "22000", """
                    %s
                      File '%s', line %d, character %d
                      Row %d%s
                      To go on after an error, use ON_ERROR = SKIP_FILE or CONTINUE.""".formatted(
                            fault.message(),
                            file.name(),
                            fault.line(),
                            fault.character(),
                            fault.record(),
                            fault.column() == null ? "" : ", column " + fault.column()));
        }
        return tally;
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
        List<Conversion> fallible = conversions.stream()
                .filter(conversion -> conversion.failing() != null)
                .toList();
        Failures failures = fallible.isEmpty() ? new Failures(0, null) : findFailures(scan, fallible);
        long errors = scan.faults() + failures.count();
        Fault first = earlier(scan.firstFault(), failures.first());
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
        ColumnScope scope = file.scope(plan);
        return plan.values(header).entrySet().stream()
                .map(value -> Conversion.of(translator, scope, plan, value.getKey(), value.getValue()))
                .toList();
    }

    private Failures findFailures(Scan scan, List<Conversion> fallible) {
        String culprit = IntStream.range(0, fallible.size())
                .mapToObj(index -> "when %s then {place: %d, found: cast(%s as VARCHAR)}"
                        .formatted(
                                fallible.get(index).failing(),
                                index,
                                fallible.get(index).text()))
                .collect(Collectors.joining(" ", "case ", " end"));
        String sql = """
                select failures, first_record, culprit.place, culprit.found
                from (
                    select count(*) as failures, min(%1$s) as first_record, arg_min(%2$s, %1$s) as culprit
                    from %3$s
                    where %4$s)""".formatted(Scan.NUMBER, culprit, scan.relation(), anyFails(fallible));
        return context.transaction().query(sql, row -> readFailures(row, scan, fallible));
    }

    private static Failures readFailures(ResultSet row, Scan scan, List<Conversion> fallible) throws SQLException {
        if (!row.next() || row.getLong(1) == 0) {
            return new Failures(0, null);
        }
        long record = row.getLong(2);
        return new Failures(
                row.getLong(1), fallible.get(row.getInt(3)).fault(row.getString(4), record, scan.lineOf(record)));
    }

    private long insert(List<Conversion> conversions, String from) {
        Map<String, Typed> values = new LinkedHashMap<>();
        conversions.forEach(conversion -> values.put(conversion.column().name(), conversion.value()));
        return new RowWriter(context, plan.table()).insert(new Translator(context), values, "from " + from);
    }

    private static String anyFails(List<Conversion> fallible) {
        return fallible.stream()
                .map(conversion -> "(" + conversion.failing() + ")")
                .collect(Collectors.joining(" or "));
    }

    private static @Nullable Fault earlier(@Nullable Fault one, @Nullable Fault other) {
        return one == null || (other != null && other.record() < one.record()) ? other : one;
    }
}
