package dev.firn.cli.project;

import dev.firn.cli.common.Subcommand;
import dev.firn.cli.schema.FolderUpdate;
import dev.firn.feed.FeedChange;
import dev.firn.feed.FileEdits;
import dev.firn.gate.FeedChangeDraft;
import dev.firn.project.Project;
import dev.firn.review.base.Throwaway;
import java.io.IOException;
import java.util.List;

/** A command that makes the migrations and the generated SQL follow the feeds' declarations. */
abstract class FeedChangeCommand extends Subcommand {

    /** Returns whether there was anything to write, the given edits included. */
    protected final boolean follow(FileEdits first, boolean rehearses, boolean isDryRun) throws IOException {
        try (Throwaway scratch = new Throwaway()) {
            FeedChangeDraft draft = new FeedChangeDraft(Project.at(projectFolder()), environmentName(), first, scratch);
            for (FeedChange change : draft.changes()) {
                List<String> counts = change.countStoredRows(this::environment, err()::println);
                out().println(change.description());
                counts.forEach(sentence -> out().println("  " + sentence));
                change.notes().forEach(sentence -> out().println("  " + sentence));
                out().flush();
            }
            if (rehearses && !isDryRun) {
                draft.rehearse(err()::println);
            }
            FileEdits edits = draft.edits();
            if (isDryRun) {
                edits.texts().keySet().forEach(path -> out().println("would write  " + path));
            } else {
                edits.write().forEach(out()::println);
                FolderUpdate.after(ownEnvironment()).forEach(out()::println);
            }
            draft.warnings().forEach(this::warn);
            if (!isDryRun && !draft.changes().isEmpty()) {
                out().println("Next: `firn check` and `firn migrate`"
                        + (draft.changes().stream().anyMatch(FeedChange::needsReprocess)
                                ? ", then `firn reprocess` to bring in line the rows that were loaded."
                                : "."));
            }
            return !edits.texts().isEmpty();
        }
    }
}
