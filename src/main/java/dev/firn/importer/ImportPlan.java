package dev.firn.importer;

import dev.firn.deploy.TaskSteps;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Namespace;
import dev.firn.schema.ObjectKey;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Timeline;
import dev.firn.schema.ddl.DdlStep;
import dev.firn.schema.ddl.DependencyOrder;
import dev.firn.schema.ddl.MigrationSql;
import dev.firn.schema.diff.ObjectProperties;
import dev.firn.schema.diff.SchemaChange;
import dev.firn.schema.diff.SchemaDiff;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The statements that make a database, in their order and in their files. */
final class ImportPlan {
    private static final String AS_FOUND = "It was so when it was imported.";

    private final ExistingDatabase database;
    private final Schema schema;
    private final Placement placement;
    private final ImportedGrants grants;
    private final boolean usesCallback;
    private final List<String> notes = new ArrayList<>();

    ImportPlan(ExistingDatabase database, boolean usesCallback) {
        this.database = database;
        this.schema = database.schema();
        this.placement = new Placement(database);
        this.grants = new ImportedGrants(database, notes::add);
        this.usesCallback = usesCallback;
    }

    /** Sentences about what is not as it is in the database. Each is also a comment in a script. */
    List<String> notes() {
        return notes;
    }

    /** Flyway makes its own schemas before any migration, and with nothing set. */
    List<ImportedScript> versioned(List<Name> flywaySchemas) {
        Schema stateful = schema.only(placement::isVersioned);
        List<ImportedScript> scripts = new ArrayList<>();
        List<DdlStep> run = new ArrayList<>();
        for (DdlStep step : MigrationSql.ifMissing(stateful.with(List.of()))) {
            boolean isCreate = step.sql().regionMatches(true, 0, "create", 0, "create".length());
            if (isCreate && !run.isEmpty() && !title(run.get(0).object()).equals(title(step.object()))) {
                scripts.add(creation(run));
                run.clear();
            }
            run.add(isCreate ? noted(step) : step);
            if (isCreate
                    && step.object().kind() == ObjectKind.SCHEMA
                    && flywaySchemas.contains(step.object().name())) {
                run.addAll(settings(step.object()));
            }
        }
        if (!run.isEmpty()) {
            scripts.add(creation(run));
        }
        scripts.add(new ImportedScript(
                "grant privileges", "Who may use and who owns each object.", grants.onAll(stateful)));
        scripts.add(new ImportedScript(
                "grant privileges on database", "Who may use the database itself.", grants.onDatabase()));
        scripts.add(new ImportedScript("set states", "What is at work, and what is at rest.", states(stateful)));
        notes.addAll(database.gaps().omissions());
        scripts.add(new ImportedScript(
                "left out",
                "What the database has and these files lack. Add what you need in a later version.",
                database.gaps().omissions().stream()
                        .map(sentence -> new DdlStep(ObjectKey.ACCOUNT, "", DdlStep.Risk.IMPOSSIBLE, sentence))
                        .toList()));
        scripts.removeIf(script -> script.steps().isEmpty());
        return scripts;
    }

    /** One for each object, or for all the overloads of a routine. */
    List<ImportedScript> repeatable() {
        Map<Id, List<DatabaseObject>> definitions = DependencyOrder.of(schema).stream()
                .filter(object -> !placement.isVersioned(object.id()))
                .collect(Collectors.groupingBy(DatabaseObject::id, LinkedHashMap::new, Collectors.toList()));
        return definitions.values().stream()
                .map(overloads -> new ImportedScript(
                        String.join(" ", overloads.get(0).name().parts()),
                        "The %s %s.".formatted(overloads.get(0).kindWords(), overloads.get(0)),
                        overloads.stream().flatMap(this::definition).toList()))
                .toList();
    }

    /** A file format has no COPY GRANTS. */
    private Stream<DdlStep> definition(DatabaseObject object) {
        Create.Mode mode = object.is(ObjectKind.FILE_FORMAT) ? Create.Mode.OR_ALTER : Create.Mode.OR_REPLACE;
        return Stream.concat(MigrationSql.create(object, mode).stream(), grants.onDefinition(object).stream());
    }

