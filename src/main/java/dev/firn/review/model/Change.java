package dev.firn.review.model;

import dev.firn.project.Migration;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Timeline;
import dev.firn.warehouse.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.flywaydb.core.api.MigrationVersion;

/**
 * What deploying a checkout would do to a database that has the base.
 *
 * @param pending the files that the deploy would run
 * @param upgrade those files, replayed on what the base built
 * @param edited versioned files of the head that the base has with other contents
 * @param corrected versioned files of the head that declare the checksum which the base has
 * @param removed the names of files that the base has and the head lacks
 * @param newest the highest version that has been released
 * @param isProposal whether the pending files can still be edited, and were written against this very base
 */
public record Change(
        Checkout base,
        Checkout head,
        List<SourceFile> pending,
        Timeline upgrade,
        List<SourceFile> edited,
        List<SourceFile> corrected,
        List<String> removed,
        Optional<MigrationVersion> newest,
        boolean isProposal) {

    /** Against another commit. {@code releasedSince} are versions that the base's branch has gained since then. */
    public static Change between(Checkout base, Checkout head, List<MigrationVersion> releasedSince) {
        List<SourceFile> pending = new ArrayList<>();
        List<SourceFile> edited = new ArrayList<>();
        List<SourceFile> corrected = new ArrayList<>();
        for (SourceFile file : head.files()) {
            // Of two files with one version, only one is the base's.
            Optional<SourceFile> old = base.counterpart(file)
                    .filter(earlier -> head.counterpart(earlier).equals(Optional.of(file)));
            if (old.isEmpty()) {
                pending.add(file);
                continue;
            }
            Migration before = old.get().migration();
            boolean keepsName = before.description().equals(file.migration().description());
            if (keepsName && file.migration().replaces(before.checksum())) {
                corrected.add(file);
            } else if (!keepsName || before.checksum() != file.migration().checksum()) {
                (file.isRepeatable() ? pending : edited).add(file);
            }
        }
        return of(
                base,
                head,
                pending,
                edited,
                corrected,
                base.files().stream()
                        .filter(file -> head.counterpart(file).isEmpty())
                        .map(SourceFile::path)
                        .toList(),
                Stream.concat(
                        base.files().stream().flatMap(file -> file.migration().version().stream()),
                        releasedSince.stream()),
                !base.files().isEmpty());
    }

    /** Against a database's history. The base holds as much as is known of the files that were applied. */
    public static Change since(History history, Checkout base, Checkout head) {
        List<Migration> migrations =
                head.files().stream().map(SourceFile::migration).toList();
        Function<List<Migration>, List<SourceFile>> files = some -> head.files().stream()
                .filter(file -> some.contains(file.migration()))
                .toList();
        return of(
                base,
                head,
                files.apply(history.pending(migrations)),
                files.apply(history.edited(migrations)),
                files.apply(history.replaced(migrations)),
                history.missingFrom(migrations).stream()
                        .map(History.Entry::script)
                        .toList(),
                history.entries().stream().filter(History.Entry::succeeded).flatMap(entry -> entry.version().stream()),
                false);
    }

    /** The same files, run on these objects in place of what the base built. */
    public Change startingFrom(Schema start) {
        return new Change(
                base,
                head,
                pending,
                Timeline.replay(start, pending, head.home()),
                edited,
                corrected,
                removed,
                newest,
                isProposal);
    }

    private static Change of(
            Checkout base,
            Checkout head,
            List<SourceFile> pending,
            List<SourceFile> edited,
            List<SourceFile> corrected,
            List<String> removed,
            Stream<MigrationVersion> released,
            boolean isProposal) {
        return new Change(
                base,
                head,
                List.copyOf(pending),
                Timeline.replay(base.objects(), pending, head.home()),
                List.copyOf(edited),
                List.copyOf(corrected),
                removed,
                released.max(Comparator.naturalOrder()),
                isProposal);
    }
}
