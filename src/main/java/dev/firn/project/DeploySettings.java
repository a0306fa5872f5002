package dev.firn.project;

import dev.firn.sql.Name;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How deploys behave. The values are placeholders, the one kind of setting that Flyway hands to a callback.
 *
 * @param schemas where Firn looks after tasks, streams and dynamic tables; empty for the whole database
 * @param drainLimit how long to wait for task runs in flight
 * @param lockWait how long to wait for another deploy
 * @param lockLease how long the lock outlives a holder that has died
 * @param poll the pause between two looks at the lock or at the runs in flight
 * @param goBackTo how the id of an older commit starts that is deployed on purpose; empty text stands for any
 */
public record DeploySettings(
        boolean keepsRootsSuspended,
        List<String> schemas,
        Duration drainLimit,
        Duration lockWait,
        Duration lockLease,
        Duration poll,
        Optional<String> goBackTo) {

    /** Reads placeholders that have passed {@link Placeholders#check}. */
    public static DeploySettings from(Map<String, String> placeholders) {
        return new DeploySettings(
                placeholders.getOrDefault("roots", "started").equalsIgnoreCase("suspended"),
                Arrays.stream(placeholders.getOrDefault("task_schemas", "").split(",", -1))
                        .filter(schema -> !schema.isBlank())
                        .map(schema -> Name.parse(schema).last())
                        .distinct()
                        .toList(),
                Duration.ofSeconds(Long.parseLong(placeholders.getOrDefault("drain_limit_seconds", "600"))),
                Duration.ofSeconds(Long.parseLong(placeholders.getOrDefault("lock_wait_seconds", "300"))),
                Duration.ofSeconds(Long.parseLong(placeholders.getOrDefault("lock_lease_seconds", "120"))),
                Duration.ofMillis(Long.parseLong(placeholders.getOrDefault("poll_milliseconds", "2000"))),
                // A clone is there to try out a branch, however old.
                placeholders.containsKey("clone_database")
                        ? Optional.of("")
                        : Optional.ofNullable(placeholders.get("go_back_to")));
    }

    /** Whether an object, named as {@code schema.object}, is Firn's to look after. */
    public boolean covers(Name object) {
        return schemas.isEmpty() || schemas.contains(object.parent().last());
    }
}
