package dev.firn.review.history;

import dev.firn.project.EarlierMigrations;
import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.review.base.Git;
import dev.firn.schema.SourceFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The texts that the migrations have had, through every move and rename of their files, and who wrote each. */
final class FileHistory {
    private final List<Path> locations;
    private final List<SourceFile> files;
    private final Git git;
    private final Path root;
    private final Path folder;
    private final EarlierMigrations reader;
    private final List<Edit> edits = new ArrayList<>();
    private final List<String> caveats = new ArrayList<>();

    /** Today's file for each path that one has had. A repeatable that is gone stands for itself. */
    private final Map<String, String> successors = new HashMap<>();

    /**
     * What one revision did to one file.
     *
     * @param file today's path of the file, from the top of the repository
     * @param before its text in each parent that has it
     */
    record Edit(FileRevision revision, String file, List<Migration> before, Optional<Migration> after) {}

    private record Touch(FileRevision revision, String file, GitLog.FileChange change) {}

    FileHistory(Environment environment, List<SourceFile> files) {
        this.locations = environment.locations().stream().map(Path::normalize).toList();
        this.files = files;
        this.git = new Git(environment.project().root());
        this.reader = environment.earlierMigrations();
        this.root = environment.project().root();
        this.folder = Path.of(git.folder());
        GitLog log = new GitLog(git);
        log.head().ifPresentOrElse(head -> read(log, head), () -> {
            caveats.add(
                    "Git has no commit of this project, so there are no authors or dates, and a repeatable has only today's text.");
            FileRevision now = new FileRevision(0, "", Optional.empty(), "not in git");
            files.forEach(file -> edits.add(new Edit(now, path(file), List.of(), Optional.of(file.migration()))));
        });
    }

    /** Oldest first. */
    List<Edit> edits() {
        return edits;
    }

    List<String> caveats() {
        return caveats;
    }

    String path(SourceFile file) {
        return folder.resolve(root.relativize(file.migration().path()))
                .normalize()
                .toString()
                .replace('\\', '/');
    }

    /** By way of the project's folder, which may be a link into the repository. */
    private Path onDisk(String path) {
        return root.resolve(folder.relativize(Path.of(path))).normalize();
    }

    private void read(GitLog log, Map<String, String> head) {
        Map<String, String> committed = committedPaths(head);
        committed.forEach((now, then) -> successors.put(then, now));
        List<String> deleted = head.keySet().stream()
                .filter(path -> !successors.containsKey(path) && !Files.exists(onDisk(path)) && isRepeatable(path))
                .toList();
        List<Touch> touches = touches(log.entries(files.stream()
                .map(file -> file.fileName().replaceFirst(".*\\.", "."))
                .collect(Collectors.toCollection(TreeSet::new))));

        Set<String> wanted = new LinkedHashSet<>();
        Stream.concat(committed.values().stream(), deleted.stream())
                .map(head::get)
                .forEach(wanted::add);
        touches.forEach(touch -> {
            wanted.addAll(touch.change().before());
            touch.change().after().ifPresent(wanted::add);
        });
        Map<String, byte[]> blobs = log.blobs(wanted);
        Map<List<String>, Migration> texts = new HashMap<>();
        BiFunction<String, String, Migration> text = (path, blob) -> texts.computeIfAbsent(
                List.of(path, blob), key -> reader.read(onDisk(path), Objects.requireNonNull(blobs.get(blob))));
        for (Touch touch : touches) {
            GitLog.FileChange change = touch.change();
            edits.add(new Edit(
                    touch.revision(),
                    touch.file(),
                    change.before().stream()
                            .map(blob -> text.apply(change.former(), blob))
                            .toList(),
                    change.after().map(blob -> text.apply(change.path(), blob))));
        }

        FileRevision now = new FileRevision(Integer.MAX_VALUE, "", Optional.empty(), "not committed");
        Function<String, Migration> atHead = path -> text.apply(path, Objects.requireNonNull(head.get(path)));
        for (SourceFile file : files) {
            List<Migration> before =
                    Stream.ofNullable(committed.get(path(file))).map(atHead).toList();
            Migration after = file.migration();
            if (before.stream()
                    .noneMatch(old -> old.source().equals(after.source().replace("\r\n", "\n")))) {
                edits.add(new Edit(now, path(file), before, Optional.of(after)));
            }
        }
        deleted.forEach(path -> edits.add(new Edit(now, path, List.of(atHead.apply(path)), Optional.empty())));
    }

    /** Where the last commit has each of today's files. One may have been moved since. */
    private Map<String, String> committedPaths(Map<String, String> head) {
        Map<String, List<String>> byName = head.keySet().stream().collect(Collectors.groupingBy(FileHistory::name));
        Map<String, String> paths = new TreeMap<>();
        for (SourceFile file : files) {
            String now = path(file);
            byName.getOrDefault(file.fileName(), List.of()).stream()
                    .filter(then -> head.containsKey(now) ? then.equals(now) : !Files.exists(onDisk(then)))
                    .findFirst()
                    .ifPresent(then -> paths.put(now, then));
        }
        return paths;
    }

    /** Goes back through the log, learning each file's earlier paths on the way. Returns the oldest first. */
    private List<Touch> touches(List<GitLog.Entry> entries) {
        boolean isShallow = git.isShallow();
        if (isShallow) {
            caveats.add("This clone is shallow, so earlier commits are missing. " + Git.DEEPEN);
        }
        List<Touch> touches = new ArrayList<>();
        int order = entries.size();
        for (GitLog.Entry entry : entries) {
            FileRevision revision = new FileRevision(
                    order--,
                    entry.commit().id(),
                    Optional.of(entry.commit()).filter(known -> !(isShallow && entry.isRoot())),
                    "before this clone's history");
            for (GitLog.FileChange change : withMoves(entry.files())) {
                String file = successors.get(change.path());
                if (file == null && isRepeatable(change.path())) {
                    file = change.path();
                }
                if (file != null) {
                    successors.put(change.former(), file);
                    touches.add(new Touch(revision, file, change));
                }
            }
        }
        Collections.reverse(touches);
        return touches;
    }

    /** Flyway goes by a file's name, so one that keeps its name has moved, however little of its text git recognises. */
    private static List<GitLog.FileChange> withMoves(List<GitLog.FileChange> changes) {
        Map<String, GitLog.FileChange> gone = new HashMap<>();
        changes.stream()
                .filter(change -> change.after().isEmpty())
                .forEach(change -> gone.put(name(change.path()), change));
        Set<GitLog.FileChange> all = new LinkedHashSet<>(changes);
        for (GitLog.FileChange change : changes) {
            GitLog.FileChange old = change.before().isEmpty() ? gone.remove(name(change.path())) : null;
            if (old != null) {
                all.remove(old);
                all.remove(change);
                all.add(new GitLog.FileChange(change.path(), old.path(), old.before(), change.after()));
            }
        }
        return List.copyOf(all);
    }

    /** Whether Flyway would take a file at this path for a repeatable. */
    private boolean isRepeatable(String path) {
        Path file = onDisk(path);
        return locations.stream().anyMatch(file::startsWith) && reader.isRepeatable(file);
    }

    private static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
