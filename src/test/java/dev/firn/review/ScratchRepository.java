package dev.firn.review;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.deploy.Deployed;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A project in a git repository of its own, with one commit on {@code main} that has the same id in every run. */
public record ScratchRepository(Path root) {
    private static final String DATE = "2026-01-01T00:00:00Z";

    /** The real pipeline. */
    public static ScratchRepository ofShipped(Path folder) {
        Deployed.projectInto(folder);
        return new ScratchRepository(folder).start();
    }

    /** A small project that later changes to the real one leave alone. */
    public static ScratchRepository ofShop(Path folder) {
        Deployed.copy(Path.of("src/test/resources/review/shop"), folder);
        return new ScratchRepository(folder).start();
    }

    /** A plain Flyway project, with a flyway.conf and this as its first migration. */
    public static ScratchRepository ofFlyway(Path folder, String sql) {
        return new ScratchRepository(folder)
                .write("flyway.conf", "flyway.locations=filesystem:sql\n")
                .write("sql/V1__base.sql", sql)
                .start();
    }

    /** What {@code firn init --empty} writes. */
    public static ScratchRepository ofEmpty(Path folder) {
        assertThat(Outcome.firn("init", "--empty", folder.toString()).exit()).isZero();
        return new ScratchRepository(folder).start();
    }

    private ScratchRepository start() {
        git("init", "--initial-branch=main");
        return commit();
    }

    public ScratchRepository commit() {
        git("add", "--all");
        git("commit", "--message=Change");
        return this;
    }

    public ScratchRepository write(String path, String text) {
        try {
            Files.createDirectories(root.resolve(path).getParent());
            Files.writeString(root.resolve(path), text);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Replaces the first occurrence of a text, which must be there. A file that does not exist is empty. */
    public ScratchRepository edit(String path, String from, String to) {
        String text = Files.exists(root.resolve(path)) ? read(path) : "";
        assertThat(text).as(path).contains(from);
        return write(path, text.replaceFirst(Pattern.quote(from), Matcher.quoteReplacement(to)));
    }

    public String read(String path) {
        try {
            return Files.readString(root.resolve(path));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Environment environment() {
        return Project.at(root).withVariables(Map.of()).environment("local");
    }

    public Outcome firn(String... arguments) {
        return Outcome.firn(root, arguments);
    }

    /** Runs a command that must succeed, and returns what it printed. */
    public String ok(String... arguments) {
        Outcome outcome = firn(arguments);
        assertThat(outcome.exit()).as(outcome.out() + outcome.err()).isZero();
        return outcome.out();
    }

    public String git(String... arguments) {
        List<String> command =
                new ArrayList<>(List.of("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(root.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        builder.environment()
                .putAll(Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_AUTHOR_DATE", DATE, "GIT_COMMITTER_DATE", DATE));
        try {
            Process git = builder.start();
            String output = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(git.onExit().join().exitValue()).as(output).isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
