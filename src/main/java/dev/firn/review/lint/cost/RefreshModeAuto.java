package dev.firn.review.lint.cost;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.sql.ObjectKind;
import java.util.function.Consumer;

/** A dynamic table leaves its refresh mode to Snowflake, which will recompute all of it each time. */
final class RefreshModeAuto extends Rule {
    RefreshModeAuto() {
        super(Basis.END_STATE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (DatabaseObject table : subject.end().all(ObjectKind.DYNAMIC_TABLE)) {
            if (!table.isCustomIncremental()
                    && !table.defined().isOutline()
                    && table.options().word("REFRESH_MODE").orElse("AUTO").equals("AUTO")) {
                subject.end()
                        .refreshBlocker(table)
                        .ifPresent(blocker -> report.accept(new Objection(
                                Place.of(table.defined()).orAt(subject.end().reach(table)),
                                table.toString(),
                                "%s leaves REFRESH_MODE to AUTO, and its query has %s.".formatted(table, blocker),
                                "That cannot be incremental, so Snowflake recomputes all of it on every refresh and says nothing.",
                                "write the query without it, or write refresh_mode = full if you mean it.")));
            }
        }
    }
}
