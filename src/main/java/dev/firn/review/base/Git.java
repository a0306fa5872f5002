package dev.firn.review.base;

import dev.firn.failure.Failure;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The repository that a project is in. Nothing here writes to it, to its index or to its work tree. */
public final class Git {
    public static final String DEEPEN =
            "Fetch the history with `git fetch --unshallow`; in GitLab CI, set GIT_DEPTH: \"0\".";

    private final Path project;

    public Git(Path project) {
        this.project = project;
    }

    /** The project's place in the repository: empty, or a path that ends in a slash. Empty outside one too. */
    public String folder() {
        try {
            return ask("rev-parse", "--show-prefix").orElse("");
        } catch (Failure noGit) {
            return "";
        }
    }

    /** The commit that a branch, tag or id names. */
    String commit(String ref) {
        if (ask("rev-parse", "--git-dir").isEmpty()) {
            throw Failure.badInput(
                    "no-base",
                    project + " is not in a git repository that git will read, so there is no '" + ref
                            + "' to compare with.",
                    "Commit the project first (`git init`, `git add .`, `git commit`), or run `git status` to see what is wrong.");
        }
        return find(ref)
                .orElseThrow(() -> isShallow()
                        ? Failure.badInput(
                                "no-base", "'%s' is not in this clone, which is shallow.".formatted(ref), DEEPEN)
                        : Failure.badInput(
                                "no-base",
                                "unknown git ref '%s'.".formatted(ref),
                                "Name a branch, tag or commit that this clone has; `git fetch` brings the remote's."));
    }

    /** The branch that merge requests go into: the remote's default, or with no remote, main or master. */
    public String defaultBranch() {
        commit("HEAD");
        List<String> remotes = ask("remote").stream().flatMap(String::lines).toList();
        String remote = remotes.contains("origin") || remotes.isEmpty() ? "origin" : remotes.get(0);
        Stream<String> usual = Stream.of("main", "master").map(name -> remotes.isEmpty() ? name : remote + "/" + name);
        return Stream.concat(
                        ask("symbolic-ref", "--quiet", "--short", "refs/remotes/" + remote + "/HEAD").stream(), usual)
                .filter(ref -> find(ref).isPresent())
                .findFirst()
                .orElseThrow(() -> Failure.badInput(
                        "no-base",
                        "this clone does not say which branch is the default.",
                        "Name it with --base, or run `git remote set-head %s --auto`.".formatted(remote)));
    }

    Optional<String> find(String ref) {
        return ask("rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}");
    }

    /** The names, without their folders, of the project's files in a commit. None if there is no such commit. */
    public Set<String> fileNames(String ref) {
        return ask("ls-tree", "-r", "-z", "--name-only", "--end-of-options", ref).stream()
                .flatMap(paths -> Stream.of(paths.split("\0")))
                .map(path -> path.substring(path.lastIndexOf('/') + 1))
                .collect(Collectors.toSet());
    }

    /** Where the checked-out branch left another, or that one's own commit if they share no history. */
    String forkPoint(String ref, String commit) {
        Optional<String> shared = ask("merge-base", "HEAD", commit);
        if (shared.isEmpty() && isShallow()) {
            throw Failure.badInput(
                    "no-base",
                    "this clone is shallow, and does not reach back to where this branch left '%s'.".formatted(ref),
                    DEEPEN);
        }
        return shared.orElse(commit);
    }

    /** Writes the project as a commit has it into an empty folder. It stays empty if the commit has no such project. */
    Path export(String commit, Throwaway scratch) {
        Path target = scratch.folder("commit");
        Optional<String> tree = ask("rev-parse", "--verify", "--quiet", commit + ":" + folder());
        if (tree.isPresent()) {
            // Through an index of its own. `git archive` would leave out whatever is marked export-ignore.
            Map<String, String> index = Map.of(
                    "GIT_INDEX_FILE", scratch.folder("index").resolve("index").toString());
            Path top = Path.of(ask("rev-parse", "--show-toplevel").orElse(project.toString()));
            if (run(top, index, "-c", "core.splitIndex=false", "read-tree", "--no-sparse-checkout", tree.get())
                            .isEmpty()
                    || run(top, index, "checkout-index", "--all", "--prefix=" + target + "/")
                            .isEmpty()) {
                throw Failure.badInput(
                        "no-base",
                        "git could not read the files of commit %s.".formatted(commit),
                        "Run `git fsck`, or clone again.");
            }
        }
        return target;
    }

    /** What a command that only reads prints, given this input. Empty if git says no. */
    public Optional<byte[]> output(String input, String... arguments) {
        Raw raw = raw(project, Map.of(), input, arguments);
        return raw.status() == 0 ? Optional.of(raw.output()) : Optional.empty();
    }

    public boolean isShallow() {
        return ask("rev-parse", "--is-shallow-repository").equals(Optional.of("true"));
    }

    Optional<String> ask(String... arguments) {
        return run(project, Map.of(), arguments);
    }

    /** Empty if git says no. */
    private static Optional<String> run(Path folder, Map<String, String> variables, String... arguments) {
        Answer answer = answer(folder, variables, arguments);
        return answer.status() == 0 ? Optional.of(answer.output().strip()) : Optional.empty();
    }

    record Answer(int status, String output) {}

    static Answer answer(Path folder, Map<String, String> variables, String... arguments) {
        Raw raw = raw(folder, variables, "", arguments);
        return new Answer(raw.status(), new String(raw.output(), StandardCharsets.UTF_8));
    }

    @SuppressWarnings("ArrayRecordComponent") // It is only unpacked, and never compared.
    private record Raw(int status, byte[] output) {}

    private static Raw raw(Path folder, Map<String, String> variables, String input, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(variables);
        try {
            Process git = builder.start();
            // From another thread, since git answers while it is still being asked.
            new Thread(() -> {
                        try (PrintStream in = new PrintStream(git.getOutputStream(), false, StandardCharsets.UTF_8)) {
                            in.print(input);
                        }
                    })
                    .start();
            byte[] output = git.getInputStream().readAllBytes();
            return new Raw(git.waitFor(), output);
        } catch (IOException e) {
            throw Failure.badInput(
                            "no-base", "cannot run git: " + e.getMessage(), "Install git and put it on the PATH.")
                    .causedBy(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.unfinished("interrupted", "interrupted while waiting for git.", "Run the command again.")
                    .causedBy(e);
        }
    }
}
