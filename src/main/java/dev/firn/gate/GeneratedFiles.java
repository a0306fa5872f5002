package dev.firn.gate;

import dev.firn.feed.DeclaredFeeds;
import dev.firn.project.Project;
import dev.firn.review.lint.Finding;
import java.util.List;
import java.util.Optional;

/** Lint's word on the files that are generated from feeds' declarations, of which lint itself knows nothing. */
public final class GeneratedFiles {
    private static final String RULE = "written-file-differs";

    private GeneratedFiles() {}

    public static List<Finding> findings(Project project) {
        return DeclaredFeeds.find(project).stream()
                .flatMap(feeds -> feeds.generated().mismatches().stream())
                .map(mismatch -> new Finding(
                        RULE,
                        mismatch.path(),
                        Math.max(1, mismatch.line()),
                        1,
                        mismatch.line() == 0
                                ? "The feeds' declarations call for this file, and it is missing."
                                : "From this line on, the file is not what the feeds' declarations give.",
                        Optional.empty(),
                        "The deploy would run SQL that the declarations do not describe.",
                        "run `firn new sql` to write it again. To keep it by hand, remove its first line.",
                        RULE + ":" + mismatch.path(),
                        Optional.empty()))
                .toList();
    }
}
