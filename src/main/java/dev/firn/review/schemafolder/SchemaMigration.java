package dev.firn.review.schemafolder;

import dev.firn.failure.Failure;
import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.review.lint.Finding;
import dev.firn.review.lint.Linter;
import dev.firn.review.lint.loss.LossRules;
import dev.firn.review.model.Change;
import dev.firn.review.model.Checkout;
import dev.firn.schema.Names;
import dev.firn.schema.ObjectKey;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Timeline;
import dev.firn.schema.ddl.DdlStep;
import dev.firn.schema.ddl.MigrationSql;
import dev.firn.schema.diff.SchemaChange;
import dev.firn.schema.diff.SchemaDiff;
import dev.firn.sql.ObjectKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flywaydb.core.api.MigrationVersion;

/** The versioned migration that makes the database what an edited {@code schema/} says. */
public final class SchemaMigration {
    /** With a finding of one of these, the deploy would stop in the new file. */
    private static final Set<String> FATAL = Set.of(
            "alter-refused",
            "create-refused",
            "or-alter-refused",
            "unknown-object",
            "unknown-column",
            "defined-later",
            "syntax-error");

    private final Environment environment;
    private final KeptPlaceholders placeholders;
    private final Path path;
    private final List<DdlStep> steps = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private String sql;

    /**
     * Refuses what it cannot read, cannot tell from a rename, or cannot do without replacing what holds state.
     *
     * @param drops whether what the edits leave out is meant to be lost, for the reason given
     */
    public SchemaMigration(Environment environment, List<String> renames, boolean drops, String reason) {
        this.environment = environment;
        this.path = environment.project().root().resolve("the new migration");
        if (!SchemaFolder.isKept(environment)) {
            throw Failure.badInput(
                    "no-schema-folder", "the project has no schema/ to edit.", "Write it with `firn schema`.");
        }
        SchemaFolder folder = new SchemaFolder(environment);
        placeholders = folder.placeholders;
        FolderEdits edits = new FolderEdits(folder, environment.project().root());
        Schema from = folder.schema;
        Schema to = edits.applyTo(from);
        for (String option : renames) {
            DdlStep rename = Renames.chosen(option, Renames.candidates(SchemaDiff.between(from, to)));
            steps.add(rename);
            from = Timeline.replay(from, List.of(SourceFile.of(option, rename.sql())), placeholders.home())
                    .end();
            to = edits.applyTo(from);
        }
        List<SchemaChange> changes = SchemaDiff.between(from, to);
        if (!drops) {
            requireNoDoubt(
                    changes,
                    edits.removed().stream()
                            .filter(file -> changes.stream()
                                    .anyMatch(change ->
                                            folder.path(change.object()).equals(file)))
                            .toList());
        }
        changes.stream()
                .filter(change -> change instanceof SchemaChange.OrderChange
                        && change.object().kind() == ObjectKind.TABLE)
                .forEach(change -> notes.add("The columns of %s keep their order, which no ALTER changes."
                        .formatted(change.object().name().display())));
        steps.addAll(MigrationSql.of(from, to, changes));
        requireSafe();
        sql = placeholders.restore(FlywayScript.of(steps));
        requireLasting(to);
        lint(drops || steps.stream().noneMatch(step -> step.risk() == DdlStep.Risk.LOSES_DATA), reason);
    }

    public String sql() {
        return sql;
    }

    /** What its author should know, such as what lint will say of it. */
    public List<String> notes() {
        return notes.stream().map(placeholders::restoreWords).distinct().toList();
    }

    private void requireNoDoubt(List<SchemaChange> changes, List<String> removed) {
        List<Renames.Candidate> candidates = Renames.candidates(changes);
        if (!candidates.isEmpty()) {
            throw refusal(
                    "unclear-rename",
                    "%s goes and %s comes, which may be a rename."
                            .formatted(
                                    candidates.get(0).from().display(),
                                    candidates.get(0).to().display()),
                    "To keep the values, give %s. To lose them, give --drop."
                            .formatted(Renames.option(candidates.get(0))));
        } else if (!removed.isEmpty()) {
            throw refusal(
                    "unclear-drop",
                    "schema/ lacks %s.".formatted(Names.list(removed)),
                    "To drop what was there, give --drop. If the folder is only out of date, run `firn schema` before you edit it.");
        }
    }

