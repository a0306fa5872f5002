package dev.firn.review.base;

import dev.firn.failure.Failure;
import dev.firn.project.Project;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A commit in the history of the checked-out branch, and what it changed. A merge is compared with its first parent.
 * Paths are relative to the project.
 */
public final class PastCommit {
    private final Project workTree;
    private final Git git;
    private final Revision before;
    private final Revision after;

    public PastCommit(Project workTree, String ref, Throwaway scratch) {
        this.workTree = workTree;
        git = new Git(workTree.root());
        after = Revision.of(workTree, ref, scratch);
        if (git.ask("merge-base", "--is-ancestor", after.commit(), "HEAD").isEmpty()) {
            throw Failure.badInput(
                    "no-base",
                    "%s is not in the history of this branch.".formatted(after.label()),
                    "Check out the branch that has it. If it was squashed or rebased, name the commit that it became.");
        }
        String parent = git.find(after.commit() + "^")
                .orElseThrow(() -> Failure.badInput(
                        "no-base",
                        "this clone has no commit before %s.".formatted(after.label()),
                        git.isShallow() ? Git.DEEPEN : "Name a later commit."));
        before = Revision.of(workTree, parent, scratch);
    }

    public Revision before() {
        return before;
    }

    public Revision after() {
        return after;
    }

    public String subject() {
        return git.ask("log", "-1", "--no-show-signature", "--format=%s", after.commit())
                .orElse("");
    }

    /** The files that it added, changed or removed. */
    public List<String> paths() {
        return fields("diff-tree", "-r", "-z", "--name-only", "--relative", before.commit(), after.commit());
    }

    /** Those outside the project, by their paths in the repository. */
    public List<String> pathsOutside() {
        String folder = git.folder();
        return folder.isEmpty()
                ? List.of()
                : fields("diff-tree", "-r", "-z", "--name-only", before.commit(), after.commit(), "--", ":/").stream()
                        .filter(path -> !path.startsWith(folder))
                        .toList();
    }

    /** The names, without their folders, of the files that the project had before it. */
    public Set<String> earlierFileNames() {
        return git.fileNames(before.commit());
    }

    /** Where later commits have moved its files. */
    public Map<String, String> laterMoves() {
        List<String> fields = fields(
                "diff-tree",
                "-r",
                "-z",
                "-M",
                "--diff-filter=R",
                "--name-status",
                "--relative",
                after.commit(),
                "HEAD");
        Map<String, String> moves = new HashMap<>();
        for (int index = 0; index < fields.size(); index += 3) {
            moves.put(fields.get(index + 1), fields.get(index + 2));
        }
        return moves;
    }

    /** The later commits that changed a file, newest first, each as its id and subject. */
    public List<String> laterCommitsIn(String path) {
        return fields(
                "log",
                "-z",
                "--first-parent",
                "--no-show-signature",
                "--format=%h %s",
                after.commit() + "..HEAD",
                "--",
                ":(literal)" + path);
    }

    /** The work tree's files, apart from those that git ignores. */
    public List<String> workTreeFiles() {
        return fields("ls-files", "-z", "--cached", "--others", "--exclude-standard");
    }

    /** Those of them that are new, changed or gone since the last commit. */
    public List<String> uncommitted() {
        int start = "XY ".length() + git.folder().length();
        List<String> paths = new ArrayList<>();
        fields("--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", ".")
                .forEach(entry -> paths.add(entry.substring(start)));
        return paths;
    }

    private List<String> fields(String... arguments) {
        Git.Answer answer = Git.answer(workTree.root(), Map.of(), arguments);
        if (answer.status() != 0) {
            throw Failure.badInput(
                    "no-base",
                    "`git %s` failed.".formatted(String.join(" ", arguments)),
                    "Run it in the project's folder to see why.");
        }
        return Stream.of(answer.output().split("\0"))
                .filter(field -> !field.isEmpty())
                .toList();
    }
}
