package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Names;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Wording;
import dev.firn.sql.effect.Clouds;
import dev.firn.sql.effect.Columns;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A CREATE OR ALTER asks for a change that ALTER cannot make.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/create-or-alter">CREATE OR ALTER</a>
 */
final class OrAlterRefused extends Rule {
    OrAlterRefused() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            if (step.is(Create.Mode.OR_ALTER) && !step.action().isOutline()) {
                DatabaseObject now = step.now().orElseThrow();
                refusals(step.was().filter(was -> !was.defined().isOutline()), now)
                        .findFirst()
                        .ifPresent(refusal -> report.accept(new Objection(
                                Place.of(step.action()),
                                now.toString(),
                                "CREATE OR ALTER of %s cannot %s.".formatted(now, refusal),
                                "Snowflake would refuse it, and the deploy would stop here.",
                                now.kind().isRelation() && !now.is(ObjectKind.STREAM)
                                        ? "keep each column's place and type and add new ones last; or create it under a new name."
                                        : "create it under a new name, and move its users over.")));
            }
        }
    }

    private static Stream<String> refusals(Optional<DatabaseObject> earlier, DatabaseObject now) {
        List<String> refusals = new ArrayList<>();
        Definition definition = now.create().definition();
        if (definition instanceof Definition.Copy
                || (definition instanceof Definition.Table table && table.query() != null)) {
            refusals.add("take its rows or columns from AS, LIKE or CLONE");
        }
        if (now.keys().stream().anyMatch(Definition.Key::isCheck)) {
            refusals.add("have a CHECK constraint");
        }
        if (now.is(ObjectKind.DYNAMIC_TABLE) && now.create().modifiers().contains("COPY GRANTS")) {
            refusals.add("have COPY GRANTS");
        }
        earlier.ifPresent(was -> {
            if (was.kind() != now.kind()) {
                refusals.add("turn a " + was.kindWords() + " into a " + now.kindWords());
            } else if (now.is(ObjectKind.TABLE) || now.is(ObjectKind.DYNAMIC_TABLE)) {
                ofTable(was, now, refusals);
            }
            fixedProperty(was, now).ifPresent(property -> refusals.add("change " + property));
        });
        return refusals.stream();
    }

    private static void ofTable(DatabaseObject was, DatabaseObject now, List<String> refusals) {
        if (was.shape().complete() && now.shape().complete()) {
            Columns.misplaced(was.shape().columns(), now.shape().columns())
                    .ifPresent(name -> refusals.add(
                            was.shape().column(name).isPresent()
                                    ? "move the column " + Names.column(name)
                                    : "add the column " + Names.column(name) + " anywhere but last"));
        }
        was.shape().retypedIn(now.shape()).stream()
                .filter(change -> now.is(ObjectKind.DYNAMIC_TABLE) || !change.isPossibleInPlace())
                .forEach(change -> refusals.add("change %s from %s to %s"
                        .formatted(
                                Names.column(change.column()),
                                change.from().sql(),
                                change.to().sql())));
        if (now.is(ObjectKind.TABLE)) {
            refusals.addAll(ColumnRefusals.between(was, now, false));
        }
        if (was.create().modifiers().contains("TRANSIENT")
                != now.create().modifiers().contains("TRANSIENT")) {
            refusals.add("change whether it is TRANSIENT");
        }
    }

    private static Optional<String> fixedProperty(DatabaseObject was, DatabaseObject now) {
        boolean changed = false;
        String property = "";
        if (now.is(ObjectKind.STREAM)) {
            property = "anything but its comment";
            changed = !was.streamSource().equals(now.streamSource()) || was.isAppendOnly() != now.isAppendOnly();
        } else if (now.is(ObjectKind.STAGE)) {
            property = "where its files are kept";
            changed = !Clouds.of(was.options()).equals(Clouds.of(now.options()));
        } else if (now.is(ObjectKind.FILE_FORMAT)) {
            property = "its TYPE";
            changed = !was.options()
                    .word("TYPE")
                    .orElse("CSV")
                    .equals(now.options().word("TYPE").orElse("CSV"));
        } else if (was.create().definition() instanceof Definition.Pipe old
                && now.create().definition() instanceof Definition.Pipe pipe) {
            property = "its COPY";
            changed = !Wording.same(old.copy().text(), pipe.copy().text());
        } else if (was.born().statement() instanceof Create first
                && first.definition() instanceof Definition.DynamicTable old
                && now.create().definition() instanceof Definition.DynamicTable table) {
            property = "BACKFILL FROM or START AT";
            changed = (table.backfillFrom() != null && !table.backfillFrom().equals(old.backfillFrom()))
                    || (table.startAtStream() != null && !table.startAtStream().equals(old.startAtStream()));
        }
        return changed ? Optional.of(property) : Optional.empty();
    }
}
