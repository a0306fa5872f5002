package dev.firn.cli.schema;

import dev.firn.feed.FileEdits;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.review.schemafolder.SchemaFolder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Writes {@code schema/}. */
public final class FolderUpdate {
    private FolderUpdate() {}

    /** For a command that has written migrations. Returns a line if it did anything. A person's edits stay as they are. */
    public static List<String> after(Environment environment) {
        if (!SchemaFolder.isKept(environment)) {
            return List.of();
        }
        SchemaFolder folder = new SchemaFolder(environment);
        List<String> paths = new ArrayList<>(folder.outOfDate());
        paths.removeAll(folder.edits().keySet());
        return write(environment.project(), folder, paths).isEmpty()
                ? List.of()
                : List.of("updated  " + SchemaFolder.NAME + "/");
    }

    /** Brings these files up to date, and returns a line about each. */
    public static List<String> write(Project project, SchemaFolder folder, Collection<String> paths) {
        FileEdits edits = new FileEdits(project);
        for (String path : paths) {
            String text = folder.wanted().get(path);
            if (text == null) {
                edits.remove(project.root().resolve(path));
            } else {
                edits.put(project.root().resolve(path), text);
            }
        }
        return edits.write();
    }
}
