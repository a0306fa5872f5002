package dev.firn.review.lint.cost;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Step;
import dev.firn.schema.Usage;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A placeholder gets a new value, and a versioned file that uses it has run already. */
final class SettingNeverApplies extends Rule {
    SettingNeverApplies() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        subject.change().ifPresent(change -> {
            for (Step step : subject.head().fromEmpty().steps()) {
                Optional<SourceFile> released = change.base()
                        .counterpart(step.file())
                        .filter(old -> !old.isRepeatable()
                                && old.migration()
                                        .source()
                                        .equals(step.file().migration().source())
                                && !old.migration()
                                        .sql()
                                        .equals(step.file().migration().sql()));
                if (released.isPresent() && released.get().actions().stream().noneMatch(step.action()::saysTheSameAs)) {
                    check(subject, step, report);
                }
            }
        });
    }

    private static void check(Subject subject, Step step, Consumer<Objection> report) {
        BiConsumer<String, String> object = (what, consequence) -> report.accept(new Objection(
                Place.of(step.action()).orIn(subject.files()),
                what,
                "A setting has changed, and this file has run already, so %s.".formatted(what),
                consequence,
                "restore the setting, or add a migration that brings about what it now says."));
        String silent = "The deploy would succeed, and this database differ from a new one.";
        Optional<DatabaseObject> wanted = step.target()
                .filter(id -> step.statement() instanceof Create || step.statement() instanceof Alter)
                .flatMap(subject.head().objects()::find);
        Optional<DatabaseObject> actual = step.target().flatMap(subject.end()::find);
        if (wanted.isPresent() && actual.isEmpty()) {
            Optional<Step> user = subject.steps().stream()
                    .filter(later -> later.usage()
                            .ids(Usage.Access.values())
                            .contains(wanted.get().id()))
                    .findFirst();
            object.accept(
                    "nothing creates the %s %s".formatted(wanted.get().kindWords(), wanted.get()),
                    user.map(later -> "The deploy would stop in %s, which uses it."
                                    .formatted(later.file().fileName()))
                            .orElse(silent));
        } else if (wanted.isPresent()) {
            Differences.unmet(wanted.get(), actual.orElseThrow())
                    .ifPresent(difference -> object.accept("%s keeps %s".formatted(wanted.get(), difference), silent));
        } else if (step.statement() instanceof Command.Grant) {
            step.after().privileges().stream()
                    .filter(held -> !step.before().privileges().contains(held)
                            && subject.head().objects().privileges().contains(held)
                            && !subject.end().privileges().contains(held))
                    .findFirst()
                    .ifPresent(held -> object.accept(
                            "%s does not get %s on %s".formatted(held.grantee(), held.name(), held.subject()), silent));
        }
    }
}
