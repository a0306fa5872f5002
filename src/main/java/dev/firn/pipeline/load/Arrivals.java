package dev.firn.pipeline.load;

import dev.firn.intake.InputFiles;
import dev.firn.intake.Progress;
import dev.firn.intake.Text;
import dev.firn.intake.check.CheckedFile;
import dev.firn.intake.check.PreparedCsv;
import dev.firn.pipeline.LoadTurn;
import dev.firn.pipeline.StagedFiles;
import dev.firn.pipeline.UnreadColumns;
import dev.firn.pipeline.load.LoadReport.FileOutcome;
import dev.firn.pipeline.load.LoadReport.FileReport;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** One attempt to land those of a load's files that the ledger does not have. */
final class Arrivals {
    static final String KEPT = "kept the original in ";

    private final Warehouse warehouse;
    private final Destination destination;
    private final Progress progress;
    private final boolean force;
    private final LoadFolder folder;
    private final StagePuts stage;
    private final Path scratch;
    private final Ledger ledger;
    private final Map<String, Ledger.StandingLoad> earlierLoads = new HashMap<>();
    private final Map<CheckedFile, PreparedCsv> prepared = new HashMap<>();
    private final List<OutgoingFile> files = new ArrayList<>();
    private final Set<String> columnNotesGiven = new HashSet<>();
    private final List<String> remarks = new ArrayList<>();
    private boolean hasErasures;

    Arrivals(
            Warehouse warehouse,
            Destination destination,
            Progress progress,
            boolean force,
            boolean compresses,
            LoadFolder folder)
            throws IOException {
        this.warehouse = warehouse;
        this.destination = destination;
        this.progress = progress;
        this.force = force;
        this.folder = folder;
        this.scratch = folder.emptied("outgoing");
        this.stage = new StagePuts(warehouse, destination, scratch, compresses);
        this.ledger = new Ledger(warehouse, destination);
    }

    /** Throws {@link Overtaken} if it must be tried again. */
    LoadReport load(List<CheckedFile> candidates, InputFiles input) throws IOException {
        remarks.addAll(input.notes());
        List<DeadLoad> dead = folder.deadLoads();
        Map<String, Ledger.StandingLoad> standing = ledger.latestLoads(candidates);
        earlierLoads.putAll(standing);
        if (destination.isSnapshot()) {
            candidates.stream()
                    .filter(this::isLoaded)
                    .findFirst()
                    .ifPresent(file -> new Snapshots(warehouse, destination).refuseEarlier(file, candidates));
        }
        StagedNames names = ledger.newNames(candidates.size());
        ExportOrder order = new ExportOrder(input);
        List<FileReport> reports = new ArrayList<>();
        for (CheckedFile file : inOrder(candidates, order)) {
            reports.add(add(file, names));
        }
        Map<OutgoingFile, String> unread = ledger.unreadColumns(files);
        if (!files.isEmpty()) {
            land(standing, unread, order);
        }
        List<String> emptied = unstageErased();
        reports.replaceAll(
                report -> report.rows() > 0 && emptied.contains(report.sourceFile()) ? withErasure(report) : report);
        new Leftovers(warehouse, destination).clear(dead, names).ifPresent(remarks::add);
        List<UnreadColumns.Unread> lasting = unread.isEmpty()
                ? List.of()
                : UnreadColumns.of(warehouse, destination.feed().name());
        return new LoadReport(reports, List.copyOf(remarks), UnreadColumns.sentences(lasting));
    }

    /** The new files that have no version change places among themselves, so that the later export arrives later. */
    private List<CheckedFile> inOrder(List<CheckedFile> candidates, ExportOrder order) throws IOException {
        Map<ExportOrder.Export, CheckedFile> exports = new LinkedHashMap<>();
        for (CheckedFile file : candidates) {
            if (!isLoaded(file)
                    && !prepare(file).positions().containsKey(destination.feed().version())) {
                exports.putIfAbsent(
                        new ExportOrder.Export(
                                file.path(), prepare(file).times().latest()),
                        file);
            }
        }
        Set<CheckedFile> movable = Set.copyOf(exports.values());
        Iterator<ExportOrder.Export> sorted =
                order.sorted(List.copyOf(exports.keySet())).iterator();
        return candidates.stream()
                .map(file -> movable.contains(file) ? Objects.requireNonNull(exports.get(sorted.next())) : file)
                .toList();
    }

    private PreparedCsv prepare(CheckedFile file) throws IOException {
        PreparedCsv csv = prepared.get(file);
        if (csv == null) {
            csv = file.prepare(scratch.resolve("converted-" + prepared.size()), force, progress);
            prepared.put(file, csv);
        }
        return csv;
    }

    private boolean isLoaded(CheckedFile file) {
        Ledger.StandingLoad earlier = earlierLoads.get(ledger.identity(file));
        return earlier != null && file.fingerprint().matches(earlier.fingerprint()) && !force;
    }

