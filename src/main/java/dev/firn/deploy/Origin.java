package dev.firn.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Who runs a command, where, and from which commit.
 *
 * @param commit ends in {@code -dirty} if the work tree differs from it; empty outside git
 */
record Origin(String person, String place, Optional<String> commit) {
    private static final String HEAD = "# branch.oid ";

    /** Asks git in {@code folder}, and GitLab's variables where they are set. */
    static Origin of(Path folder, Map<String, String> variables) {
        String process = "process " + ProcessHandle.current().pid() + " on " + host(variables);
        return new Origin(
                variables.getOrDefault("GITLAB_USER_LOGIN", System.getProperty("user.name")),
                variables.getOrDefault("CI_JOB_URL", process),
                commit(folder).or(() -> Optional.ofNullable(variables.get("CI_COMMIT_SHA"))));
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

    private static Optional<String> commit(Path folder) {
        try {
            Process git = new ProcessBuilder("git", "--no-optional-locks", "status", "--porcelain=v2", "--branch")
                    .directory(folder.toFile())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            List<String> lines = new String(git.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .toList();
            boolean dirty = lines.stream().anyMatch(line -> !line.startsWith("#"));
            return lines.stream()
                    .filter(line -> line.startsWith(HEAD) && !line.endsWith("(initial)"))
                    .map(line -> line.substring(HEAD.length()) + (dirty ? "-dirty" : ""))
                    .findFirst();
        } catch (IOException noGit) {
            return Optional.empty();
        }
    }
}
