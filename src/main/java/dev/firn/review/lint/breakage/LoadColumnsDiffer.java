package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.Shape;
import dev.firn.schema.Step;
import dev.firn.schema.Usage;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Staging;
import dev.firn.sql.tree.Trees;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A COPY fills a table by position, and the table's columns no longer pair up with what it reads.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/copy-into-table#format-type-options-formattypeoptions">ERROR_ON_COLUMN_COUNT_MISMATCH</a>
 */
final class LoadColumnsDiffer extends Rule {
    LoadColumnsDiffer() {
        super(Basis.CHANGE);
    }

    /** A COPY that names no columns, in a pipe, a task or a procedure. */
    private record Load(DatabaseObject owner, Staging.Load copy, Id table) {}

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        Schema end = subject.end();
        for (Load load : loads(end)) {
            List<String> last = end.find(load.table())
                    .map(DatabaseObject::shape)
                    .filter(Shape::complete)
                    .map(Shape::names)
                    .orElse(List.of());
            int selected = load.copy().select().size();
            if (last.isEmpty() || selected == last.size()) {
                continue;
            }
            Optional<Step> cause = subject.steps().stream()
                    .filter(step -> unpairs(step, load, last, end))
                    .findFirst();
            String owner = load.owner().kindWords() + " " + load.owner();
            if (cause.isPresent()) {
                report.accept(new Objection(
                        Place.of(cause.get().action()),
                        load.owner() + " " + load.table(),
                        "This changes the columns of %s, which the %s fills without naming them."
                                .formatted(load.table(), owner),
                        "Each later file that has the old columns fails to load, or puts its values in the wrong places.",
                        "list the columns in that COPY, or use MATCH_BY_COLUMN_NAME, before or in this release."));
            } else if (selected > 0) {
                report.accept(new Objection(
                        Place.of(load.owner().defined()),
                        load.owner() + " " + load.table(),
                        "The %s copies %s into the %s of %s."
                                .formatted(
                                        owner,
                                        Names.count(selected, "value"),
                                        Names.count(last.size(), "column"),
                                        load.table()),
                        "It fails every time that it runs.",
                        "list the columns after the table's name."));
            }
        }
    }

    private static List<Load> loads(Schema schema) {
        return schema.definitions().stream()
                .flatMap(owner -> Trees.find(owner.body().orElse(null), Staging.Load.class).stream()
                        .filter(copy -> copy.columns().isEmpty()
                                && copy.options()
                                        .word("MATCH_BY_COLUMN_NAME")
                                        .orElse("NONE")
                                        .equals("NONE"))
                        .map(copy -> new Load(owner, copy, owner.namespace().id(ObjectKind.TABLE, copy.table()))))
                .filter(load ->
                        !schema.usage(load.owner()).ids(Usage.Access.CREATE).contains(load.table()))
                .toList();
    }

    /** Whether the step adds or drops a column under the COPY as it ends the deploy. A rename moves none. */
    private static boolean unpairs(Step step, Load load, List<String> last, Schema end) {
        Optional<Shape> was = step.was()
                .filter(table -> table.id().equals(load.table()))
                .map(DatabaseObject::shape)
                .filter(Shape::complete);
        if (was.isEmpty()
                || step.now()
                        .filter(now -> now.shape().columns().size()
                                != was.get().columns().size())
                        .isEmpty()
                || step.before()
                        .find(load.owner().key())
                        .filter(earlier ->
                                earlier.defined().saysTheSameAs(load.owner().defined()))
                        .isEmpty()) {
            return false;
        }
        List<String> before = was.get().names();
        int shared = Math.min(before.size(), last.size());
        boolean shifts = before.subList(0, shared).stream()
                        .anyMatch(name -> last.contains(name) && last.indexOf(name) != before.indexOf(name))
                || last.subList(0, shared).stream()
                        .anyMatch(name -> before.contains(name) && last.indexOf(name) != before.indexOf(name));
        return shifts
                || (before.size() != last.size() && (!load.copy().select().isEmpty() || countsColumns(load, end)));
    }

    /** False too where the format is not the migrations' own, and so may allow any count. */
    private static boolean countsColumns(Load load, Schema schema) {
        Namespace namespace = load.owner().namespace();
        Optional<Options.Value> format = load.copy().options().value("FILE_FORMAT");
        if (format.isEmpty()) {
            Optional<DatabaseObject> stage = schema.find(
                    namespace.id(ObjectKind.STAGE, load.copy().from().stage()));
            format = stage.flatMap(found -> found.options().value("FILE_FORMAT"));
            if (format.isEmpty()) {
                return stage.filter(found -> found.unfollowed().isEmpty()).isPresent();
            }
            namespace = stage.orElseThrow().namespace();
        }
        Optional<String> name = format.get().nested().isEmpty()
                ? Optional.of(format.get().text())
                : format.get().options().text("FORMAT_NAME");
        Namespace home = namespace;
        return (name.isEmpty()
                        ? format.map(Options.Value::options)
                        : name.flatMap(Names::parse)
                                .flatMap(written -> schema.find(home.id(ObjectKind.FILE_FORMAT, written)))
                                .map(DatabaseObject::options))
                .filter(options -> options.flag("ERROR_ON_COLUMN_COUNT_MISMATCH", true))
                .isPresent();
    }
}
