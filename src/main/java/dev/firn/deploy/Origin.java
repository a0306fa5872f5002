package dev.firn.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Who runs a command, where, and from which commit.
 *
 * @param commit ends in {@code -dirty} if the work tree differs from it; empty outside git
 */
record Origin(String person, String place, Optional<String> commit, Path folder) {
    static final String DIRTY = "-dirty";
    private static final String HEAD = "# branch.oid ";

    /** Asks git in {@code folder}, and GitLab's variables where they are set. */
    static Origin of(Path folder, Map<String, String> variables) {
        String process = "process " + ProcessHandle.current().pid() + " on " + host(variables);
        return new Origin(
                variables.getOrDefault("GITLAB_USER_LOGIN", System.getProperty("user.name")),
                variables.getOrDefault("CI_JOB_URL", process),
                commit(folder).or(() -> Optional.ofNullable(variables.get("CI_COMMIT_SHA"))),
                folder);
    }

    String describe(String activity) {
        return "%s by %s (%s%s)"
                .formatted(
                        activity,
                        person,
                        place,
                        commit.map(id -> ", commit " + id).orElse(""));
    }

    // Not InetAddress, which would ask a name server.
    private static String host(Map<String, String> variables) {
        try {
            return Files.readString(Path.of("/etc/hostname")).strip();
        } catch (IOException notLinux) {
            return variables.getOrDefault("COMPUTERNAME", variables.getOrDefault("HOSTNAME", "an unnamed host"));
        }
    }

    /** When the commit was made, in seconds since 1970. */
    Optional<Long> committedAt() {
        return git(folder, "log", "-1", "--no-show-signature", "--format=%ct")
                .flatMap(lines -> lines.stream().findFirst())
                .map(Long::valueOf);
    }

    /** False also if this checkout's history does not reach that far. */
    boolean isAncestor(String ancestor, String descendant) {
        return git(folder, "merge-base", "--is-ancestor", "--end-of-options", ancestor, descendant)
                .isPresent();
    }

    private static Optional<String> commit(Path folder) {
        List<String> lines = git(folder, "status", "--porcelain=v2", "--branch").orElse(List.of());
        boolean dirty = lines.stream().anyMatch(line -> !line.startsWith("#"));
        return lines.stream()
                .filter(line -> line.startsWith(HEAD) && !line.endsWith("(initial)"))
                .map(line -> line.substring(HEAD.length()) + (dirty ? DIRTY : ""))
                .findFirst();
    }

    /** Empty if git says no, or is not there. */
    private static Optional<List<String>> git(Path folder, String... arguments) {
        try {
            Process git = new ProcessBuilder(
                            Stream.concat(Stream.of("git", "--no-optional-locks"), Stream.of(arguments))
                                    .toList())
                    .directory(folder.toFile())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            List<String> lines = new String(git.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .toList();
            return Optional.of(lines).filter(said -> git.onExit().join().exitValue() == 0);
        } catch (IOException noGit) {
            return Optional.empty();
        }
    }
}
