package dev.firn.review.revert;

import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.project.Project;
import dev.firn.review.base.GitText;
import dev.firn.review.base.PastCommit;
import dev.firn.review.base.Throwaway;
import dev.firn.schema.Names;
import dev.firn.schema.SourceFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.flywaydb.core.api.configuration.Configuration;

/** Takes a commit's change out of each file, apart from those that Flyway will not let go. */
final class RestoredFiles {
    /** The names of the versioned files that the commit added. */
    final Set<String> versioned = new HashSet<>();
    /** A line for each file that is left as it is. */
    final List<String> left = new ArrayList<>();

    private final PastCommit commit;
    private final DraftTree draft;
    private final FileRoles roles;
    private final Throwaway scratch;
    private final Set<String> earlierNames;
    private final List<String> conflicts = new ArrayList<>();

    RestoredFiles(PastCommit commit, DraftTree draft, FileRoles roles, Throwaway scratch) {
        this.commit = commit;
        this.draft = draft;
        this.roles = roles;
        this.scratch = scratch;
        earlierNames = commit.earlierFileNames();
    }

    /** The path is the one in the commit; later commits may have moved the file to another. */
    void restore(String path, String pathNow) {
        Path earlier = commit.before().project().root().resolve(path);
        Path committed = commit.after().project().root().resolve(path);
        Path now = draft.file(pathNow);
        boolean isAdded = !Files.exists(earlier) && !earlierNames.contains(FileRoles.fileName(path));
        if (FileRoles.isJavaMigration(path)) {
            throw RevertRefusal.impossible(List.of(path + " is a Java migration, which Firn cannot read."));
        } else if (roles.isFrozen(pathNow)) {
            if (isAdded) {
                versioned.add(FileRoles.fileName(pathNow));
            } else if (Files.exists(earlier) && Files.exists(committed)) {
                left.add(pathNow + " keeps the commit's edit: a released versioned file is never edited again.");
            }
        } else if (isAdded && roles.isRepeatable(pathNow)) {
            empty(pathNow, committed);
        } else if (Files.isSymbolicLink(earlier) || Files.isSymbolicLink(committed)) {
            left.add(pathNow + " is a link.");
        } else if (DraftTree.isSame(now, committed)) {
            draft.take(pathNow, earlier);
        } else if (!DraftTree.isSame(now, earlier) && Files.exists(now)) {
            if (Files.exists(earlier) && Files.exists(committed) && GitText.merge(now, committed, earlier, scratch)) {
                draft.touch(pathNow);
            } else {
                conflicts.add(pathNow);
            }
        }
    }

    private void empty(String path, Path committed) {
        if (!Files.exists(draft.file(path))
                || SourceFile.of(path, draft.text(path)).pieces().isEmpty()) {
            return;
        }
        if (DraftTree.isSame(draft.file(path), committed)) {
            draft.put(
                    path,
                    "-- Commit %s added this file, and was reverted. It stays, since Flyway has applied it.\n"
                            .formatted(commit.after().shortId()));
        } else {
            conflicts.add(path);
        }
    }

    /** Generated files follow their declarations. Any other conflict that a deploy would meet is refused. */
    void settleConflicts(Generators generators, Project workTree) {
        Set<String> generated = generators.generated(draft.project());
        List<String> open = new ArrayList<>();
        for (String path : conflicts) {
            List<String> later = commit.laterCommitsIn(path);
            String line = "%s has changed since in the same lines%s."
                    .formatted(path, later.isEmpty() ? "" : ", last in " + later.get(0));
            if (!generated.contains(path) && !isMarkedAsReverted(path)) {
                (roles.isDeployed(path) ? open : left).add(line);
            }
        }
        if (!open.isEmpty()) {
            throw RevertRefusal.of(
                    "built-on",
                    "git cannot take this commit's change out of %s.".formatted(Names.count(open.size(), "file")),
                    open,
                    "Revert the later commits first. Or make that edit by hand, and name the file with --keep.");
        }
        Map<String, String> corrections = new TreeMap<>(generators.corrections(draft.project()));
        if (!corrections.isEmpty()) {
            // What was out of date already may hold somebody's edit.
            corrections.keySet().removeAll(generators.corrections(workTree).keySet());
            corrections.forEach(draft::put);
        }
    }

    /** What an earlier revert has appended may be the very lines that are in conflict. */
    private boolean isMarkedAsReverted(String path) {
        String id = commit.after().shortId();
        return roles.isDeployed(path)
                && Pattern.compile("(?m)^(--|#) (firn:expect \\S+ Reverts|Takes back what commit) " + id)
                        .matcher(draft.text(path))
                        .find();
    }

    /** Flyway refuses a file with a placeholder that has no value, also once it has run. */
    void keepPlaceholders(Environment current) {
        Configuration configuration = current.offlineConfiguration();
        Set<String> gone = new TreeSet<>(current.placeholders().keySet());
        gone.removeAll(draft.environment().placeholders().keySet());
        for (String key : gone) {
            String written = configuration.getPlaceholderPrefix() + key + configuration.getPlaceholderSuffix();
            Optional<Migration> user = current.migrations().stream()
                    .filter(migration ->
                            !migration.isRepeatable() && migration.source().contains(written))
                    .findFirst();
            for (String path : user.isEmpty() ? List.<String>of() : draft.changed()) {
                Path file = current.project().root().resolve(path);
                if (roles.environments().stream().anyMatch(each -> each.files().contains(file))
                        && Project.text(file).contains(key)) {
                    draft.take(path, file);
                    left.add("%s sets the placeholder %s, which %s still needs."
                            .formatted(path, key, user.orElseThrow().fileName()));
                }
            }
        }
    }
}
