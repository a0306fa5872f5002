package dev.firn.review.lint.loss;

import dev.firn.review.lint.rule.Rule;
import java.util.List;

/** This family, in the order of the docs. */
public final class LossRules {
    public static final List<Rule> ALL = List.of(
            new StreamReplaced(),
            new StreamSourceReplaced(),
            new StreamStranded(),
            new StageReplaced(),
            new PipeReplaced(),
            new PipeStopped(),
            new DynamicTableReplaced(),
            new ReplacedByRepeatable(),
            new TableDropped(),
            new TableTruncated(),
            new RowsDeleted(),
            new RowsOverwritten(),
            new ColumnDropped(),
            new ColumnNarrowed());

    private LossRules() {}
}
