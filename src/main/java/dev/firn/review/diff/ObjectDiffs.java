package dev.firn.review.diff;

import dev.firn.failure.Secrets;
import dev.firn.review.base.GitText;
import dev.firn.review.base.Throwaway;
import dev.firn.review.diff.ObjectDiff.Aspect;
import dev.firn.review.diff.ObjectDiff.Status;
import dev.firn.review.lint.hygiene.CredentialInSql;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Names;
import dev.firn.schema.Namespace;
import dev.firn.schema.ObjectKey;
import dev.firn.schema.Schema;
import dev.firn.schema.ddl.DdlStep;
import dev.firn.schema.ddl.MigrationSql;
import dev.firn.schema.diff.ObjectProperties;
import dev.firn.schema.diff.SchemaChange;
import dev.firn.schema.diff.SchemaDiff;
import dev.firn.sql.tree.Create;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sorts the changes between two schemas by object, with renames as such, SQL as patches and no secret. */
final class ObjectDiffs {
    private static final String DEFINITION = "definition";
    private static final Set<String> SQL =
            Set.of(DEFINITION, ObjectProperties.QUERY, ObjectProperties.BODY, ObjectProperties.TEXT);

    private final Map<ObjectKey, List<Aspect>> aspects = new TreeMap<>();
    private final Map<ObjectKey, Status> statuses = new HashMap<>();
    private final List<ObjectDiff> displaced = new ArrayList<>();

    private ObjectDiffs() {}

    static List<ObjectDiff> between(
            Schema from, List<Renaming> renamings, Schema to, Namespace home, Throwaway scratch) {
        ObjectDiffs diffs = new ObjectDiffs();
        RenamedSchema renamed = RenamedSchema.of(from, renamings, home);
        diffs.noteNames(from, renamed, home);
        SchemaDiff.between(renamed.schema(), to).forEach(diffs::note);
        return withPatches(
                Stream.concat(
                                diffs.displaced.stream(),
                                diffs.aspects.entrySet().stream()
                                        .map(entry -> new ObjectDiff(
                                                entry.getKey(),
                                                diffs.statuses.getOrDefault(entry.getKey(), Status.CHANGED),
                                                entry.getValue())))
                        .sorted(Comparator.comparing(ObjectDiff::object))
                        .toList(),
                scratch);
    }

    /** A name that changed twice is given once. What moved only with its schema is left out. */
    private void noteNames(Schema from, RenamedSchema renamed, Namespace home) {
        Map<DatabaseObject, Map<String, String>> columns = new HashMap<>();
        Set<DatabaseObject> moved = new HashSet<>();
        Schema schema = from;
        for (Renaming renaming : renamed.done()) {
            DatabaseObject first =
                    from.laterSelf(schema.find(renaming.object()).orElseThrow()).orElseThrow();
            if (renaming instanceof Renaming.OfColumn column) {
                Map<String, String> origins = columns.computeIfAbsent(first, table -> new TreeMap<>());
                origins.put(
                        column.to(),
                        Optional.ofNullable(origins.remove(column.column())).orElse(column.column()));
            } else {
                moved.add(first);
            }
            if (renaming instanceof Renaming.OfPair pair) {
                schema.find(pair.other()).flatMap(from::laterSelf).ifPresent(moved::add);
            }
            RenamedSchema next = RenamedSchema.of(schema, List.of(renaming), home);
            for (SchemaChange removal : next.displaced()) {
                if (removal instanceof SchemaChange.ObjectChange gone) {
                    displaced.add(new ObjectDiff(gone.object(), Status.REMOVED, List.of(definition(gone))));
                } else {
                    renamed.schema()
                            .laterSelf(first)
                            .ifPresent(now -> add(now.key(), aspect(removal.aspect(), removal.before(), "")));
                }
            }
            schema = next.schema();
        }
        for (DatabaseObject was : moved) {
            renamed.schema()
                    .laterSelf(was)
                    .filter(now -> !now.name().equals(was.name()))
                    .ifPresent(now -> {
                        statuses.put(now.key(), Status.RENAMED);
                        aspects.computeIfAbsent(now.key(), key -> new ArrayList<>())
                                .add(0, aspect("name", was.toString(), now.toString()));
                    });
        }
        columns.forEach((was, origins) -> renamed.schema()
                .laterSelf(was)
                .ifPresent(now -> origins.entrySet().stream()
                        .filter(column -> !column.getKey().equals(column.getValue()))
                        .forEach(column -> add(
                                now.key(),
                                aspect(
                                        "column renamed",
                                        Names.column(column.getValue()),
                                        Names.column(column.getKey()))))));
    }

    private void note(SchemaChange change) {
        if (change instanceof SchemaChange.ObjectChange whole) {
            statuses.put(whole.object(), whole.isAdded() ? Status.ADDED : Status.REMOVED);
            add(whole.object(), definition(whole));
        } else if (change instanceof SchemaChange.PropertyChange option && isCredential(option)) {
            add(change.object(), aspect(change.aspect(), mask(change.before()), mask(change.after())));
        } else {
            add(change.object(), aspect(change.aspect(), change.before(), change.after()));
        }
    }

    private static boolean isCredential(SchemaChange.PropertyChange option) {
        String assignment = option.aspect() + " = ''";
        return !CredentialInSql.masked(assignment).equals(assignment);
    }

    private static String mask(String value) {
        return value.isEmpty() ? "" : "***";
    }

    private static Aspect definition(SchemaChange.ObjectChange whole) {
        String sql = MigrationSql.create(whole.definition(), Create.Mode.PLAIN).stream()
                .map(DdlStep::sql)
                .collect(Collectors.joining(";\n"));
        return aspect(DEFINITION, whole.isAdded() ? "" : sql, whole.isAdded() ? sql : "");
    }

    /** Hidden as a whole, since a secret may have several lines. */
    private static Aspect aspect(String name, String before, String after) {
        return new Aspect(
                name,
                CredentialInSql.masked(Secrets.hide(before)),
                CredentialInSql.masked(Secrets.hide(after)),
                List.of());
    }

    private void add(ObjectKey object, Aspect aspect) {
        aspects.computeIfAbsent(object, key -> new ArrayList<>()).add(aspect);
    }

    private static boolean needsPatch(Aspect aspect) {
        return SQL.contains(aspect.name()) || (aspect.before() + aspect.after()).contains("\n");
    }

    private static List<ObjectDiff> withPatches(List<ObjectDiff> objects, Throwaway scratch) {
        List<Aspect> texts = objects.stream()
                .flatMap(object -> object.aspects().stream())
                .filter(ObjectDiffs::needsPatch)
                .toList();
        Iterator<List<String>> patches = GitText.hunks(
                        texts.stream().map(Aspect::before).toList(),
                        texts.stream().map(Aspect::after).toList(),
                        scratch)
                .iterator();
        List<ObjectDiff> patched = new ArrayList<>();
        for (ObjectDiff object : objects) {
            List<Aspect> own = new ArrayList<>();
            for (Aspect aspect : object.aspects()) {
                own.add(
                        needsPatch(aspect)
                                ? new Aspect(aspect.name(), aspect.before(), aspect.after(), patches.next())
                                : aspect);
            }
            patched.add(new ObjectDiff(object.object(), object.status(), own));
        }
        return patched;
    }
}
