package dev.firn.pipeline.load;

import dev.firn.intake.ReadOptions;
import dev.firn.intake.Text;
import dev.firn.intake.profile.Profile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a load did, file by file in the order of their arrival.
 *
 * @param notes what concerns no one file
 * @param advice what the load suggests for the feed
 */
public record LoadReport(List<FileReport> files, List<String> notes, List<String> advice) {
    /** What became of a file. */
    public enum FileOutcome {
        LOADED_AS_IT_IS,
        CONVERTED,
        ALREADY_LOADED,
        NO_ROWS
    }

    /**
     * One file's outcome.
     *
     * @param sourceFile what its rows have, or already had, in the raw table's source_file; empty if it has no rows
     * @param rows the rows that this load added, those to be rejected included
     * @param profile the one that it was read with
     * @param conventions those that it was read with, given or not
     */
    public record FileReport(
            Path file,
            FileOutcome status,
            String sourceFile,
            long rows,
            List<String> notes,
            Optional<Profile> profile,
            ReadOptions conventions) {
        String headline() {
            String outcome = switch (status) {
                case LOADED_AS_IT_IS -> Text.count(rows, "row") + " loaded as " + sourceFile;
                case CONVERTED -> Text.count(rows, "row") + " converted and loaded as " + sourceFile;
                case ALREADY_LOADED -> "skipped, already loaded as " + sourceFile + " (--force loads it again)";
                case NO_ROWS -> "a header and no rows, so nothing to load";
            };
            return Text.printable(file.toString()) + ": " + outcome;
        }
    }

    public long rows() {
        return files.stream().mapToLong(FileReport::rows).sum();
    }

    /** The summary of a load into a warehouse that is thrown away. */
    public List<String> trialLines() {
        List<String> lines = new ArrayList<>(notes);
        for (FileReport file : files) {
            lines.add(Text.printable(file.file.toString()) + ": " + Text.count(file.rows, "row") + " would be loaded");
            file.notes.stream().filter(note -> !note.startsWith(Arrivals.KEPT)).forEach(note -> lines.add("  " + note));
        }
        return lines;
    }

    /** The summary, as {@code firn load} prints it. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>(notes);
        for (FileReport file : files) {
            lines.add(file.headline());
            file.notes().forEach(note -> lines.add("  " + note));
        }
        lines.addAll(advice);
        return lines;
    }
}