    private void requireSafe() {
        List<String> reasons = steps.stream()
                .filter(step -> step.risk().compareTo(DdlStep.Risk.REPLACES_STATE) >= 0)
                .map(DdlStep::note)
                .toList();
        if (!reasons.isEmpty()) {
            throw refusal(
                    "unsafe-edit",
                    String.join("\n", reasons),
                    "Put a new column or object beside the old one, move its readers over, and drop the old one in a later change.");
        } else if (steps.isEmpty()) {
            throw refusal(
                    "no-edit",
                    String.join(
                            "\n",
                            Stream.concat(Stream.of("schema/ asks for no change."), notes.stream())
                                    .toList()),
                    "Edit an object's file there first.");
        }
    }

    /** Repeatables run after it, on a new database all of them, and may set again what it has changed. */
    private void requireLasting(Schema wanted) {
        Timeline timeline = placeholders.replay(withNew(placeholders.migrations()));
        Set<ObjectKey> touched = steps.stream().map(DdlStep::object).collect(Collectors.toSet());
        for (SchemaChange undone : SchemaDiff.between(timeline.end(), wanted)) {
            timeline.steps().stream()
                    .filter(step -> touched.contains(undone.object())
                            && step.file().isRepeatable()
                            && !(undone instanceof SchemaChange.OrderChange))
                    .filter(step -> SchemaDiff.between(
                                    step.before().only(undone.object().id()::equals),
                                    step.after().only(undone.object().id()::equals))
                            .stream()
                            .anyMatch(change -> change.aspect().equals(undone.aspect())))
                    .findFirst()
                    .ifPresent(step -> {
                        throw refusal(
                                "set-by-repeatable",
                                "%s:%d sets the %s of the %s, and would undo this edit."
                                        .formatted(
                                                step.file(),
                                                step.action().position().line(),
                                                undone.aspect(),
                                                undone.object()),
                                "Make the edit there, or in the setting that it reads, and run `firn schema`.");
                    });
        }
    }

    private void lint(boolean acceptsLoss, String reason) {
        Checkout base = Checkout.read(environment);
        Checkout head = base.other(environment.project(), withNew(placeholders.migrations()));
        List<Finding> accepted = new ArrayList<>();
        for (Finding finding :
                Linter.lint(Change.between(base, head, List.of())).findings()) {
            boolean isOwn = finding.path().equals(environment.project().display(path));
            if (isOwn && FATAL.contains(finding.rule())) {
                throw refusal(
                        "schema-edit",
                        "the migration for these edits could not run. " + finding.what(),
                        "Instead: " + finding.instead());
            } else if (isOwn
                    && acceptsLoss
                    && LossRules.ALL.stream().anyMatch(rule -> rule.id().equals(finding.rule()))) {
                accepted.add(finding);
            } else {
                notes.add("`firn lint` will object [%s]: %s Instead: %s"
                        .formatted(finding.rule(), finding.what(), finding.instead()));
            }
        }
        sql = Allowances.add(sql, accepted, reason);
    }

    private List<Migration> withNew(List<Migration> history) {
        MigrationVersion next = history.stream()
                .flatMap(migration -> migration.version().stream())
                .max(Comparator.naturalOrder())
                .map(newest -> MigrationVersion.fromVersion(newest.getVersion() + ".1"))
                .orElse(MigrationVersion.fromVersion("1"));
        return Stream.concat(history.stream(), Stream.of(placeholders.migration(path, Optional.of(next), "new", sql)))
                .sorted(Migration.ORDER)
                .toList();
    }

    private Failure refusal(String id, String what, String remedy) {
        return Failure.badInput(
                id, placeholders.restoreWords(what), placeholders.restoreWords(remedy) + " Nothing was written.");
    }
}
