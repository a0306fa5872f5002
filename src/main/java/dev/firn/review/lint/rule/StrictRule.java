package dev.firn.review.lint.rule;

import dev.firn.review.model.Change;

/**
 * A rule that is an error in a proposed change. In released history it is one only if the project asks for that, so a
 * history which passed before the rule existed still does.
 */
public abstract class StrictRule extends Rule {
    protected StrictRule(Basis basis) {
        super(Severity.ERROR, basis);
    }

    @Override
    public final Severity severity(Subject subject) {
        return subject.head().setup().isStrict()
                        || subject.change().filter(Change::isProposal).isPresent()
                ? Severity.ERROR
                : Severity.WARNING;
    }
}
