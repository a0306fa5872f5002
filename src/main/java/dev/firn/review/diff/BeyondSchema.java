package dev.firn.review.diff;

import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Position;
import dev.firn.sql.Script;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Staging;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What statements do that no difference between two schemas shows. Each line begins with its file and line. */
public final class BeyondSchema {

    private BeyondSchema() {}

    /** Those that write rows, run code, or end an object with state whose name lives on. */
    public static List<String> rowChanges(List<Step> steps) {
        List<String> lines = new ArrayList<>();
        for (Step step : steps) {
            rowChange(step, steps)
                    .ifPresent(what -> lines.add(line(step.file(), step.action().position(), what)));
        }
        return lines;
    }

    private static Optional<String> rowChange(Step step, List<Step> steps) {
        Effect.Deed deed = step.effect().deed();
        if (deed == Effect.Deed.WRITE || deed == Effect.Deed.EMPTY) {
            return step.target().map(table -> (deed == Effect.Deed.EMPTY ? "empties " : "changes rows of ") + table);
        } else if (deed == Effect.Deed.UNKNOWN && !(step.statement() instanceof Command.ExecuteImmediate)) {
            return Optional.of("runs code that may change rows");
        } else if (step.statement() instanceof Staging.Remove) {
            return Optional.of("removes staged files");
        }
        return step.was()
                .filter(was -> was.is(ObjectKind.TABLE) || was.is(ObjectKind.STREAM) || was.isInternalStage())
                .filter(was -> !was.isRebuiltByItsFile() && !was.has("TEMPORARY"))
                .filter(was ->
                        !was.born().file().equals(step.file()) && step.ended().contains(was))
                .filter(was -> steps.get(steps.size() - 1)
                        .after()
                        .find(was.key())
                        .filter(now -> !now.startedAt().equals(Optional.of(was.id())))
                        .isPresent())
                .map(DatabaseObject::key)
                .map(key -> "replaces the %s, and what it held".formatted(key));
    }

    /** Those that alter or drop an object which no migration made, so that what it was before is not known. */
    public static List<String> onUnknownObjects(List<Step> steps, Predicate<Id> isKnown) {
        return steps.stream()
                .filter(step -> !step.action().isOutline()
                        && (step.statement() instanceof Alter || step.statement() instanceof Command.Drop)
                        && step.was().isEmpty())
                .flatMap(step -> step.target().filter(isKnown.negate()).stream()
                        .map(target -> line(
                                step.file(),
                                step.action().position(),
                                "%s the %s %s, which no migration made"
                                        .formatted(
                                                step.statement() instanceof Alter ? "alters" : "drops",
                                                Names.words(step.effect().kind()),
                                                target))))
                .toList();
    }

    /** The wanted statements of a file whose effect on the schema is not known for sure. */
    public static List<String> unfollowed(SourceFile file, Predicate<Script.Piece> wanted) {
        List<String> lines = new ArrayList<>();
        for (SourceFile.Unread unread : file.unread()) {
            boolean isOnlyItsBody = !file.isOutline(unread.piece())
                    && file.actions().stream()
                            .filter(action -> action.piece().equals(unread.piece()))
                            .anyMatch(action -> action.isWholeStatement()
                                    && !(action.statement() instanceof Command.ExecuteImmediate));
            if (!isOnlyItsBody && wanted.test(unread.piece())) {
                lines.add(line(file, unread.position(), "could not be read: " + unread.reason()));
            }
        }
        file.pieces().stream()
                .filter(piece -> file.branches(piece) && wanted.test(piece))
                .forEach(
                        piece -> lines.add(line(file, piece.position(), "is followed as if each of its branches ran")));
        return lines;
    }

    private static String line(SourceFile file, Position position, String what) {
        return "%s:%d %s".formatted(file.path(), position.line(), what);
    }
}
