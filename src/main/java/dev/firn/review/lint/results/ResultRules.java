package dev.firn.review.lint.results;

import dev.firn.review.lint.rule.Rule;
import java.util.List;

/** This family, in the order of the docs. */
public final class ResultRules {
    public static final List<Rule> ALL = List.of(
            new MergeWithoutDedup(),
            new MergeWithoutGuard(),
            new StreamConsumedTwice(),
            new StreamShared(),
            new StreamUnwatched(),
            new UpdateTakenForDelete());

    private ResultRules() {}
}
