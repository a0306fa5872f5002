package dev.firn.review.plan;

import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Privilege;
import dev.firn.schema.Schema;
import dev.firn.schema.Timeline;
import dev.firn.sql.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One setting or grant, as it was and as the deploy leaves it. A value is empty where it is not set.
 *
 * @param object its name, or {@link #ENVIRONMENT} for a placeholder
 */
record SettingChange(String object, String setting, String before, String after) {
    static final String ENVIRONMENT = "environment";
    private static final Pattern SECRET =
            Pattern.compile("(?i)passw|passphrase|pwd|secret|token|credential|encryption|(^|_)key|key($|_)|sas");

    /** The placeholders, then the options of the objects that are there before and after, or that run on a schedule. */
    static List<SettingChange> between(
            Map<String, String> placeholdersBefore, Map<String, String> placeholders, Timeline upgrade) {
        List<SettingChange> changes = new ArrayList<>(between(ENVIRONMENT, placeholdersBefore, placeholders));
        for (DatabaseObject now : upgrade.end().objects()) {
            Optional<DatabaseObject> was = upgrade.start().find(now.id());
            between(now.toString(), was.map(DatabaseObject::settings).orElseGet(TreeMap::new), now.settings()).stream()
                    .filter(change -> was.isPresent()
                            ? !was.get().defined().isOutline() && !now.defined().isOutline()
                            : List.of("schedule", "target_lag", "warehouse_size")
                                    .contains(change.setting()))
                    .filter(change -> !change.isLayoutOnly())
                    .forEach(changes::add);
        }
        return changes;
    }

    /** For each object and grantee, the privileges that it had and has. */
    static List<SettingChange> ofGrants(Timeline upgrade) {
        Map<String, Map<String, String>> before = privileges(upgrade.start());
        Map<String, Map<String, String>> after = privileges(upgrade.end());
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .sorted()
                .flatMap(object ->
                        between(object, before.getOrDefault(object, Map.of()), after.getOrDefault(object, Map.of()))
                                .stream())
                .toList();
    }

    private static Map<String, Map<String, String>> privileges(Schema schema) {
        return schema.privileges().stream()
                .sorted(Comparator.comparing(Privilege::name))
                .collect(Collectors.groupingBy(
                        Privilege::subject,
                        Collectors.groupingBy(
                                Privilege::grantee,
                                Collectors.mapping(
                                        held -> held.name().toLowerCase(Locale.ROOT), Collectors.joining(", ")))));
    }

    private static List<SettingChange> between(String object, Map<String, String> before, Map<String, String> after) {
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .sorted()
                .map(key -> new SettingChange(object, key, before.getOrDefault(key, ""), after.getOrDefault(key, "")))
                .filter(change -> !change.before().equals(change.after()))
                .toList();
    }

    private boolean isLayoutOnly() {
        return List.of("when", "cluster by").contains(setting) && Wording.same(before, after);
    }

    /** A value as a report may show it. */
    String shown(String value) {
        if (SECRET.matcher(setting).find() && !value.isEmpty() && !setting.contains(" ")) {
            return "(not shown)";
        }
        return value;
    }

    /** The same for a person: a schedule is in words. */
    String inWords(String value) {
        return value.isEmpty() ? "none" : setting.endsWith("schedule") ? Cadence.inWords(value) : shown(value);
    }
}
