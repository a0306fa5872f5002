package dev.firn.review.history;

import dev.firn.project.Migration;
import dev.firn.schema.Action;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Privilege;
import dev.firn.schema.Step;
import dev.firn.schema.Usage;
import dev.firn.sql.Lexer;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Script;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.Wording;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Trees;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns each statement of the versioned migrations into events of the objects that it changes. */
final class VersionedEvents {
    private final Lifeline.Index<Id> objects;
    private final FileHistory files;
    private final Map<String, List<FileHistory.Edit>> edits;
    private final Map<Migration, List<Script.Piece>> pieces = new HashMap<>();

    VersionedEvents(Lifeline.Index<Id> objects, FileHistory files) {
        this.objects = objects;
        this.files = files;
        this.edits = files.edits().stream().collect(Collectors.groupingBy(FileHistory.Edit::file));
    }

    void add(Step step) {
        Map<Id, Summary> summaries = new LinkedHashMap<>();
        Optional<Id> target = step.target();
        if (step.statement() instanceof Command.Grant grant) {
            granted(step)
                    .forEach(id -> summaries.put(id, new Summary(grant.revoke() ? "revoked" : "granted", List.of())));
        } else if (step.effect().deed() == Effect.Deed.MOVE) {
            move(step, summaries);
        } else if (target.isPresent()) {
            for (DatabaseObject inner : step.ended()) {
                if (inner.kind().depth() > target.get().family().depth()) {
                    String text = "dropped with " + Names.words(target.get().family()) + " " + target.get();
                    summaries.put(inner.id(), Summary.ofWhole(text, Optional.of(inner)));
                }
            }
            ofTarget(step, target.get()).ifPresent(summary -> summaries.put(target.get(), summary));
        }
        if (!summaries.isEmpty()) {
            List<FileRevision> revisions = revisions(step.action());
            summaries.forEach((id, summary) -> objects.at(id).add(summary.by(List.of(step.action()), revisions)));
        }
    }

    /** The object need not be known: a project with a baseline alters what none of its migrations creates. */
    private static Optional<Summary> ofTarget(Step step, Id target) {
        Optional<DatabaseObject> was = step.was();
        Optional<DatabaseObject> now = step.now();
        if (step.statement() instanceof Create) {
            return now.filter(made -> !now.equals(was))
                    .map(made -> was.isEmpty()
                            ? Summary.created(made)
                            : Summary.between(
                                    step.is(Create.Mode.OR_REPLACE) ? "replaced" : "defined again", was.get(), made));
        } else if (step.statement() instanceof Command.Drop) {
            return Optional.of(Summary.ofWhole(now.isEmpty() ? "dropped" : "dropped an overload", was));
        } else if (step.statement() instanceof Alter alter) {
            if (alter.change() instanceof Alter.RenameColumn rename) {
                return Optional.of(Summary.renamedColumn(rename));
            } else if (alter.change() instanceof Alter.DropColumns drop
                    && was.filter(known -> known.shape().complete()).isEmpty()) {
                return Optional.of(Summary.naming("dropped " + Names.columns(drop.names()), drop.names(), "dropped"));
            } else if (was.isPresent() && now.isPresent()) {
                return Optional.of(Summary.between("altered", was.get(), now.get()));
            }
            List<String> added = Trees.find(alter, Definition.Column.class).stream()
                    .map(Definition.Column::name)
                    .toList();
            List<String> changed = Trees.find(alter, Alter.ColumnChange.class).stream()
                    .map(Alter.ColumnChange::name)
                    .toList();
            return Optional.of(
                    added.isEmpty()
                            ? Summary.naming("altered", changed, "altered")
                            : Summary.naming("added " + Names.columns(added), added, "added"));
        } else if (step.effect().deed() == Effect.Deed.WRITE || step.effect().deed() == Effect.Deed.EMPTY) {
            List<String> written = step.usage().flows().stream()
                    .map(Usage.Flow::target)
                    .filter(column -> column.relation().equals(target))
                    .map(Usage.ColumnUse::column)
                    .toList();
            return Optional.of(Summary.naming("changed rows", written, "wrote values"));
        }
        return Optional.empty();
    }

