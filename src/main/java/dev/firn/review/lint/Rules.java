package dev.firn.review.lint;

import dev.firn.review.lint.breakage.BreakageRules;
import dev.firn.review.lint.cost.CostRules;
import dev.firn.review.lint.hygiene.HygieneRules;
import dev.firn.review.lint.loss.LossRules;
import dev.firn.review.lint.results.ResultRules;
import dev.firn.review.lint.rule.Rule;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every rule, in the order of the docs. */
final class Rules {
    static final List<Rule> ALL = Stream.of(
                    LossRules.ALL, BreakageRules.ALL, ResultRules.ALL, CostRules.ALL, HygieneRules.ALL)
            .flatMap(List::stream)
            .toList();

    private Rules() {}

    static Optional<Rule> withId(String id) {
        return ALL.stream().filter(rule -> rule.id().equals(id)).findFirst();
    }
}
