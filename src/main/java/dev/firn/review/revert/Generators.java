package dev.firn.review.revert;

import dev.firn.project.Environment;
import dev.firn.project.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the commands that write a project's files know. Paths given as text are relative to the project. */
public interface Generators {

    /** Where the next versioned migration goes. */
    Path nextMigration(Environment environment, String name);

    /** The files that follow from declarations. */
    Set<String> generated(Project project);

    /** For each of those that is out of date, its right text. */
    Map<String, String> corrections(Project project);

    /** What a change of the declarations asks for, beyond the schema. */
    Upkeep upkeep(Project before, Project after);

    /**
     * Bookkeeping.
     *
     * @param sql statements for the versioned file, or nothing
     * @param remains a sentence about each thing that stays behind
     */
    record Upkeep(String sql, List<String> remains) {}
}