    private static Stream<Id> granted(Step step) {
        Set<Privilege> before = step.before().privileges();
        Set<Privilege> after = step.after().privileges();
        return Stream.concat(
                        after.stream().filter(privilege -> !before.contains(privilege)),
                        before.stream().filter(privilege -> !after.contains(privilege)))
                .flatMap(privilege -> privilege.on().stream());
    }

    /** A schema takes its objects along. */
    private void move(Step step, Map<Id, Summary> summaries) {
        Effect effect = step.effect();
        Id from = step.target().orElseThrow();
        Id to = step.namespace().id(effect.kind(), effect.targets().get(1));
        boolean swaps = step.statement() instanceof Alter alter && alter.change() instanceof Alter.Swap;
        Map<Id, Id> moves = new LinkedHashMap<>();
        moves.put(from, to);
        if (swaps) {
            moves.put(to, from);
        }
        if (effect.kind() == ObjectKind.SCHEMA) {
            step.before()
                    .objects()
                    .forEach(object -> step.after()
                            .laterSelf(object)
                            .filter(later -> !later.id().equals(object.id()))
                            .ifPresent(later -> moves.put(object.id(), later.id())));
        }
        objects.rename(moves);
        moves.forEach((old, id) -> summaries.put(
                id,
                Summary.ofWhole(
                        (swaps ? "swapped: it was %s, and is now %s" : "renamed from %s to %s").formatted(old, id),
                        step.after().find(id))));
    }

    /** Goes back through the file's edits to the one that brought the statement, under whatever wording. */
    private List<FileRevision> revisions(Action action) {
        List<FileHistory.Edit> ofFile = edits.getOrDefault(files.path(action.file()), List.of());
        if (ofFile.size() == 1) {
            return List.of(ofFile.get(0).revision());
        }
        Deque<FileRevision> found = new ArrayDeque<>();
        Script.Piece wanted = action.piece();
        for (int index = ofFile.size() - 1; index >= 0; index--) {
            FileHistory.Edit edit = ofFile.get(index);
            List<Script.Piece> after = pieces(edit.after().stream());
            List<Script.Piece> before = pieces(edit.before().stream());
            if (has(after, wanted) && !has(before, wanted)) {
                found.addFirst(edit.revision());
                // Statements of one kind that went and came are paired in their order.
                Script.Piece later = wanted;
                List<Script.Piece> gone = alike(later, before, after);
                long place = alike(later, after, before).stream()
                        .takeWhile(piece -> !Wording.same(piece.text(), later.text()))
                        .count();
                if (place >= gone.size()) {
                    break;
                }
                wanted = gone.get((int) place);
            }
        }
        return found.isEmpty()
                ? List.of(new FileRevision(0, "", Optional.empty(), "no commit shows it"))
                : List.copyOf(found);
    }

    /** Those with the same verb and the same object, which the other text lacks. */
    private static List<Script.Piece> alike(Script.Piece model, List<Script.Piece> pieces, List<Script.Piece> other) {
        return pieces.stream()
                .filter(piece -> Lexer.words(piece.text())
                                .get(0)
                                .equals(Lexer.words(model.text()).get(0))
                        && !has(other, piece)
                        && Effect.of(piece).targets().equals(Effect.of(model).targets()))
                .toList();
    }

    private static boolean has(List<Script.Piece> pieces, Script.Piece wanted) {
        return pieces.stream().anyMatch(piece -> piece.text().equals(wanted.text()))
                || pieces.stream().anyMatch(piece -> Wording.same(piece.text(), wanted.text()));
    }

    private List<Script.Piece> pieces(Stream<Migration> texts) {
        return texts.flatMap(text -> pieces.computeIfAbsent(text, VersionedEvents::split).stream())
                .toList();
    }

    private static List<Script.Piece> split(Migration text) {
        try {
            return text.statements();
        } catch (SqlSyntaxException unclosed) {
            return List.of();
        }
    }
}
