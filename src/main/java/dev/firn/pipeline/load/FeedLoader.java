package dev.firn.pipeline.load;

import dev.firn.intake.CheckedFile;
import dev.firn.intake.InputFiles;
import dev.firn.intake.Intake;
import dev.firn.intake.Progress;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.Upload;
import dev.firn.pipeline.load.LoadReport.FileReport;
import dev.firn.pipeline.load.LoadReport.Status;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Loads files into a feed's raw table.
 *
 * <p>Every file is checked before any is staged. The rows of all of them, and their entries in the ledger, commit in
 * one transaction, so a load that dies leaves at most some staged files that nothing reads, and can be repeated.
 */
public final class FeedLoader {
    private final Warehouse warehouse;
    private final Progress progress;

    public FeedLoader(Warehouse warehouse, Progress progress) {
        this.warehouse = warehouse;
        this.progress = progress;
    }

    /** Loads the files that have not been loaded yet, deciding their conventions from their content. */
    public LoadReport load(String feed, List<Path> filesAndFolders) {
        return load(feed, filesAndFolders, ReadOptions.DETECT, false);
    }

    /**
     * Loads files, which arrive in the order given.
     *
     * @param force load a file even if the same bytes, read in the same way, were loaded before
     * @throws dev.firn.intake.RefusedFileException if a file is unfit or ambiguous
     * @throws LoadFailedException if PUT or COPY does not take a file whole
     */
    public LoadReport load(String feed, List<Path> filesAndFolders, ReadOptions options, boolean force) {
        InputFiles input = InputFiles.of(filesAndFolders);
        Destination destination = Destination.of(warehouse, feed);
        try (Scratch scratch = new Scratch()) {
            List<CheckedFile> files = new Intake(destination.feed(), options, progress).check(input.files());
            Arrivals arrivals = new Arrivals(destination, files, force, scratch.folder());
            List<FileReport> reports = new ArrayList<>();
            for (CheckedFile file : files) {
                reports.add(arrivals.add(file));
            }
            arrivals.land();
            return new LoadReport(reports, input.notes());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The files of one load that turn out to be new. */
    private final class Arrivals {
        private final Destination destination;
        private final boolean force;
        private final Path scratch;
        private final Ledger ledger;
        private final Map<String, Ledger.Entry> earlierLoads;
        private final StagedNames names;
        private final List<StagedFile> files = new ArrayList<>();
        private final Set<String> columnNotesGiven = new HashSet<>();

        Arrivals(Destination destination, List<CheckedFile> candidates, boolean force, Path scratch) {
            this.destination = destination;
            this.force = force;
            this.scratch = scratch;
            ledger = new Ledger(warehouse, destination);
            earlierLoads = ledger.latestLoads(candidates);
            names = ledger.newNames(candidates.size());
        }

        FileReport add(CheckedFile file) throws IOException {
            Ledger.Entry earlier = earlierLoads.get(file.contentHash());
            if (earlier != null && earlier.fingerprint().equals(file.fingerprint()) && !force) {
                return new FileReport(file.path(), Status.ALREADY_LOADED, earlier.sourceFile(), 0, List.of());
            }
            int index = files.size() + 1;
            Upload upload = file.prepare(scratch.resolve("converted-" + index));
            List<String> notes = new ArrayList<>(file.columnNotes());
            notes.removeIf(note -> !columnNotesGiven.add(note));
            if (upload.rows() == 0) {
                return new FileReport(file.path(), Status.NO_ROWS, "", 0, notes);
            }
            StagedFile staged = new StagedFile(
                    file, upload, names.forCopy(index, file, upload.gzip()), names.forOriginal(index, file));
            String sourceFile = destination.sourceFile(staged.name());
            files.add(staged);
            earlierLoads.put(file.contentHash(), new Ledger.Entry(file.fingerprint(), sourceFile));

            notes.addAll(upload.notes());
            if (upload.converted()) {
                notes.add("kept the original in " + destination.originalsPath());
            }
            if (earlier != null && !earlier.fingerprint().equals(file.fingerprint())) {
                notes.add("these bytes were loaded before, read another way; if that was wrong, run: firn retract "
                        + earlier.sourceFile());
            }
            Status status = upload.converted() ? Status.CONVERTED : Status.LOADED_AS_IT_IS;
            return new FileReport(file.path(), status, sourceFile, upload.rows(), notes);
        }

        void land() throws IOException {
            if (files.isEmpty()) {
                return;
            }
            Stage stage = new Stage(warehouse, destination, scratch);
            try {
                for (StagedFile file : files) {
                    progress.start("Staging " + file.checked().path().getFileName(), 0);
                    stage.put(file);
                }
                progress.start("Copying into " + destination.rawTable().display(), 0);
                warehouse.execute("begin transaction");
                stage.copy(files);
                ledger.record(files);
            } catch (IOException | RuntimeException failure) {
                undo(stage, failure);
                throw failure;
            }
            // A commit whose answer is lost may have happened, so its failure removes nothing.
            warehouse.execute("commit");
        }

        private void undo(Stage stage, Exception cause) {
            try {
                warehouse.execute("rollback");
                stage.removeWhatWasPut();
            } catch (RuntimeException alsoFailed) {
                cause.addSuppressed(alsoFailed);
            }
        }
    }
}