    private DdlStep noted(DdlStep create) {
        DatabaseObject object = schema.find(create.object()).orElseThrow();
        Optional<String> doubt = database.gaps().doubt(object.key());
        doubt.ifPresent(notes::add);
        Stream<String> mark = Stream.of("firn:" + TaskSteps.SUSPENDED + " " + AS_FOUND)
                .filter(line -> object.is(ObjectKind.TASK) && !object.isStarted());
        return new DdlStep(
                object.key(),
                object.unfollowed().isEmpty() ? create.sql() : PortableSql.ifNotExists(create.sql(), object.kind()),
                create.risk(),
                Stream.of(doubt.stream(), placement.reason(object.id()).stream(), mark)
                        .flatMap(lines -> lines)
                        .collect(Collectors.joining("\n")));
    }

    private List<DdlStep> settings(ObjectKey key) {
        Schema wanted = schema.only(key.id()::equals).with(List.of());
        Schema bare = Timeline.replay(
                        Schema.EMPTY,
                        List.of(SourceFile.of("Flyway", "create " + key)),
                        new Namespace(database.name().last(), key.name()))
                .end();
        Map<Boolean, List<SchemaChange>> changes = SchemaDiff.between(bare, wanted).stream()
                .collect(Collectors.partitioningBy(change -> ObjectProperties.isModifier(change.aspect())));
        List<DdlStep> steps = new ArrayList<>(MigrationSql.of(bare, wanted, changes.getOrDefault(false, List.of())));
        // No ALTER makes a schema transient, and the one for managed access takes MANAGE GRANTS.
        for (SchemaChange change : changes.getOrDefault(true, List.of())) {
            String note = "The %s is %s. In a new database create it so beforehand, or Flyway makes a plain one."
                    .formatted(key, change.aspect().replace("with ", "under "));
            notes.add(note);
            steps.add(new DdlStep(key, "", DdlStep.Risk.IMPOSSIBLE, note));
        }
        return steps;
    }

    /** The callback starts the tasks that are not marked. A child can be started only while its root rests. */
    private List<DdlStep> states(Schema stateful) {
        List<DdlStep> steps = new ArrayList<>();
        List<DatabaseObject> tasks = stateful.all(ObjectKind.TASK).stream()
                .filter(task -> task.isStarted() && !usesCallback)
                .toList();
        tasks.stream()
                .filter(task ->
                        task.isRootTask() && stateful.below(task).stream().anyMatch(DatabaseObject::isStarted))
                .forEach(root -> steps.add(MigrationSql.state(root.key(), false)));
        tasks.stream()
                .filter(task -> !task.isRootTask())
                .forEach(task -> steps.add(MigrationSql.state(task.key(), true)));
        tasks.stream()
                .filter(DatabaseObject::isRootTask)
                .forEach(task -> steps.add(MigrationSql.state(task.key(), true)));
        for (DatabaseObject object : stateful.definitions()) {
            boolean startsByItself = object.is(ObjectKind.DYNAMIC_TABLE) || object.is(ObjectKind.PIPE);
            if (!object.is(ObjectKind.TASK) && object.isStarted() != startsByItself) {
                DdlStep step = MigrationSql.state(object.key(), object.isStarted());
                String allowance = object.is(ObjectKind.PIPE) ? "firn:allow pipe-stopped " + AS_FOUND : "";
                steps.add(new DdlStep(step.object(), step.sql(), step.risk(), allowance));
            }
        }
        return steps;
    }

    private static ImportedScript creation(List<DdlStep> run) {
        ObjectKey first = run.get(0).object();
        String kinds = first.kind().plural().toLowerCase(Locale.ROOT);
        return new ImportedScript(
                "create " + title(first),
                first.kind().depth() < 3
                        ? "The " + kinds + "."
                        : "The %s of %s.".formatted(kinds, first.name().parent().display()),
                List.copyOf(run));
    }

    private static String title(ObjectKey object) {
        return (object.kind().depth() < 3 ? "" : object.name().parent().last() + " ")
                + object.kind().plural();
    }
}
