package dev.firn.review.plan;

import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.Timeline;
import dev.firn.sql.ComputeSizes;
import dev.firn.sql.ObjectKind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Points out the changes that raise the bill. It gives ratios, since what a run costs is known only in the account.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/warehouses-overview">Credits by size</a>
 */
final class Costs {
    private Costs() {}

    static List<String> of(List<SettingChange> changes, Timeline upgrade) {
        return changes.stream()
                .filter(change -> !change.object().equals(SettingChange.ENVIRONMENT))
                .flatMap(change -> rise(change, upgrade).map(rise -> change.object() + " " + rise + ".").stream())
                .toList();
    }

    private static Optional<String> rise(SettingChange change, Timeline upgrade) {
        String before = change.before().toUpperCase(Locale.ROOT);
        String after = change.after().toUpperCase(Locale.ROOT);
        return switch (change.setting()) {
            case "schedule" -> oftener("runs", change);
            case "target_lag" -> oftener("may refresh", change);
            case "warehouse_size", "user_task_managed_initial_warehouse_size" -> larger(before, after);
            case "warehouse" ->
                after.isEmpty()
                        ? Optional.of("becomes serverless, which no resource monitor caps")
                        : size(before, upgrade.start())
                                .flatMap(old -> size(after, upgrade.end()).flatMap(now -> larger(old, now)))
                                .map(more -> "moves to a warehouse that " + more);
            case "generation" -> when(number(after, 1) > number(before, 1), "moves to a generation with a higher rate");
            case "auto_suspend" -> when(idle(after) > idle(before), "is billed for longer after its last query");
            case "max_cluster_count", "min_cluster_count" ->
                when(number(after, 1) > number(before, 1), "may run more clusters, each billed in full");
            case "data_retention_time_in_days" ->
                when(number(after, 1) > number(before, 1), "stores old rows for longer");
            case "enable_query_acceleration" -> when(after.equals("TRUE"), "may be billed for query acceleration");
            case "when" -> when(after.isEmpty(), "loses its WHEN, and wakes a warehouse on every tick");
            case "refresh_mode" -> when(after.equals("FULL"), "recomputes every row at each refresh");
            case "cluster by" -> when(!after.isEmpty(), "is reclustered, which no resource monitor caps");
            default -> Optional.empty();
        };
    }

    private static Optional<String> oftener(String verb, SettingChange change) {
        double before = Cadence.runsEachDay(change.before()).orElse(0.0);
        return Cadence.runsEachDay(change.after())
                .filter(after -> after > before * 1.01)
                .map(after ->
                        verb + " " + Cadence.rate(after) + (before == 0 ? "" : ", up from " + Cadence.rate(before)));
    }

    private static Optional<String> larger(String before, String after) {
        int steps = ComputeSizes.rank(after) - Math.max(0, ComputeSizes.rank(before));
        return when(
                steps > 0,
                "uses %d times the credits an hour%s"
                        .formatted(1 << Math.max(0, steps), before.isEmpty() ? " of the smallest size" : ""));
    }

    private static Optional<String> size(String warehouse, Schema schema) {
        return Names.parse(warehouse)
                .flatMap(name -> schema.find(Id.of(ObjectKind.WAREHOUSE, name)))
                .map(found -> found.options().word("WAREHOUSE_SIZE").orElse("XSMALL"));
    }

    /** Zero and NULL mean never. */
    private static long idle(String seconds) {
        return seconds.equals("0") || seconds.equals("NULL") ? Long.MAX_VALUE : number(seconds, 600);
    }

    private static long number(String text, long unset) {
        return text.matches("[0-9]{1,18}") ? Long.parseLong(text) : unset;
    }

    private static Optional<String> when(boolean rises, String words) {
        return Optional.of(words).filter(text -> rises);
    }
}