    private FileReport add(CheckedFile file, StagedNames names) throws IOException {
        Ledger.StandingLoad earlier = earlierLoads.get(ledger.identity(file));
        if (earlier != null && isLoaded(file)) {
            return new FileReport(
                    file.path(),
                    FileOutcome.ALREADY_LOADED,
                    earlier.sourceFile(),
                    0,
                    List.of(),
                    file.profile(),
                    file.conventions());
        }
        int index = files.size() + 1;
        PreparedCsv csv = prepare(file);
        List<String> notes = new ArrayList<>(file.columnNotes());
        notes.removeIf(note -> !columnNotesGiven.add(note));
        notes.addAll(csv.notes());
        if (csv.rows() == 0) {
            return new FileReport(file.path(), FileOutcome.NO_ROWS, "", 0, notes, file.profile(), file.conventions());
        }
        OutgoingFile staged = new OutgoingFile(
                file,
                csv,
                names.forCopy(index, file, force && destination.isSnapshot(), stage.goesAsGzip(csv)),
                names.forOriginal(index, file));
        String sourceFile = destination.sourceFile(staged.name());
        files.add(staged);
        earlierLoads.put(
                ledger.identity(file),
                new Ledger.StandingLoad(file.fingerprint().text(), sourceFile));
        if (staged.keepsOriginal()) {
            notes.add(KEPT + destination.originalsPath());
        }
        if (earlier != null && !file.fingerprint().matches(earlier.fingerprint())) {
            notes.add("these bytes were loaded before, read another way; if that was wrong, run: firn retract "
                    + earlier.sourceFile());
        }
        FileOutcome status = csv.converted() ? FileOutcome.CONVERTED : FileOutcome.LOADED_AS_IT_IS;
        return new FileReport(file.path(), status, sourceFile, csv.rows(), notes, file.profile(), file.conventions());
    }

    private void land(Map<String, Ledger.StandingLoad> standing, Map<OutgoingFile, String> unread, ExportOrder order)
            throws IOException {
        try {
            progress.start("Staging " + Text.count(files.size(), "file"), 0);
            folder.staging(files.stream().map(OutgoingFile::name).toList());
            stage.put(files);
            progress.start("Copying into " + destination.rawTable().display(), 0);
            BronzeCopy copy = new BronzeCopy(warehouse, destination, warehouse.now());
            warehouse.execute("begin transaction");
            copy.copy(files);
            takeTurn(standing);
            if (destination.isSnapshot() && !force) {
                new Snapshots(warehouse, destination).refuseDoubtful(files, copy.arrival(), order);
            }
            if (!destination.feed().keys().isEmpty()) {
                new Conflicts(warehouse, destination, copy.arrival(), files, force).refuse(order);
            }
            ledger.record(files, unread);
            if (hasErasures) {
                warehouse.execute("call ops.keep_out_erased(" + copy.arrival() + ")");
            }
        } catch (IOException | RuntimeException failure) {
            undo(failure);
            throw failure;
        }
        // A commit whose answer is lost may have happened, so its failure removes nothing.
        warehouse.execute("commit");
        folder.settled();
    }

    /** After the COPY, so that loads upload and copy side by side. Only what is read from here on is sure to last. */
    private void takeTurn(Map<String, Ledger.StandingLoad> standing) {
        LoadTurn.take(warehouse);
        if (!force
                && !standing.entrySet()
                        .containsAll(ledger.latestLoads(files.stream()
                                        .map(OutgoingFile::checked)
                                        .toList())
                                .entrySet())) {
            throw new Overtaken("Other loads kept landing the same files.");
        }
        hasErasures = destination.hasErasures()
                || Destination.of(warehouse, destination.feed().name()).hasErasures();
    }

    /** Removes the staged copies of the files that named an erased person, and returns those files. */
    private List<String> unstageErased() {
        if (!hasErasures) {
            return List.of();
        }
        List<String> naming = warehouse.texts("select distinct source_file from ops.erased_files");
        if (files.stream().anyMatch(file -> naming.contains(destination.sourceFile(file.name())))) {
            StagedFiles staged =
                    new StagedFiles(warehouse, List.of(destination.stagePath(), destination.originalsPath()));
            staged.of(naming).forEach(staged::remove);
        }
        return naming;
    }

    private static FileReport withErasure(FileReport report) {
        List<String> notes = new ArrayList<>(report.notes());
        notes.removeIf(note -> note.startsWith(KEPT));
        notes.add("it names an erased person: their cells were emptied, and no copy of it stays in the stage");
        return new FileReport(
                report.file(),
                report.status(),
                report.sourceFile(),
                report.rows(),
                notes,
                report.profile(),
                report.conventions());
    }

    private void undo(Exception cause) {
        try {
            warehouse.execute("rollback");
            // Two loads of one file in one millisecond give it the same name.
            stage.removeWhatWasPut(cause instanceof Overtaken ? ledger.sourceFiles() : List.of());
            folder.settled();
        } catch (RuntimeException alsoFailed) {
            cause.addSuppressed(alsoFailed);
        }
    }
}
