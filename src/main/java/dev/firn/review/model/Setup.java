package dev.firn.review.model;

import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.project.ProjectException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What review needs to know of a project besides its migrations.
 *
 * @param usesCallback whether its deploys pause and restore tasks, so that its migrations need not
 * @param followsLayout whether it was written by {@code firn init}, and keeps only bookkeeping beside Flyway's history
 * @param outOfOrder whether Flyway applies a version below the newest that it has applied
 * @param misnamed the files that Flyway passes over
 * @param recorded the fingerprints of the findings in its baseline
 */
public record Setup(
        boolean usesCallback, boolean followsLayout, boolean outOfOrder, List<String> misnamed, Set<String> recorded) {
    public static final String BASELINE = "firn-baseline.txt";
    public static final Setup OURS = new Setup(true, true, false, List.of(), Set.of());

    static Setup of(Environment environment) {
        Project project = environment.project();
        return new Setup(
                environment.usesCallback(),
                project.hasEnvFolder(),
                environment.offlineConfiguration().isOutOfOrder(),
                project.hasEnvFolder()
                        ? List.of()
                        : environment.misnamedFiles().stream()
                                .map(project::display)
                                .toList(),
                recorded(project.root().resolve(BASELINE)));
    }

    /** For another state of the project, which need not have the same misnamed files. */
    Setup in(Project other) {
        return new Setup(
                usesCallback,
                followsLayout,
                outOfOrder,
                misnamed.stream()
                        .filter(path -> Files.exists(other.root().resolve(path)))
                        .toList(),
                recorded);
    }

    private static Set<String> recorded(Path file) {
        try {
            return Files.exists(file)
                    ? Pattern.compile("(?m)^([0-9a-f]{32})\\b")
                            .matcher(Files.readString(file))
                            .results()
                            .map(line -> line.group(1))
                            .collect(Collectors.toSet())
                    : Set.of();
        } catch (IOException e) {
            throw new ProjectException(
                            "invalid-baseline",
                            BASELINE,
                            "It cannot be read: " + e,
                            "Write it again with `firn lint --write-baseline`.")
                    .causedBy(e);
        }
    }
}
