package dev.firn.deploy;

import dev.firn.project.Migration;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Step;
import dev.firn.schema.Timeline;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Script;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.tree.Create;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the pending statements that would destroy the rows, files or position of an object that no applied migration
 * made. Lint cannot: it knows only the files.
 */
public final class UnmanagedLosses {
    /** Lets most deploys through without parsing anything. */
    private static final Pattern MAY_END = Pattern.compile("(?i)\\b(replace|drop)\\s*+"
            + "(--|//|/\\*|(\\w+\\s+){0,2}(table|stream|stage|pipe|sequence|schema|database)\\b)");

    private static final Pattern MAY_MOVE = Pattern.compile("(?i)\\b(rename|swap)\\b");
    private static final Pattern ALLOWANCE = Pattern.compile("--\\s*firn:allow[ \\t]+(\\S+)[ \\t]+\\S");

    /** Lint reports a loss under one of these, in place of the kind's own rule, if it has a stream or is in a repeatable. */
    private static final List<String> FOR_ANY_KIND = List.of("stream-source-replaced", "replaced-by-repeatable");

    /** A sentence about one object, and the allowance that its statement lacks. */
    public record Threat(String sentence, String rule) {}

    private final Warehouse warehouse;
    private final Name history;
    private final Namespace home;

    private UnmanagedLosses(Warehouse warehouse, Name history) {
        this.warehouse = warehouse;
        this.history = history;
        this.home = new Namespace(warehouse.database().last(), history.parent());
    }

    /** This only reads, and asks nothing unless a pending statement replaces or drops such a kind of object. */
    public static List<Threat> find(Warehouse warehouse, Name history, List<Migration> files, List<Migration> pending) {
        return pending.stream().anyMatch(file -> MAY_END.matcher(file.sql()).find())
                ? new UnmanagedLosses(warehouse, history).find(files, pending)
                : List.of();
    }

    /** Whether the deploy reads an allowance of this id. */
    public static boolean heeds(String rule) {
        return FOR_ANY_KIND.contains(rule)
                || StatefulObject.KINDS.values().stream()
                        .anyMatch(contents -> contents.rule().equals(rule));
    }

    private List<Threat> find(List<Migration> files, List<Migration> pending) {
        List<SourceFile> suspects = parse(pending.stream()
                .filter(file -> MAY_END.matcher(file.sql()).find()
                        || MAY_MOVE.matcher(file.sql()).find()));
        Map<Id, StatefulObject> live = named(Timeline.replay(Schema.EMPTY, suspects, home));
        if (live.isEmpty()) {
            return List.of();
        }
        Schema start = outlines(live);
        Map<StatefulObject, Step> ended = new LinkedHashMap<>();
        for (Step step : Timeline.replay(start, suspects, home).steps()) {
            // By its birth, an object is known under whatever name it has been given since.
            step.ended().stream()
                    .filter(object -> ends(step) && !keepsPosition(step, object))
                    .flatMap(object -> start.laterSelf(object).stream())
                    .flatMap(object -> Stream.ofNullable(live.get(object.id())))
                    .filter(object -> !isAllowed(step.action().piece(), object) && object.holdsSomething(warehouse))
                    .forEach(object -> ended.put(object, step));
        }
        if (ended.isEmpty()) {
            return List.of();
        }
        Provenance provenance = new Provenance(warehouse, history, parse(files.stream()), pending, home);
        return ended.entrySet().stream()
                .filter(loss -> !provenance.isByMigration(loss.getKey()))
                .map(loss -> threat(loss.getKey(), loss.getValue()))
                .toList();
    }

    /** The objects that these statements may reach, by their own names or by those of their containers. */
    private Map<Id, StatefulObject> named(Timeline suspects) {
        List<Step> ending =
                suspects.steps().stream().filter(UnmanagedLosses::ends).toList();
        Set<ObjectKind> kinds = ending.stream()
                .map(step -> step.effect().kind())
                .flatMap(kind -> kind.depth() < 3 ? StatefulObject.KINDS.keySet().stream() : Stream.of(kind))
                .collect(Collectors.toSet());
        List<Name> targets = suspects.steps().stream()
                .filter(step -> ends(step) || step.effect().deed() == Effect.Deed.MOVE)
                .flatMap(step -> step.effect().targets().stream().map(name -> inFull(step, name)))
                .toList();
        Map<Id, StatefulObject> found = new LinkedHashMap<>();
        targets.stream()
                .map(name -> name.parts().get(0))
                .distinct()
                .flatMap(database -> StatefulObject.KINDS.keySet().stream()
                        .filter(kinds::contains)
                        .flatMap(kind -> StatefulObject.list(warehouse, database, kind).stream()))
                .filter(object -> !Collections.disjoint(
                        targets,
                        List.of(
                                object.name(),
                                object.name().parent(),
                                object.name().parent().parent())))
                .forEach(object -> found.put(home.id(object.kind(), object.name()), object));
        Stream.concat(Stream.of(history), DeployLog.ownTables(history.parent()).stream())
                .forEach(own -> found.remove(Id.relation(own)));
        return found;
    }

    private Name inFull(Step step, Name written) {
        ObjectKind kind = step.effect().kind();
        List<String> parts =
                new ArrayList<>(step.namespace().qualify(kind, written).parts());
        if (parts.size() < kind.depth()) {
            parts.add(0, home.database());
        }
        return new Name(parts);
    }

    /** A schema that knows nothing of these objects but their kinds and names. */
    private Schema outlines(Map<Id, StatefulObject> live) {
        String script = live.values().stream()
                .flatMap(object -> Stream.of(
                        "create schema " + object.name().parent().sql(),
                        "create " + object.kind().words() + " " + object.name().sql()))
                .distinct()
                .collect(Collectors.joining(";\n"));
        return Timeline.replay(Schema.EMPTY, List.of(SourceFile.of("the database", script)), home)
                .end();
    }

    /** A temporary object only hides the one of its name. */
    private static boolean ends(Step step) {
        Effect effect = step.effect();
        return (effect.deed() == Effect.Deed.REPLACE || effect.deed() == Effect.Deed.DROP)
                && (StatefulObject.KINDS.containsKey(effect.kind())
                        || effect.kind() == ObjectKind.SCHEMA
                        || effect.kind() == ObjectKind.DATABASE)
                && !(step.statement() instanceof Create create
                        && create.modifiers().contains("TEMPORARY"));
    }

    private static boolean keepsPosition(Step step, DatabaseObject object) {
        return object.is(ObjectKind.STREAM) && step.after().hasHeirOf(object);
    }

    private static boolean isAllowed(Script.Piece piece, StatefulObject object) {
        return Stream.concat(piece.comments().stream().map(comment -> comment.text()), Stream.of(piece.text()))
                .flatMap(text -> ALLOWANCE.matcher(text).results())
                .map(allowance -> allowance.group(1))
                .anyMatch(rule -> rule.equals(object.contents().rule()) || FOR_ANY_KIND.contains(rule));
    }

    private Threat threat(StatefulObject object, Step step) {
        return new Threat(
                "%s, line %d would %s the %s %s, which holds %s and which no applied migration made."
                        .formatted(
                                step.file().fileName(),
                                step.action().position().line(),
                                step.statement() instanceof Create ? "replace" : "drop",
                                Names.words(object.kind()),
                                home.id(object.kind(), object.name()),
                                object.contents().words()),
                object.contents().rule());
    }

    private static List<SourceFile> parse(Stream<Migration> files) {
        return files.map(file -> new SourceFile(file.fileName(), file)).toList();
    }
}
