package dev.firn.review.drift;

import dev.firn.project.Migration;
import dev.firn.review.base.Base;
import dev.firn.schema.Action;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Statements;
import dev.firn.schema.Step;
import dev.firn.schema.Timeline;
import dev.firn.schema.Usage;
import dev.firn.schema.diff.ObjectProperties;
import dev.firn.schema.diff.SchemaChange;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Script;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the applied migrations make, and where their text does not tell: it is not known or not understood, or only running it
 * would show. No guess is reported as drift.
 */
final class Doubts {
    private final Schema expected;
    private final Set<Id> objects = new HashSet<>();
    private final Set<Id> options = new HashSet<>();
    private final Set<Id> byProcedures = new TreeSet<>();
    private final List<String> caveats = new ArrayList<>();
    private boolean knowsGrants = true;
    private boolean knowsOwners = true;
    private boolean knowsEveryObject;

    Doubts(Base base, boolean isLocal) {
        List<SourceFile> guessed = base.undocumented();
        List<SourceFile> files = Stream.concat(base.change().base().files().stream(), guessed.stream())
                .sorted(Comparator.comparing(SourceFile::migration, Migration.ORDER))
                .toList();
        Timeline timeline = Timeline.replay(
                madeElsewhere(files, base.change().base().home()),
                files,
                base.change().base().home());
        expected = timeline.end();
        knowsEveryObject = guessed.isEmpty();
        for (SourceFile file : files) {
            for (Script.Piece piece : file.pieces()) {
                Optional<String> reason = reason(file, piece, isLocal).filter(text -> !guessed.contains(file));
                reason.ifPresent(text -> caveats.add("What %s:%d defines: %s"
                        .formatted(file.path(), piece.position().line(), text)));
                if (reason.isPresent()
                        && file.actions().stream()
                                .noneMatch(action -> action.piece().equals(piece)
                                        && Effect.of(action.statement())
                                                .target()
                                                .isPresent())) {
                    knowsEveryObject = false;
                    knowsGrants &= !piece.text().matches("(?is).*\\b(grant|revoke)\\b.*");
                }
            }
        }
        for (Step step : timeline.steps()) {
            if (guessed.contains(step.file())
                    || reason(step.file(), step.action().piece(), isLocal).isPresent()) {
                doubt(step.statement(), step.namespace());
            } else if (step.statement() instanceof Command.Call) {
                step.usage().ids(Usage.Access.CALL).stream()
                        .flatMap(called -> step.before().find(called).stream())
                        .flatMap(called -> step.before().reach(called).stream())
                        .forEach(this::doubtWhatItRuns);
            } else if (step.statement() instanceof Create && !step.is(Create.Mode.IF_NOT_EXISTS)) {
                step.target()
                        .ifPresent(defined ->
                                List.of(objects, options, byProcedures).forEach(ids -> ids.remove(defined)));
            }
            knowsOwners &= !(step.statement() instanceof Command.Use use && use.kind() == ObjectKind.ROLE);
        }
        // What a task or a procedure makes for its own use is no change by hand.
        expected.definitions()
                .forEach(object -> expected.usage(object).ids(Usage.Access.CREATE).stream()
                        .filter(made -> !expected.has(made))
                        .forEach(objects::add));
        if (!guessed.isEmpty()) {
            caveats.add(
                    "What these files define, since they have changed and git does not have the text that was deployed: "
                            + String.join(
                                    ", ",
                                    guessed.stream().map(SourceFile::fileName).toList()) + ".");
        }
        byProcedures.removeIf(object -> !expected.has(object));
        if (!byProcedures.isEmpty()) {
            caveats.add("What a procedure that a migration calls may have done to " + Names.list(byProcedures) + ".");
        }
        if (!knowsOwners) {
            caveats.add(
                    "The owner of an object for which no migration names one, since the migrations change their role.");
        }
    }

    /** The warehouses and schemas that the migrations alter, and leave to an administrator to create. */
    private static Schema madeElsewhere(List<SourceFile> files, Namespace home) {
        Map<Id, Boolean> isAlteredFirst = new LinkedHashMap<>();
        for (SourceFile file : files) {
            for (Action action : file.actions()) {
                Effect effect = Effect.of(action.statement());
                if (effect.kind() == ObjectKind.WAREHOUSE || effect.kind() == ObjectKind.SCHEMA) {
                    effect.targets()
                            .forEach(name -> isAlteredFirst.putIfAbsent(
                                    home.id(effect.kind(), name), effect.deed() == Effect.Deed.ALTER));
                }
            }
        }
        String script = isAlteredFirst.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(object -> "create %s %s;"
                        .formatted(
                                object.getKey().family().words(),
                                object.getKey().name().sql()))
                .collect(Collectors.joining());
        return Timeline.replay(Schema.EMPTY, List.of(SourceFile.of("an administrator", script)), home)
                .end();
    }

    private static Optional<String> reason(SourceFile file, Script.Piece piece, boolean isLocal) {
        if (isLocal && piece.snowflakeOnly().isPresent()) {
            return Optional.of("it runs on Snowflake only");
        } else if (file.branches(piece)) {
            return Optional.of("it decides what to run");
        }
        // A body that cannot be read is compared as text all the same.
        boolean isRun = file.isOutline(piece)
                || file.actions().stream()
                        .anyMatch(action ->
                                action.piece().equals(piece) && action.statement() instanceof Command.ExecuteImmediate);
        return file.unread().stream()
                .filter(unread -> isRun && unread.piece().equals(piece))
                .map(SourceFile.Unread::reason)
                .findFirst();
    }

    private void doubtWhatItRuns(DatabaseObject routine) {
        routine.body()
                .ifPresent(body -> Statements.leaves(body, routine.defined().position())
                        .forEach(run -> {
                            byProcedures.addAll(doubt(run.statement(), routine.namespace()));
                            knowsEveryObject &= !(run.statement() instanceof Command.ExecuteImmediate);
                        }));
    }

    /** Returns the objects that the statement defines. */
    private List<Id> doubt(Statement statement, Namespace namespace) {
        knowsGrants &= !(statement instanceof Command.Grant);
        boolean isSetting = statement instanceof Alter alter
                && (alter.change() instanceof Alter.SetOptions || alter.change() instanceof Alter.UnsetOptions);
        Effect effect = Effect.of(statement);
        boolean isState = statement instanceof Alter alter
                && alter.change() instanceof Alter.Verb verb
                && verb.words().matches("REFRESH|RESUME|SUSPEND");
        if ((statement instanceof Alter && !isState)
                || statement instanceof Command.Drop
                || statement instanceof Create) {
            List<Id> targets = effect.targets().stream()
                    .map(name -> namespace.id(effect.kind(), name))
                    .toList();
            (isSetting ? options : objects).addAll(targets);
            return targets;
        }
        return List.of();
    }

    Schema expected() {
        return expected;
    }

    boolean knows(Id object) {
        return !objects.contains(object);
    }

    boolean knows(SchemaChange change) {
        return (change instanceof SchemaChange.GrantChange || change instanceof SchemaChange.OwnerChange)
                ? knowsGrants
                : !(change instanceof SchemaChange.PropertyChange
                        && ObjectProperties.isOption(change.aspect())
                        && options.contains(change.object().id()));
    }

    /** Whether all that no migration gives away belongs to the role that deploys. */
    boolean knowsOwners() {
        return knowsOwners;
    }

    /** False if a text that is not known may have created something. */
    boolean knowsEveryObject() {
        return knowsEveryObject;
    }

    List<String> caveats() {
        return caveats;
    }
}
