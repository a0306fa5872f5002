package dev.firn.pipeline;

import static java.util.stream.Collectors.joining;

import dev.firn.failure.Failure;
import dev.firn.pipeline.ArrivedFile.State;
import dev.firn.pipeline.Correction.TableChange;
import dev.firn.project.Environment;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Streams;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;

/** Puts Silver right. The work is done by procedures in the migrations, each in one transaction. */
public final class Corrections {
    private final Warehouse warehouse;
    private final List<String> schemas;

    /** A file that the user may mean. */
    private record Candidate(Feed feed, String path, boolean isLoaded, boolean isRetracted) {}

    public Corrections(Warehouse warehouse, Environment environment) {
        this.warehouse = warehouse;
        this.schemas = environment.deploySettings().schemas();
        FeedLedgers.requireCurrent(warehouse);
    }

    public Correction reprocess(boolean dryRun) {
        return reprocess(dryRun, false);
    }

    /**
     * Replaces stale streams, then brings Silver in line with all of Bronze under today's rules.
     *
     * @param acceptsLoss go on although Bronze has lost rows, so that Silver loses them too
     */
    public Correction reprocess(boolean dryRun, boolean acceptsLoss) {
        List<String> notes = new ArrayList<>();
        List<BronzeLoss> losses = BronzeLoss.find(warehouse);
        if (!acceptsLoss) {
            refuse(losses);
        } else if (!losses.isEmpty()) {
            notes.add(BronzeLoss.describe(losses)
                    + (dryRun ? " That loss would be accepted." : " That loss is accepted."));
        }
        for (Streams.Stream stream : Streams.list(warehouse, schemas)) {
            if (!FeedFiles.isReadable(stream)) {
                notes.add(renew(stream.name().display(), dryRun));
            }
        }
        if (!dryRun) {
            losses.forEach(loss -> loss.accept(warehouse));
        }
        List<TableChange> changes = changes(warehouse.query("call ops.reprocess(" + dryRun + ")"));
        return new Correction(changes, List.copyOf(notes));
    }

    private static void refuse(List<BronzeLoss> losses) {
        if (!losses.isEmpty()) {
            throw Failure.finding(
                    "rows-lost",
                    "nothing was changed, because Silver would lose what Bronze has lost. "
                            + BronzeLoss.describe(losses),
                    BronzeLoss.REMEDY);
        }
    }

    /**
     * Takes a file back.
     *
     * @param file its path in the stage, or its original name if only one standing file has that name
     */
    public Correction retract(String file, boolean dryRun) {
        List<Candidate> candidates = candidates(file);
        List<Candidate> standing = candidates.stream()
                .filter(candidate -> !candidate.isRetracted())
                .toList();
        if (candidates.isEmpty()) {
            throw Failure.badInput(
                    "unknown-file",
                    "no loaded file is called %s.".formatted(file),
                    "`firn status` lists the recent ones, and ops.arrived_files all.");
        }
        if (standing.isEmpty()) {
            return new Correction(List.of(), List.of(candidates.get(0).path() + " was already retracted."));
        }
        if (standing.size() > 1) {
            throw Failure.badInput(
                    "unknown-file",
                    "%d files are called %s.".formatted(standing.size(), file),
                    "Name one of them, listed newest first:"
                            + standing.stream()
                                    .map(each -> "\n  " + each.path())
                                    .collect(joining()));
        }
        return retract(standing.get(0), dryRun);
    }

    private Correction retract(Candidate file, boolean dryRun) {
        String done = (dryRun ? "Would retract " : "Retracted ") + file.path();
        if (file.isLoaded()) {
            refuse(BronzeLoss.find(warehouse).stream()
                    .filter(loss -> !loss.file().equals(file.path()))
                    .toList());
            List<Row> counts = warehouse.query("call ops.retract(?, " + dryRun + ")", file.path());
            return new Correction(changes(counts), List.of(done + "."));
        }
        if (!dryRun) {
            warehouse.run("call ops.retract_unloaded(?, ?)", file.feed().name(), file.path());
        }
        return new Correction(List.of(), List.of(done + ", which had failed to load."));
    }

    private String renew(String stream, boolean dryRun) {
        if (dryRun) {
            return stream + " is stale, and would be replaced.";
        }
        Row answer = warehouse.queryOne("call ops.renew_stream(?)", stream);
        return answer.isTrue(answer.columns().get(0))
                ? stream + " was stale, and has been replaced."
                : stream + " is stale, but ops.renew_stream does not know it. Replace it in a migration.";
    }

    /** A backslash is part of a name, and only failing that the end of a Windows folder. */
    private List<Candidate> candidates(String file) {
        String name = file.substring(file.lastIndexOf('/') + 1);
        List<Candidate> found = candidates(file, name);
        return found.isEmpty() && name.contains("\\")
                ? candidates(file, name.substring(name.lastIndexOf('\\') + 1))
                : found;
    }

    /** A path in the stage names one file, whatever other files have the same name. */
    private List<Candidate> candidates(String file, String name) {
        List<Streams.Stream> streams = Streams.list(warehouse, schemas);
        List<Candidate> candidates = new ArrayList<>();
        for (Feed feed : Feed.all(warehouse)) {
            FeedFiles files = new FeedFiles(warehouse, feed, streams);
            files.called(file, name)
                    .forEach(found ->
                            candidates.add(new Candidate(feed, found.path(), true, found.state() == State.RETRACTED)));
            files.failed().stream()
                    .filter(failed -> ("/" + failed.path()).endsWith("/" + name))
                    .forEach(failed -> candidates.add(new Candidate(feed, failed.path(), false, false)));
        }
        boolean isPath =
                candidates.stream().anyMatch(candidate -> candidate.path().equals(file));
        return candidates.stream()
                .filter(candidate -> !isPath || candidate.path().equals(file))
                .distinct()
                .toList();
    }

    private static List<TableChange> changes(List<Row> counts) {
        return counts.stream()
                .map(row -> new TableChange(
                        row.text("table_name"), row.number("added"), row.number("changed"), row.number("removed")))
                .toList();
    }
}
