package dev.firn.review.base;

import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.project.Project;
import java.util.List;

/**
 * The project as one commit has it, in a temporary folder.
 *
 * @param ref as the user named it
 */
public record Revision(String ref, String commit, Project project) {

    public static Revision of(Project workTree, String ref, Throwaway scratch) {
        Git git = new Git(workTree.root());
        String commit = git.commit(ref);
        return new Revision(ref, commit, Project.at(git.export(commit, scratch)).withVariables(workTree.variables()));
    }

    public String shortId() {
        return commit.substring(0, Base.SHORT_ID);
    }

    /** Such as "main at 1a2b3c4". */
    public String label() {
        return commit.startsWith(ref) ? shortId() : ref + " at " + shortId();
    }

    /** Those of the environment of that name; none if the commit lacks it. */
    public List<Migration> migrations(Environment environment) {
        return Base.migrations(project, environment, ref);
    }
}
