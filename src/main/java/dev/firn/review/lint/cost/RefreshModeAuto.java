package dev.firn.review.lint.cost;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Severity;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.sql.ObjectKind;
import java.util.function.Consumer;

/** A dynamic table leaves it to Snowflake whether it is refreshed incrementally. */
final class RefreshModeAuto extends Rule {
    RefreshModeAuto() {
        super(Severity.WARNING, Basis.END_STATE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (DatabaseObject table : subject.end().all(ObjectKind.DYNAMIC_TABLE)) {
            if (!table.isCustomIncremental()
                    && !table.defined().isOutline()
                    && table.options().word("REFRESH_MODE").orElse("AUTO").equals("AUTO")) {
                report.accept(
                        new Objection(
                                Place.of(table.defined()),
                                table.toString(),
                                "%s leaves REFRESH_MODE to AUTO.".formatted(table),
                                "If its query cannot be incremental, Snowflake recomputes all of it on every refresh and says nothing.",
                                "write refresh_mode = incremental, which fails the deploy in that case, or full if you mean it."));
            }
        }
    }
}
