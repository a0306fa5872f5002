package dev.firn.review.lint;

import java.util.List;
import java.util.Optional;

/** Every rule, in the order of the docs. */
final class Rules {
    static final List<Rule> ALL = List.of(
            new StreamReplaced(),
            new StreamSourceReplaced(),
            new StageReplaced(),
            new PipeReplaced(),
            new DynamicTableReplaced(),
            new ReplacedByRepeatable(),
            new TableDropped(),
            new TableTruncated(),
            new ColumnDropped(),
            new ColumnNarrowed(),
            new ColumnInUse(),
            new ObjectInUse(),
            new DefinedLater(),
            new UnknownObject(),
            new UnknownColumn(),
            new CustomRefreshSourceChanged(),
            new OrAlterRefused(),
            new MergeWithoutDedup(),
            new MergeWithoutGuard(),
            new StreamConsumedTwice(),
            new StreamShared(),
            new UpdateTakenForDelete(),
            new StreamTaskWithoutWhen(),
            new RefreshModeAuto(),
            new DownstreamWithoutConsumer(),
            new TaskResumed(),
            new CopyTransformUnlisted(),
            new CredentialInSql(),
            new DatabaseName(),
            new FlywaySplit(),
            new SyntaxError(),
            new DuplicateVersion(),
            new ReleasedMigrationChanged(),
            new InvalidReplacement(),
            new VersionOutOfOrder());

    private Rules() {}

    static Optional<Rule> withId(String id) {
        return ALL.stream().filter(rule -> rule.id().equals(id)).findFirst();
    }
}
