package dev.firn.review.diff;

import dev.firn.schema.Id;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.tree.Alter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the renames that last: those of objects and columns that were there before some steps, and still are after them.
 * A copy that takes its original's name is none.
 */
public final class Renamings {
    private final Map<Id, Life> objects = new HashMap<>();
    private final List<Candidate> candidates = new ArrayList<>();

    /** An object or a column, whatever its name. */
    private static final class Life {
        final Map<String, Life> columns = new HashMap<>();
        boolean lasts = true;

        Life column(String name) {
            return columns.computeIfAbsent(name, unseen -> new Life());
        }
    }

    private record Candidate(Renaming renaming, List<Life> lasting, List<Life> passing) {}

    private Renamings() {}

    /** In the order of the steps. An object need not be in their schemas, as a repeatable's is not on a new database. */
    public static List<Renaming> in(List<Step> steps) {
        Renamings found = new Renamings();
        steps.forEach(step -> step.target().ifPresent(target -> found.follow(step, target)));
        return found.candidates.stream()
                .filter(each -> each.lasting.stream().allMatch(life -> life.lasts)
                        && each.passing.stream().noneMatch(life -> life.lasts))
                .map(Candidate::renaming)
                .toList();
    }

    /** Those that take them back. */
    public static List<Renaming> inverse(List<Renaming> renamings) {
        List<Renaming> back =
                new ArrayList<>(renamings.stream().map(Renaming::inverse).toList());
        Collections.reverse(back);
        return back;
    }

    private void follow(Step step, Id target) {
        Effect effect = step.effect();
        Life life = life(target);
        if (step.statement() instanceof Alter alter) {
            alter(step, alter, target);
        } else if (effect.deed() == Effect.Deed.DROP) {
            life.lasts = false;
        } else if (effect.creates(effect.kind())) {
            // A view or a routine that is defined again is the same one to its readers.
            boolean losesRows = effect.deed() == Effect.Deed.REPLACE && effect.kind() == ObjectKind.TABLE;
            life.lasts &= step.was().isPresent() && !losesRows;
        }
    }

    private void alter(Step step, Alter alter, Id target) {
        Life life = life(target);
        if (alter.change() instanceof Alter.Rename rename) {
            Id to = step.namespace().id(alter.kind(), rename.to());
            note(new Renaming.OfObject(target, to), List.of(life), List.of());
            move(Map.of(target, to));
        } else if (alter.change() instanceof Alter.Swap swap) {
            Id with = step.namespace().id(alter.kind(), swap.with());
            Life other = life(with);
            if (!with.equals(target)) {
                note(new Renaming.OfPair(target, with), List.of(life, other), List.of());
                note(new Renaming.OfObject(target, with), List.of(life), List.of(other));
                note(new Renaming.OfObject(with, target), List.of(other), List.of(life));
                move(Map.of(target, with, with, target));
            }
        } else if (alter.change() instanceof Alter.RenameColumn rename) {
            Life column = life.column(rename.from());
            note(new Renaming.OfColumn(target, rename.from(), rename.to()), List.of(life, column), List.of());
            life.columns.remove(rename.from());
            life.columns.put(rename.to(), column);
        } else if (alter.change() instanceof Alter.DropColumns drop) {
            drop.names().forEach(name -> life.column(name).lasts = false);
        } else if (alter.change() instanceof Alter.AddColumns add) {
            add.columns().stream()
                    .filter(column -> step.was()
                            .flatMap(table -> table.shape().column(column.name()))
                            .isEmpty())
                    .forEach(column -> life.column(column.name()).lasts = false);
        }
    }

    private void note(Renaming renaming, List<Life> lasting, List<Life> passing) {
        candidates.add(new Candidate(renaming, lasting, passing));
    }

    private Life life(Id id) {
        return objects.computeIfAbsent(id, unseen -> new Life());
    }

    /** A schema takes its objects along. */
    private void move(Map<Id, Id> moves) {
        Map<Id, Life> moved = new HashMap<>();
        objects.entrySet().removeIf(entry -> {
            Id id = entry.getKey();
            Id schema = id.family().depth() == 3
                    ? moves.get(Id.of(ObjectKind.SCHEMA, id.name().parent()))
                    : null;
            Id to = schema == null
                    ? moves.get(id)
                    : new Id(id.family(), schema.name().child(id.name().last()));
            if (to != null) {
                moved.put(to, entry.getValue());
            }
            return to != null;
        });
        objects.putAll(moved);
    }
}
