package dev.firn.intake.check;

import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.columns.BoundColumn;
import dev.firn.intake.value.PlainForms;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a file's times say about its place among other files and versions. */
public final class SeenTimes {
    private final int index;
    private final Set<RepeatedHour> repeatedHours = new LinkedHashSet<>();
    private String latest = "";

    /** Both passes of an hour that the clocks repeat, in UTC. */
    public record RepeatedHour(LocalDateTime start, LocalDateTime end) {}

    SeenTimes(List<BoundColumn> columns) {
        index = BoundColumn.indexOf(columns, ColumnRole.TIME);
    }

    /** Takes a row's converted values. */
    void add(String[] values) {
        if (index >= 0 && values[index].compareTo(latest) > 0 && PlainForms.isTime(values[index])) {
            latest = values[index];
        }
    }

    /** Takes a version that may have either of two offsets. */
    void addRepeated(LocalDateTime local, List<ZoneOffset> offsets) {
        // Clocks go back on the hour or the half, so the whole hour holds the first pass.
        LocalDateTime hour = local.truncatedTo(ChronoUnit.HOURS);
        repeatedHours.add(new RepeatedHour(
                hour.minusSeconds(offsets.get(0).getTotalSeconds()),
                hour.plusHours(1).minusSeconds(offsets.get(1).getTotalSeconds())));
    }

    /** Those in which it has a version that does not say which pass it means. */
    public List<RepeatedHour> repeatedHours() {
        return List.copyOf(repeatedHours);
    }

    /** The time of its last order, as text that sorts by time; empty if it has none. */
    public String latest() {
        return latest.replace('T', ' ');
    }
}
