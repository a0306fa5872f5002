package dev.firn.review.history;

import dev.firn.project.Migration;
import dev.firn.project.Project;
import dev.firn.schema.Action;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Step;
import dev.firn.schema.Timeline;
import dev.firn.schema.diff.SchemaDiff;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Dml;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the revisions in which the statements about an object really changed. It compares all the repeatables that a
 * revision touched at once, so a statement that only moves to another file is no change.
 */
final class RepeatableEvents {
    private final Lifeline.Index<Id> objects;
    private final Schema versioned;
    private final Namespace home;
    private final Project project;
    private final Map<Migration, Map<Id, Definitions>> replayed = new HashMap<>();
    private final Map<Id, Set<String>> descriptions = new HashMap<>();

    /** What some files say about one object, and what that makes of it. */
    private record Definitions(List<Action> actions, Optional<DatabaseObject> result) {
        static final Definitions NONE = new Definitions(List.of(), Optional.empty());

        Definitions plus(Definitions more) {
            return new Definitions(
                    Stream.concat(actions.stream(), more.actions.stream()).toList(),
                    more.creates() || result.isEmpty() ? more.result : result);
        }

        boolean creates() {
            return actions.stream().anyMatch(action -> action.statement() instanceof Create);
        }

        List<Action> missingFrom(Definitions other) {
            return actions.stream()
                    .filter(action -> other.actions.stream().noneMatch(action::saysTheSameAs))
                    .toList();
        }
    }

    /** Each text is replayed on what the versioned migrations build. */
    RepeatableEvents(Lifeline.Index<Id> objects, Schema versioned, Namespace home, Project project) {
        this.objects = objects;
        this.versioned = versioned;
        this.home = home;
        this.project = project;
    }

    /** What Flyway's history calls each repeatable that has said anything about an object. */
    Set<String> descriptions(Id object) {
        return descriptions.getOrDefault(object, Set.of());
    }

    /** The edits of one revision. */
    void add(FileRevision revision, List<FileHistory.Edit> edits) {
        Map<Id, Definitions> before = read(edits.stream().flatMap(edit -> edit.before().stream()));
        Map<Id, Definitions> after = read(edits.stream().flatMap(edit -> edit.after().stream()));
        // A merge has a text from each parent, and what it takes from either has its own commit.
        boolean isMerge = edits.stream().anyMatch(edit -> edit.before().size() > 1);
        Map<Id, Definitions> gone = new LinkedHashMap<>(before);
        gone.keySet().removeAll(after.keySet());
        after.forEach((id, now) -> {
            Definitions was = before.getOrDefault(id, Definitions.NONE);
            List<Action> written = now.missingFrom(was);
            List<Action> removed = isMerge ? List.of() : was.missingFrom(now);
            Optional<Id> former = was.actions().isEmpty() ? formerName(now, gone) : Optional.empty();
            if (former.isPresent()) {
                gone.remove(former.get());
                objects.rename(Map.of(former.get(), id));
                add(
                        id,
                        Summary.ofWhole("renamed from %s to %s".formatted(former.get(), id), now.result()),
                        written,
                        revision);
            } else if (!written.isEmpty()) {
                add(id, summary(id, was, now, written), written, revision);
            } else if (!removed.isEmpty()) {
                add(id, removal(was, now), removed, revision);
            }
        });
        if (!isMerge) {
            gone.forEach((id, was) -> add(id, removal(was, Definitions.NONE), was.actions(), revision));
        }
    }

    private void add(Id id, Summary summary, List<Action> actions, FileRevision revision) {
        // A versioned migration may have given the object another name since.
        objects.named(id::equals).stream()
                .findFirst()
                .orElseGet(() -> objects.at(id))
                .insert(summary.by(actions, List.of(revision)));
    }

    private Summary summary(Id id, Definitions was, Definitions now, List<Action> written) {
        Optional<DatabaseObject> earlier = was.result().or(() -> versioned.find(id));
        if (written.stream().allMatch(action -> action.statement() instanceof Command.Grant)) {
            return new Summary("changed its grants", List.of());
        } else if (written.stream().allMatch(action -> action.statement() instanceof Dml)) {
            return new Summary("changed rows", List.of());
        } else if (now.result().isEmpty()) {
            boolean drops = written.stream().anyMatch(action -> action.statement() instanceof Command.Drop);
            return Summary.ofWhole(drops ? "dropped" : "altered", earlier.filter(object -> drops));
        }
        DatabaseObject result = now.result().get();
        return earlier.map(
                        object -> Summary.between(now.creates() ? "changed its statement" : "altered", object, result))
                .orElseGet(() -> Summary.created(result));
    }

    private static Summary removal(Definitions was, Definitions now) {
        return was.creates() && !now.creates()
                ? Summary.ofWhole("no longer defined by a repeatable", was.result())
                : new Summary("removed this statement", List.of());
    }

    /** The one definition that went as this came, and that differs from it in nothing but its name. */
    private static Optional<Id> formerName(Definitions now, Map<Id, Definitions> gone) {
        List<Id> twins = now
                .result()
                .filter(object -> now.creates() && !object.bodyText().isEmpty())
                .stream()
                .flatMap(object -> gone.values().stream()
                        .filter(Definitions::creates)
                        .flatMap(old -> old.result().stream())
                        .filter(old -> old.is(object.kind())
                                && SchemaDiff.between(old, object).isEmpty()))
                .map(DatabaseObject::id)
                .toList();
        return twins.size() == 1 ? Optional.of(twins.get(0)) : Optional.empty();
    }

    private Map<Id, Definitions> read(Stream<Migration> texts) {
        Map<Id, Definitions> all = new LinkedHashMap<>();
        texts.sorted(Migration.ORDER)
                .forEach(text -> replayed.computeIfAbsent(text, this::replay)
                        .forEach((id, statements) -> all.merge(id, statements, Definitions::plus)));
        return all;
    }

    private Map<Id, Definitions> replay(Migration text) {
        Timeline timeline =
                Timeline.replay(versioned, List.of(new SourceFile(project.display(text.path()), text)), home);
        Map<Id, Definitions> found = new LinkedHashMap<>();
        for (Step step : timeline.steps()) {
            subject(step).ifPresent(id -> {
                found.merge(
                        id,
                        new Definitions(List.of(step.action()), timeline.end().find(id)),
                        Definitions::plus);
                descriptions.computeIfAbsent(id, key -> new HashSet<>()).add(text.description());
            });
        }
        return found;
    }

    private static Optional<Id> subject(Step step) {
        if (step.statement() instanceof Command.Grant grant) {
            ObjectKind kind = grant.bulk().isEmpty()
                    ? grant.kind()
                    : grant.bulk().endsWith("DATABASE") ? ObjectKind.DATABASE : ObjectKind.SCHEMA;
            return kind == null
                    ? Optional.empty()
                    : Optional.ofNullable(grant.on())
                            .map(name -> step.namespace().id(kind, name));
        }
        return step.target();
    }
}
