package dev.firn.review.rehearsal;

import dev.firn.schema.Id;
import dev.firn.schema.Schema;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.DynamicTables;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Task;
import dev.firn.warehouse.Tasks;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What runs and when: by name, the settings of each task, dynamic table and pipe, each spelt in one way. */
record ScheduleSnapshot(Map<String, Map<String, String>> runners) {
    private static final String WHEN = "WHEN";
    private static final Pattern PERIOD = Pattern.compile("([0-9]{1,9}) ?([smhd])[a-z]*");
    private static final Pattern HAS_DATA =
            Pattern.compile("\\(*system\\$stream_has_data\\('(?:\\w+\\.)?(\\w+\\.\\w+)'\\)+");
    private static final Map<String, Integer> SECONDS = Map.of("s", 1, "m", 60, "h", 3600, "d", 86_400);
    private static final List<String> TASK_OPTIONS = List.of(
            "OVERLAP_POLICY",
            "ALLOW_OVERLAPPING_EXECUTION",
            "SUSPEND_TASK_AFTER_NUM_FAILURES",
            "TASK_AUTO_RETRY_ATTEMPTS",
            "USER_TASK_TIMEOUT_MS");

    /** A rehearsal always starts the roots, so it is told whether the environment would. */
    static ScheduleSnapshot of(Warehouse warehouse, Schema schema, boolean keepsRootsSuspended) {
        ScheduleSnapshot snapshot = new ScheduleSnapshot(new TreeMap<>());
        for (Task task : Tasks.list(warehouse, List.of())) {
            Map<String, String> settings = snapshot.of(task.name());
            settings.put("state", task.started() && !(task.isRoot() && keepsRootsSuspended) ? "started" : "suspended");
            settings.put("schedule", period(task.schedule().orElse("")));
            settings.put(WHEN, task.condition().orElse(""));
            settings.put(
                    "predecessors",
                    Stream.concat(task.parents().stream(), task.finalizes().stream())
                            .map(Name::display)
                            .sorted()
                            .collect(Collectors.joining(", ")));
            schema.find(Id.of(ObjectKind.TASK, task.name()))
                    .ifPresent(declared -> TASK_OPTIONS.forEach(option -> settings.put(
                            option.toLowerCase(Locale.ROOT),
                            declared.options().word(option).orElse(""))));
        }
        for (DynamicTables.DynamicTable table : DynamicTables.list(warehouse, List.of())) {
            snapshot.of(table.name()).put("state", table.suspended() ? "suspended" : "started");
            snapshot.of(table.name()).put("target lag", period(table.targetLag()));
        }
        for (Row pipe :
                warehouse.query("show pipes in database " + warehouse.database().sql())) {
            Name name = Name.of(pipe.text("schema_name"), pipe.text("name"));
            String status = warehouse
                    .queryOne("select system$pipe_status(?) as status", name.sql())
                    .text("status");
            snapshot.of(name).put("state", status.replaceFirst("(?s).*\"executionState\" *: *\"(\\w+)\".*", "$1"));
        }
        return snapshot;
    }

    private Map<String, String> of(Name name) {
        return runners.computeIfAbsent(name.display(), unused -> new LinkedHashMap<>());
    }

    private static String period(String text) {
        String plain = text.strip().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT);
        Matcher period = PERIOD.matcher(plain);
        if (!period.matches()) {
            return plain;
        }
        long seconds = Long.parseLong(period.group(1)) * SECONDS.getOrDefault(period.group(2), 1);
        return seconds % 60 == 0 ? seconds / 60 + " minutes" : seconds + " seconds";
    }

    /** Watching a stream that the change adds is part of adding it. */
    List<Difference> differencesFrom(ScheduleSnapshot base, Predicate<String> comesOrGoes) {
        List<Difference> differences = new ArrayList<>();
        base.runners.forEach((name, was) -> {
            Map<String, String> now = runners.get(name);
            if (now == null) {
                differences.add(Difference.of(name, name + " no longer runs: it is gone."));
                return;
            }
            was.forEach((setting, before) -> {
                String after = now.getOrDefault(setting, "");
                if (setting.equals(WHEN)
                        ? !alternatives(before, comesOrGoes).equals(alternatives(after, comesOrGoes))
                        : !before.equals(after)) {
                    differences.add(Difference.of(
                            name,
                            "The %s of %s goes from %s to %s.".formatted(setting, name, shown(before), shown(after))));
                }
            });
        });
        return differences;
    }

    private static List<String> alternatives(String condition, Predicate<String> comesOrGoes) {
        return Stream.of(condition
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("--.*", "")
                        .split("\\bor\\b", -1))
                .map(part -> part.replaceAll("\\s+", ""))
                .map(part -> HAS_DATA.matcher(part).matches()
                        ? HAS_DATA.matcher(part).replaceFirst("$1")
                        : part)
                .filter(comesOrGoes.negate())
                .sorted()
                .toList();
    }

    private static String shown(String value) {
        return value.isEmpty() ? "none" : value.strip().replaceAll("\\s+", " ");
    }
}
