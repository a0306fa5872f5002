package dev.firn.review.history;

import dev.firn.deploy.DeployLog;
import dev.firn.project.Environment;
import dev.firn.review.base.Git;
import dev.firn.schema.Id;
import dev.firn.warehouse.History;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.flywaydb.core.api.MigrationVersion;
import org.jspecify.annotations.Nullable;

/** When a database got each change, from Flyway's history and from Firn's log of deploys. It only reads. */
public final class Deployments {
    private final SchemaHistory history;
    private final GitLog log;
    private final List<Run> runs = new ArrayList<>();
    private final Map<String, Set<String>> ancestors = new HashMap<>();
    private @Nullable Map<String, List<String>> parents;

    /**
     * One run of a migration that succeeded, or a baseline.
     *
     * @param person who started the deploy, if Firn logged it
     * @param commit what it was deployed from, ending in {@code -dirty} if files had been edited
     */
    record Run(Row entry, Optional<String> person, Optional<String> commit) {
        boolean isBaseline() {
            return entry.text("type").endsWith("BASELINE");
        }

        Optional<MigrationVersion> version() {
            return entry.optionalText("version").map(MigrationVersion::fromVersion);
        }

        String description() {
            return entry.optionalText("description").orElse("");
        }

        Instant at() {
            return entry.instant("installed_on");
        }

        String user() {
            return entry.text("installed_by");
        }
    }

    /** It is not exact if an earlier run had a text that nothing tells, and so may have brought the change. */
    record Arrival(Run run, boolean isExact) {}

    private Deployments(Environment environment, SchemaHistory history) {
        this.history = history;
        this.log = new GitLog(new Git(environment.project().root()));
    }

    /** A local database that does not exist yet stays uncreated. */
    public static Deployments read(Environment environment, SchemaHistory history, Supplier<Warehouse> connection) {
        Deployments deployments = new Deployments(environment, history);
        if (environment.stateFolder().map(Files::exists).orElse(true)) {
            try (Warehouse warehouse = connection.get()) {
                if (History.exists(warehouse, environment)) {
                    List<Row> deploys = DeployLog.all(warehouse, environment.historySchema());
                    warehouse
                            .query("""
                            select "version", "description", "type", "checksum", "installed_on", "installed_by"
                            from %s where "success" and "type" not in ('SCHEMA', 'DELETE')
                            order by "installed_rank"\
                            """.formatted(environment.historyTable().sql()))
                            .forEach(entry -> deployments.runs.add(run(entry, deploys)));
                }
            }
        }
        return deployments;
    }

    /** A deploy that was killed has no end, so it answers for the runs of its own user up to the next deploy. */
    private static Run run(Row entry, List<Row> deploys) {
        Instant at = entry.instant("installed_on");
        Optional<Row> deploy = deploys.stream()
                .filter(row -> !row.instant("started_at").isAfter(at))
                .reduce((earlier, later) -> later)
                .filter(row -> row.optionalInstant("finished_at")
                        .map(end -> !end.isBefore(at))
                        .orElseGet(() -> row.optionalText("signed_in_as").equals(entry.optionalText("installed_by"))));
        return new Run(
                entry,
                deploy.flatMap(row -> row.optionalText("run_by")),
                deploy.flatMap(row -> row.optionalText("git_commit")));
    }

    /** The first run that is known to have brought the event. */
    Optional<Arrival> of(HistoryEvent event, Lifeline<Id> object) {
        return event.file()
                .migration()
                .version()
                .map(this::ofVersion)
                .orElseGet(() -> ofRepeatable(event.revision(), object));
    }

    private Optional<Arrival> ofVersion(MigrationVersion version) {
        return runs.stream()
                .filter(run -> run.version()
                        .filter(ran -> run.isBaseline() ? ran.compareTo(version) >= 0 : ran.equals(version))
                        .isPresent())
                .findFirst()
                .map(run -> new Arrival(run, true));
    }

    /** A run's text is known by its checksum, or by the commit that it was deployed from. */
    private Optional<Arrival> ofRepeatable(FileRevision change, Lifeline<Id> object) {
        Set<String> files = history.repeatablesOf(object);
        Map<String, Integer> reached = new HashMap<>();
        Set<String> ranUnknown = new HashSet<>();
        for (Run run : runs) {
            String file = run.description();
            if (run.version().isEmpty() && files.contains(file)) {
                Optional<FileRevision> text = textOf(run, reached.getOrDefault(file, -1));
                text.ifPresent(revision -> reached.put(file, revision.order()));
                List<String> commits = Stream.concat(
                                run.commit().map(id -> id.replace("-dirty", "")).stream(),
                                text.map(FileRevision::id).stream())
                        .filter(parents()::containsKey)
                        .toList();
                boolean isWorkTree =
                        text.filter(revision -> revision.id().isEmpty()).isPresent();
                if (isWorkTree
                        || commits.stream()
                                .anyMatch(id -> ancestors
                                        .computeIfAbsent(id, this::ancestorsOf)
                                        .contains(change.id()))) {
                    return Optional.of(new Arrival(run, ranUnknown.isEmpty()));
                } else if (commits.isEmpty()) {
                    ranUnknown.add(file);
                } else {
                    ranUnknown.remove(file);
                }
            }
        }
        return Optional.empty();
    }

    /** Flyway keeps only a checksum. A text may come back, so the search starts after the revision that ran last. */
    private Optional<FileRevision> textOf(Run run, int from) {
        return history.edits().stream()
                .filter(edit -> edit.revision().order() > from)
                .filter(edit -> edit.after()
                        .filter(text -> text.description().equals(run.description())
                                && run.entry()
                                        .optionalText("checksum")
                                        .equals(Optional.of(String.valueOf(text.checksum()))))
                        .isPresent())
                .map(FileHistory.Edit::revision)
                .findFirst();
    }

    private Map<String, List<String>> parents() {
        if (parents == null) {
            parents = history.isInGit() ? log.parents() : Map.of();
        }
        return parents;
    }

    private Set<String> ancestorsOf(String commit) {
        Set<String> seen = new HashSet<>();
        Deque<String> next = new ArrayDeque<>(List.of(commit));
        while (!next.isEmpty()) {
            String id = next.pop();
            if (seen.add(id)) {
                next.addAll(parents().getOrDefault(id, List.of()));
            }
        }
        return seen;
    }
}
