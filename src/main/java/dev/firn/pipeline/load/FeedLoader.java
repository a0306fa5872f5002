package dev.firn.pipeline.load;

import dev.firn.intake.InputFiles;
import dev.firn.intake.Progress;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.Text;
import dev.firn.intake.check.CheckedFile;
import dev.firn.intake.check.Intake;
import dev.firn.intake.check.LoadRequest;
import dev.firn.intake.check.PreparedCsv;
import dev.firn.pipeline.StagedFiles;
import dev.firn.pipeline.UnreadColumns;
import dev.firn.pipeline.load.LoadReport.FileOutcome;
import dev.firn.pipeline.load.LoadReport.FileReport;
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
    private static final String KEPT = "kept the original in ";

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

    /** Loads files with these options and no profile. */
    public LoadReport load(String feed, List<Path> filesAndFolders, ReadOptions options, boolean force) {
        return load(feed, filesAndFolders, LoadRequest.of(options), force);
    }

    /**
     * Loads files, which arrive in the order given.
     *
     * @param force load a file even if the same bytes, read in the same way, were loaded before, or if all its rows
     *     would be rejected
     * @throws dev.firn.intake.RefusedFileException if a file is unfit or ambiguous
     * @throws Failure if PUT or COPY does not take a file whole
     */
    public LoadReport load(String feed, List<Path> filesAndFolders, LoadRequest request, boolean force) {
        InputFiles input = InputFiles.of(filesAndFolders);
        Destination destination = Destination.of(warehouse, feed);
        try (LoadFolder scratch = new LoadFolder()) {
            List<CheckedFile> files = new Intake(
                            destination.feed(), request, () -> destination.currencies(warehouse), progress)
                    .check(input.files());
            Arrivals arrivals = new Arrivals(destination, files, force, scratch.folder());
            List<FileReport> reports = new ArrayList<>();
            for (CheckedFile file : files) {
                reports.add(arrivals.add(file));
            }
            Map<OutgoingFile, String> unread = arrivals.ledger.unreadColumns(arrivals.files);
            arrivals.land(unread);
            List<String> emptied = arrivals.unstageErased();
            reports.replaceAll(report ->
                    report.rows() > 0 && emptied.contains(report.sourceFile()) ? withErasure(report) : report);
            List<UnreadColumns.Unread> lasting = unread.isEmpty()
                    ? List.of()
                    : UnreadColumns.of(warehouse, destination.feed().name());
            return new LoadReport(reports, input.notes(), UnreadColumns.sentences(lasting));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static FileReport withErasure(FileReport report) {
        List<String> notes = new ArrayList<>(report.notes());
        notes.removeIf(note -> note.startsWith(KEPT));
        notes.add("it names an erased person: their cells were emptied, and no copy of it stays in the stage");
        return new FileReport(
                report.file(), report.status(), report.sourceFile(), report.rows(), notes, report.profile());
    }

    /** The files of one load that turn out to be new. */
    private final class Arrivals {
        private final Destination destination;
        private final boolean force;
        private final Path scratch;
        private final Ledger ledger;
        private final Map<String, Ledger.StandingLoad> earlierLoads;
        private final StagedNames names;
        private final List<OutgoingFile> files = new ArrayList<>();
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
            Ledger.StandingLoad earlier = earlierLoads.get(file.fingerprint().contentHash());
            if (earlier != null && file.fingerprint().matches(earlier.fingerprint()) && !force) {
                return new FileReport(
                        file.path(), FileOutcome.ALREADY_LOADED, earlier.sourceFile(), 0, List.of(), file.profile());
            }
            int index = files.size() + 1;
            PreparedCsv csv = file.prepare(scratch.resolve("converted-" + index), force, progress);
            List<String> notes = new ArrayList<>(file.columnNotes());
            notes.removeIf(note -> !columnNotesGiven.add(note));
            if (csv.rows() == 0) {
                return new FileReport(file.path(), FileOutcome.NO_ROWS, "", 0, notes, file.profile());
            }
            OutgoingFile staged = new OutgoingFile(
                    file, csv, names.forCopy(index, file, StagePuts.goesAsGzip(csv)), names.forOriginal(index, file));
            String sourceFile = destination.sourceFile(staged.name());
            files.add(staged);
            earlierLoads.put(
                    file.fingerprint().contentHash(),
                    new Ledger.StandingLoad(file.fingerprint().text(), sourceFile));

            notes.addAll(csv.notes());
            if (csv.converted()) {
                notes.add(KEPT + destination.originalsPath());
            }
            if (earlier != null && !file.fingerprint().matches(earlier.fingerprint())) {
                notes.add("these bytes were loaded before, read another way; if that was wrong, run: firn retract "
                        + earlier.sourceFile());
            }
            FileOutcome status = csv.converted() ? FileOutcome.CONVERTED : FileOutcome.LOADED_AS_IT_IS;
            return new FileReport(file.path(), status, sourceFile, csv.rows(), notes, file.profile());
        }

        void land(Map<OutgoingFile, String> unread) throws IOException {
            if (files.isEmpty()) {
                return;
            }
            StagePuts stage = new StagePuts(warehouse, destination, scratch);
            try {
                progress.start("Staging " + Text.count(files.size(), "file"), 0);
                stage.put(files);
                progress.start("Copying into " + destination.rawTable().display(), 0);
                BronzeCopy copy = new BronzeCopy(warehouse, destination, warehouse.now());
                warehouse.execute("begin transaction");
                copy.copy(files);
                ledger.record(files, unread);
                if (destination.hasErasures()) {
                    warehouse.execute("call ops.keep_out_erased(" + copy.arrival() + ")");
                }
            } catch (IOException | RuntimeException failure) {
                undo(stage, failure);
                throw failure;
            }
            // A commit whose answer is lost may have happened, so its failure removes nothing.
            warehouse.execute("commit");
        }

        /** Removes the staged copies of the files that named an erased person, and returns those files. */
        List<String> unstageErased() {
            if (files.isEmpty() || !destination.hasErasures()) {
                return List.of();
            }
            List<String> naming = warehouse.query("select distinct source_file from ops.erased_files").stream()
                    .map(row -> row.text("source_file"))
                    .toList();
            if (files.stream().anyMatch(file -> naming.contains(destination.sourceFile(file.name())))) {
                StagedFiles stage =
                        new StagedFiles(warehouse, List.of(destination.stagePath(), destination.originalsPath()));
                stage.of(naming).forEach(stage::remove);
            }
            return naming;
        }

        private void undo(StagePuts stage, Exception cause) {
            try {
                warehouse.execute("rollback");
                stage.removeWhatWasPut();
            } catch (RuntimeException alsoFailed) {
                cause.addSuppressed(alsoFailed);
            }
        }
    }
}
