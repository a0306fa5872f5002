package dev.firn.review.rehearsal;

import static java.util.stream.Collectors.joining;

import dev.firn.failure.Failure;
import dev.firn.review.rehearsal.Contents.Unloaded;
import dev.firn.review.rehearsal.Contents.UnloadedColumn;
import dev.firn.review.rehearsal.TableDiff.Presence;
import dev.firn.schema.Names;
import dev.firn.sql.Name;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares two unloaded relations in a DuckDB of its own, which spills to disk, so that no row is held on the heap. */
final class DataDiff implements AutoCloseable {
    private static final int EXAMPLES = 3;

    /** The time, number and hash in a staged file's name, and a UUID, differ between any two runs. */
    private static final String BY_CHANCE =
            "[0-9]{8}T[0-9]{9}_[0-9]+_[0-9a-f]{12}_|[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}";

    private final Connection duck;

    DataDiff(Path spill) {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "autoinstall_known_extensions", "false",
                "autoload_known_extensions", "false",
                "preserve_insertion_order", "false",
                "disabled_optimizers", "statistics_propagation",
                "memory_limit", "1GB",
                "temp_directory", spill.toString()));
        try {
            duck = DriverManager.getConnection("jdbc:duckdb:", settings);
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    /** Rows are paired by the primary key if it is unique on both sides, or else by the fewest leading columns that are. */
    TableDiff between(Name name, Unloaded before, Unloaded after, List<String> primaryKey, Set<String> ignored) {
        List<String> all = Stream.concat(after.names().stream(), before.names().stream())
                .distinct()
                .toList();
        List<String> both =
                after.names().stream().filter(before.names()::contains).toList();
        List<String> shared =
                both.stream().filter(own -> !ignored.contains(own)).toList();
        Function<String, String> column = own -> "c" + all.indexOf(own);
        long was = load("was", before, all);
        long now = load("now", after, all);
        Pairing pairing = shared.isEmpty()
                ? new Pairing(now, was, 0, List.of(), List.of())
                : was == now && agree(list(shared, column.andThen(DataDiff::compared), ", "))
                        ? new Pairing(0, 0, 0, List.of(), List.of())
                        : pair(shared, primaryKey, column);
        return new TableDiff(
                name,
                before.columns().isEmpty() ? Presence.NEW : after.columns().isEmpty() ? Presence.GONE : Presence.BOTH,
                was,
                now,
                pairing.added,
                pairing.removed,
                pairing.changed,
                pairing.changedColumns,
                after.names().stream()
                        .filter(own -> !both.contains(own))
                        .map(own ->
                                new TableDiff.NewColumn(own, count("now where " + column.apply(own) + " is not null")))
                        .toList(),
                before.names().stream().filter(own -> !both.contains(own)).toList(),
                all.stream()
                        .filter(own -> !own.matches("(.*_)?ID") && !ignored.contains(own))
                        .flatMap(own -> total(own, column.apply(own), before, after).stream())
                        .toList(),
                pairing.examples);
    }

    /** The columns that hold other values in two readings of one relation; all of them if the number of rows differs. */
    Set<String> unsteady(Unloaded first, Unloaded second) {
        List<String> all = first.names();
        boolean isAsLong = load("was", first, all) == load("now", second, all);
        return all.stream()
                .filter(own -> !isAsLong || !agree("k" + all.indexOf(own)))
                .collect(Collectors.toSet());
    }

    private boolean agree(String columns) {
        return count("(select %1$s from was except all select %1$s from now)".formatted(columns)) == 0;
    }

    private static String compared(String column) {
        return column.replace('c', 'k');
    }

    private record Pairing(
            long added, long removed, long changed, List<String> changedColumns, List<String> examples) {}

    /** Column c holds the text to show, and k the text to compare, in which 5.00 is 5. Returns the number of rows. */
    private long load(String table, Unloaded side, List<String> all) {
        String source = Files.isRegularFile(side.file())
                ? "read_csv('%s', auto_detect = false, header = false, delim = ',', quote = '\"', escape = '\"', new_line = '\\n', allow_quoted_nulls = false, max_line_size = 20000000, buffer_size = 20000000, columns = {lead: 'VARCHAR', %s})"
                        .formatted(
                                side.file().toString().replace("'", "''"),
                                IntStream.range(0, side.columns().size())
                                        .mapToObj("f%d: 'VARCHAR'"::formatted)
                                        .collect(joining(", ")))
                : "(select 1 where false)";
        String cells = IntStream.range(0, all.size())
                .mapToObj(index -> {
                    int own = Files.isRegularFile(side.file()) ? side.names().indexOf(all.get(index)) : -1;
                    if (own < 0) {
                        return "null::VARCHAR as c%1$d, null::VARCHAR as k%1$d".formatted(index);
                    }
                    return side.columns().get(own).scale().isPresent()
                            ? "f%2$d as c%1$d, case when f%2$d similar to '-?[0-9]*[.][0-9]*' then rtrim(rtrim(f%2$d, '0'), '.') else f%2$d end as k%1$d"
                                    .formatted(index, own)
                            : "regexp_replace(f%2$d, '%3$s|(:[0-9]{2})[.]000000$', '\\1', 'g') as c%1$d, c%1$d as k%1$d"
                                    .formatted(index, own, BY_CHANCE);
                })
                .collect(joining(", "));
        rows("create or replace table %s as select true as here, %s from %s".formatted(table, cells, source));
        return count(table);
    }

    private Pairing pair(List<String> shared, List<String> primaryKey, Function<String, String> column) {
        Function<String, String> key = column.andThen(DataDiff::compared);
        // With no unique key, the key is the whole row and its number among its equals.
        List<String> keys = Stream.concat(
                        Stream.of(primaryKey).filter(own -> !own.isEmpty() && shared.containsAll(own)),
                        IntStream.rangeClosed(1, shared.size()).mapToObj(count -> shared.subList(0, count)))
                .filter(own -> Stream.of("was", "now")
                        .allMatch(side -> count("(select distinct %s from %s)".formatted(list(own, key, ", "), side))
                                == count(side)))
                .findFirst()
                .orElse(shared);
        String numbered = "(select *, row_number() over (partition by " + list(keys, key, ", ") + ") as copy from %s)";
        Function<String, String> differs = own -> "was.%1$s is distinct from now.%1$s".formatted(key.apply(own));
        rows("""
                create or replace table pairs as
                select was.here as was_here, now.here as now_here, %s,
                    concat_ws(', ', %s) || ': ' || case when was.here is null then 'added' when now.here is null then 'removed'
                        else concat_ws(', ', %s) end as example
                from %s as was full join %s as now on %s and was.copy = now.copy
                where was.here is null or now.here is null or %s""".formatted(
                        list(shared, own -> differs.apply(own) + " as " + column.apply(own), ", "),
                        list(
                                keys,
                                own -> "%1$s || coalesce(now.%2$s, was.%2$s, 'NULL')"
                                        .formatted(label(own, " "), column.apply(own)),
                                ", "),
                        list(
                                shared,
                                own ->
                                        "case when %1$s then %2$s || coalesce(was.%3$s, 'NULL') || ' to ' || coalesce(now.%3$s, 'NULL') end"
                                                .formatted(differs.apply(own), label(own, " from "), column.apply(own)),
                                ", "),
                        numbered.formatted("was"),
                        numbered.formatted("now"),
                        list(keys, own -> "was.%1$s is not distinct from now.%1$s".formatted(key.apply(own)), " and "),
                        list(shared, differs, " or ")));
        return new Pairing(
                count("pairs where was_here is null"),
                count("pairs where now_here is null"),
                count("pairs where was_here and now_here"),
                shared.stream()
                        .filter(own -> count("pairs where was_here and now_here and " + column.apply(own)) > 0)
                        .toList(),
                rows("select left(example, 300) from pairs order by example limit " + EXAMPLES));
    }

    /** Left out if it is no number, or too large to add up. */
    private Optional<TableDiff.Total> total(String name, String column, Unloaded before, Unloaded after) {
        if (scale(name, before).or(() -> scale(name, after)).isEmpty()) {
            return Optional.empty();
        }
        List<BigDecimal> sums = new ArrayList<>();
        for (String side : List.of("was", "now")) {
            String type = "DECIMAL(28, "
                    + Math.min(
                            12, scale(name, side.equals("was") ? before : after).orElse(0)) + ")";
            List<String> sum = rows(
                    "select coalesce(sum(n), 0)::VARCHAR from (select %s as c, try_cast(c as %s) as n from %s) having count(c) = count(n)"
                            .formatted(column, type, side));
            if (sum.isEmpty()) {
                return Optional.empty();
            }
            sums.add(new BigDecimal(sum.get(0)));
        }
        return Optional.of(new TableDiff.Total(name, sums.get(0), sums.get(1)));
    }

    private static Optional<Integer> scale(String name, Unloaded side) {
        return side.columns().stream()
                .filter(column -> column.name().equals(name))
                .map(UnloadedColumn::scale)
                .flatMap(scale -> scale.stream().boxed())
                .findFirst();
    }

    private static String label(String column, String suffix) {
        return "'" + (Names.column(column) + suffix).replace("'", "''") + "'";
    }

    private static String list(List<String> columns, Function<String, String> each, String separator) {
        return columns.stream().map(each).collect(joining(separator));
    }

    private long count(String relation) {
        return Long.parseLong(rows("select count(*) from " + relation).get(0));
    }

    /** The first cell of each row. */
    private List<String> rows(String sql) {
        try (Statement statement = duck.createStatement()) {
            List<String> cells = new ArrayList<>();
            if (statement.execute(sql)) {
                try (ResultSet result = statement.getResultSet()) {
                    while (result.next()) {
                        cells.add(result.getString(1));
                    }
                }
            }
            return cells;
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    private static Failure failed(SQLException cause) {
        return Failure.unfinished(
                        "diff-failed",
                        "the data could not be compared: " + cause.getMessage(),
                        "Check that the temporary folder has room.")
                .causedBy(cause);
    }

    @Override
    public void close() {
        try {
            duck.close();
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }
}
