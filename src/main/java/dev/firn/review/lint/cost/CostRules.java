package dev.firn.review.lint.cost;

import dev.firn.review.lint.rule.Rule;
import java.util.List;

/** This family, in the order of the docs. */
public final class CostRules {
    public static final List<Rule> ALL = List.of(
            new EditNeverApplies(),
            new SettingNeverApplies(),
            new OverloadLeftBehind(),
            new ObjectLeftBehind(),
            new TaskLeftSuspended(),
            new StreamTaskWithoutWhen(),
            new RefreshModeAuto(),
            new DownstreamWithoutConsumer(),
            new TaskResumed(),
            new CopyTransformUnlisted());

    private CostRules() {}
}
