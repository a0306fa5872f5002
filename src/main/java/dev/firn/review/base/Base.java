package dev.firn.review.base;

import dev.firn.deploy.DeployLog;
import dev.firn.deploy.UnmanagedLosses;
import dev.firn.failure.Failure;
import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.project.Project;
import dev.firn.review.model.Change;
import dev.firn.review.model.Checkout;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.warehouse.History;
import dev.firn.warehouse.LockRow;
import dev.firn.warehouse.Task;
import dev.firn.warehouse.Tasks;
import dev.firn.warehouse.Warehouse;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flywaydb.core.api.MigrationVersion;

/**
 * What the work tree is compared with, and the change between the two.
 *
 * @param description one sentence for the head of a report
 * @param project the base's files; empty if it is a database, or a commit without this environment
 * @param tasks the database's; empty if no database was read
 * @param lock the database's, with what its deploys remember
 * @param obstacles what would stop any deploy to the database
 * @param caveats what makes the comparison less than complete
 * @param undocumented pending repeatables that have run before, with a text that could not be found
 */
public record Base(
        String description,
        Change change,
        Optional<Project> project,
        Optional<List<Task>> tasks,
        Optional<LockRow> lock,
        List<String> obstacles,
        List<String> caveats,
        List<SourceFile> undocumented) {

    static final int SHORT_ID = 7;

    /**
     * The commit at which the checked-out branch left {@code ref}, as a merge request's diff has it. New versions must
     * also lie above those that {@code ref} has gained since.
     */
    public static Base atRef(Environment environment, String ref, Throwaway scratch) {
        Checkout head = Checkout.read(environment);
        Git git = new Git(environment.project().root());
        String tip = git.commit(ref);
        String commit = git.forkPoint(ref, tip);
        Project project = Project.at(git.export(commit, scratch));
        List<String> caveats = new ArrayList<>();
        List<MigrationVersion> since = List.of();
        if (!commit.equals(tip)) {
            since = migrations(Project.at(git.export(tip, scratch)), environment, ref).stream()
                    .flatMap(migration -> migration.version().stream())
                    .toList();
            caveats.add("What %s has gained since this branch left it, apart from its version numbers.".formatted(ref));
        }
        boolean exists = has(project, environment);
        String label =
                commit.startsWith(ref) ? commit.substring(0, SHORT_ID) : ref + " at " + commit.substring(0, SHORT_ID);
        return new Base(
                "The work tree against %s%s."
                        .formatted(label, exists ? "" : ", which has no " + environment.fileName()),
                Change.between(head.other(project, migrations(project, environment, ref)), head, since),
                exists ? Optional.of(project) : Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                List.of(),
                caveats,
                List.of());
    }

    /** What an environment's database has applied. This only reads, and leaves a local one uncreated. */
    public static Base live(Environment environment, Throwaway scratch) {
        Checkout head = Checkout.read(environment);
        if (!exists(environment)) {
            return live(environment, head, new History(List.of()), List.of(), Optional.empty(), List.of());
        }
        try (Warehouse warehouse = Warehouse.connect(environment)) {
            return live(environment, head, warehouse, History.read(warehouse, environment.historyTable()), scratch);
        }
    }

    /** The same, with the pending files run on the database as it is: it may hold objects that no migration made. */
    public static Base asFound(Environment environment, Throwaway scratch) {
        if (!exists(environment)) {
            return live(environment, scratch);
        }
        Checkout head = Checkout.read(environment);
        try (Warehouse warehouse = Warehouse.connect(environment)) {
            Base base = live(environment, head, warehouse, LiveStart.history(warehouse, environment), scratch);
            Change change = base.change();
            if (change.pending().isEmpty()) {
                return base;
            }
            Schema unmanaged = LiveStart.unmanaged(warehouse, environment, change, base.undocumented());
            Stream<String> refusals = UnmanagedLosses.find(
                            warehouse,
                            environment.historyTable(),
                            head.files().stream().map(SourceFile::migration).toList(),
                            change.pending().stream().map(SourceFile::migration).toList())
                    .stream()
                    .map(threat -> "%s Keep it, or put `-- firn:allow %s <reason>` above the statement."
                            .formatted(threat.sentence(), threat.rule()));
            return new Base(
                    base.description(),
                    unmanaged.objects().isEmpty()
                            ? change
                            : change.startingFrom(change.base().objects().and(unmanaged)),
                    base.project(),
                    base.tasks(),
                    base.lock(),
                    Stream.concat(base.obstacles().stream(), refusals).toList(),
                    base.caveats(),
                    base.undocumented());
        }
    }

    private static boolean exists(Environment environment) {
        return environment.stateFolder().map(Files::exists).orElse(true);
    }

    private static Base live(
            Environment environment, Checkout head, Warehouse warehouse, History history, Throwaway scratch) {
        return live(
                environment,
                head,
                history,
                Tasks.list(warehouse, environment.deploySettings().schemas()),
                LockRow.read(warehouse, environment.historySchema()),
                DeployLog.lastCommit(warehouse, environment.historySchema())
                        .map(id -> deployedFiles(environment, head, id.replace("-dirty", ""), scratch))
                        .orElse(List.of()));
    }

    private static Base live(
            Environment environment,
            Checkout head,
            History history,
            List<Task> tasks,
            Optional<LockRow> lock,
            List<SourceFile> deployed) {
        // The deployed commit comes first, since only it has the settings that its versioned files ran with.
        List<SourceFile> candidates = new ArrayList<>(deployed);
        candidates.addAll(head.files());
        Checkout applied = Checkout.of(applied(history, candidates), head.home(), head.setup());
        Change change = Change.since(history, applied, head);
        Set<String> scripts = history.entries().stream()
                .filter(History.Entry::succeeded)
                .map(History.Entry::description)
                .collect(Collectors.toSet());
        List<SourceFile> undocumented = change.pending().stream()
                .filter(file -> file.isRepeatable()
                        && scripts.contains(file.migration().description())
                        && applied.counterpart(file).isEmpty())
                .toList();
        return new Base(
                "The work tree against the live history of %s.".formatted(environment.name()),
                change,
                Optional.empty(),
                Optional.of(tasks),
                lock,
                history.failed().stream()
                        .map(failed -> "An earlier deploy failed in %s. Run `firn repair --env %s` first."
                                .formatted(failed.script(), environment.name()))
                        .toList(),
                caveats(lock, undocumented),
                undocumented);
    }

    /** The same environment as the base's files have it. */
    public Optional<Environment> environment(String name) {
        return project.map(files -> files.environment(name));
    }

    private static List<String> caveats(Optional<LockRow> lock, List<SourceFile> undocumented) {
        List<String> caveats = new ArrayList<>();
        if (lock.flatMap(LockRow::unfinishedSince).isPresent()) {
            caveats.add("What an unfinished deploy has left: the next one also resumes the tasks that it suspended.");
        }
        if (!undocumented.isEmpty()) {
            caveats.add("What %s said when last applied: no commit in this clone is known to have that text."
                    .formatted(Names.list(
                            undocumented.stream().map(SourceFile::fileName).toList())));
        }
        return caveats;
    }

    /** The history holds checksums and no text, so each applied migration is the first candidate that fits. */
    private static List<SourceFile> applied(History history, List<SourceFile> candidates) {
        Map<Object, SourceFile> applied = new LinkedHashMap<>();
        for (SourceFile file : candidates) {
            if (history.pending(List.of(file.migration())).isEmpty()) {
                applied.putIfAbsent(file.identity(), file);
            }
        }
        return applied.values().stream()
                .sorted(Comparator.comparing(SourceFile::migration, Migration.ORDER))
                .toList();
    }

    private static List<SourceFile> deployedFiles(
            Environment environment, Checkout head, String id, Throwaway scratch) {
        Git git = new Git(environment.project().root());
        try {
            return git.find(id)
                    .map(commit -> Project.at(git.export(commit, scratch)))
                    .map(project -> head.other(project, migrations(project, environment, id))
                            .files())
                    .orElse(List.of());
        } catch (Failure unreadable) {
            // The plan then says whose earlier text it lacks.
            return List.of();
        }
    }

    private static boolean has(Project project, Environment environment) {
        return project.has(environment.name());
    }

    static List<Migration> migrations(Project project, Environment environment, String ref) {
        try {
            return has(project, environment)
                    ? project.environment(environment.name()).migrations()
                    : List.of();
        } catch (Failure e) {
            String problem = e.diagnosis().replace(project.root() + "/", "");
            throw Failure.badInput(
                            "no-base",
                            "the project at '%s' cannot be read: %s".formatted(ref, problem),
                            "Compare with a commit from before that fault.")
                    .causedBy(e);
        }
    }
}
