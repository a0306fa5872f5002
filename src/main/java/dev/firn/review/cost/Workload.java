package dev.firn.review.cost;

import dev.firn.deploy.TaskSteps;
import dev.firn.failure.Failure;
import dev.firn.project.DeploySettings;
import dev.firn.project.Environment;
import dev.firn.review.model.Checkout;
import dev.firn.review.model.FeedRoute;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Step;
import dev.firn.sql.ComputeSizes;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Billing;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Options;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What runs by itself once a project is deployed, on which warehouses, and how files reach it. */
public final class Workload {
    /** The statements of one {@code firn load} that need a warehouse. */
    static final int LOAD_STATEMENTS = 14;

    private static final int FILE_MEGABYTES = 10;

    private static final String SETTINGS = "warehouse_size=(?:%s)|generation=[12]|auto_suspend=[0-9]{1,9}"
            .formatted(ComputeSizes.between("XSMALL", "X6LARGE"));

    final Schema schema;

    /** By their objects' ids. Each dynamic table has one, since a suspended one can still be refreshed by hand. */
    final Map<Id, Job> jobs = new HashMap<>();

    /** The root tasks, alerts and dynamic tables that start by the clock or on news. */
    final List<DatabaseObject> starters = new ArrayList<>();

    /** What runs when a file arrives: a load, or the pipes. */
    final List<Job> loaders = new ArrayList<>();

    /** What has news when a file arrives, at no cost to the project. */
    final Set<Id> notifiedByFile = new HashSet<>();

    /** The options of each warehouse that a migration makes or alters, or that a job uses. */
    final SortedMap<String, Options> warehouses = new TreeMap<>();

    /** The warehouses that no migration makes. */
    final Set<String> unmade = new TreeSet<>();

    private final Jobs reader;
    private final List<String> notes = new ArrayList<>();

    private Workload(Checkout checkout, Schema schema, Environment environment) {
        this.schema = schema;
        this.reader = new Jobs(schema);
        Predicate<DatabaseObject> runs = running(checkout, environment);
        List<DatabaseObject> stopped = new ArrayList<>();
        for (DatabaseObject object : schema.objects()) {
            if (object.is(ObjectKind.TASK) || object.is(ObjectKind.ALERT) || object.is(ObjectKind.DYNAMIC_TABLE)) {
                boolean isRunning = runs.test(object);
                if (isRunning || object.is(ObjectKind.DYNAMIC_TABLE)) {
                    jobs.put(object.id(), reader.of(object));
                }
                if (!isRunning) {
                    stopped.add(object);
                } else if (!object.is(ObjectKind.TASK) || (object.isRootTask() && canStart(object))) {
                    starters.add(object);
                }
            }
        }
        findWaysIn(environment);
        findWarehouses(checkout);
        note("Suspended, and so not counted: %s.", stopped);
        note("Counted as one statement each, since their SQL cannot be read: %s.", reader.unread());
    }

    /** Needs no credentials and no connection. */
    public static Workload of(Environment environment) {
        Checkout checkout = Checkout.read(environment);
        return of(checkout, checkout.objects(), environment);
    }

    /** The schema is what the checkout's migrations leave, from empty or from an earlier state. */
    public static Workload of(Checkout checkout, Schema schema, Environment environment) {
        return new Workload(checkout, schema, environment);
    }

    /** Takes a warehouse to be as a text such as {@code etl warehouse_size=medium auto_suspend=60} says. */
    void assume(String text) {
        Matcher parts = Pattern.compile("(?i)\\s*(\"[^\"]+\"|\\S+)((?:\\s+(?:%s))+)\\s*".formatted(SETTINGS))
                .matcher(text);
        String name =
                parts.matches() ? Names.parse(parts.group(1)).map(Name::display).orElse("") : "";
        if (!warehouses.containsKey(name)) {
            throw Failure.badInput(
                    "usage",
                    "--warehouse cannot be '%s'.".formatted(text),
                    "Name one of the project's warehouses (%s), and then any of warehouse_size=medium, generation=1 and auto_suspend=60."
                            .formatted(warehouses.isEmpty() ? "it has none" : String.join(", ", warehouses.keySet())));
        }
        for (String setting : parts.group(2).strip().toUpperCase(Locale.ROOT).split("\\s+", -1)) {
            String[] pair = setting.split("=", -1);
            warehouses.computeIfPresent(name, (key, options) -> options.with(pair[0], Options.Value.word(pair[1])));
        }
        unmade.remove(name);
    }

    /** A month in which so many files arrive each day, evenly spread. */
    public Bill month(FileRate files) {
        return new SimulatedMonth(this, files).bill();
    }

    /** Whether every month is billed alike, which is far quicker to tell than to simulate. */
    public boolean runsLike(Workload other) {
        return course().equals(other.course());
    }

    /** All that {@link SimulatedMonth} reads. */
    private List<Object> course() {
        return List.of(
                Stream.concat(
                                jobs.entrySet().stream()
                                        .sorted(Map.Entry.comparingByKey())
                                        .map(Map.Entry::getValue),
                                loaders.stream())
                        .map(job -> List.of(
                                job.charge(),
                                job.seconds(),
                                job.serverlessCredits(),
                                job.reads(),
                                job.notifies(),
                                job.refreshes()))
                        .toList(),
                schema.objects().stream()
                        .filter(object -> jobs.containsKey(object.id()))
                        .map(object -> List.of(
                                object.id(),
                                starters.contains(object),
                                object.options(),
                                object.parents(),
                                object.conditionText(),
                                dynamicTablesAbove(object.id()).stream()
                                        .map(DatabaseObject::id)
                                        .toList()))
                        .collect(Collectors.toSet()),
                notifiedByFile,
                warehouses);
    }

    /** The warehouses on which something would run, as reports name them. */
    public List<String> usedWarehouses() {
        return Stream.concat(jobs.values().stream(), loaders.stream())
                .map(job -> job.charge().warehouse())
                .filter(warehouse -> !warehouse.isEmpty())
                .distinct()
                .sorted()
                .toList();
    }

    /** What the estimate takes for granted about this project. */
    List<String> notes() {
        return notes;
    }

    List<DatabaseObject> dynamicTablesAbove(Id table) {
        return schema.find(table).stream()
                .flatMap(found -> reader.inputs(found).stream())
                .flatMap(input -> schema.find(input).stream())
                .filter(input -> input.is(ObjectKind.DYNAMIC_TABLE))
                .toList();
    }

    private static boolean canStart(DatabaseObject root) {
        return root.options().has("SCHEDULE") || !root.conditionText().isEmpty();
    }

    private Predicate<DatabaseObject> running(Checkout checkout, Environment environment) {
        List<DatabaseObject> tasks = schema.all(ObjectKind.TASK);
        if (environment.usesCallback()) {
            Predicate<Name> isMarked = TaskSteps.marked(
                    checkout.files().stream().map(SourceFile::migration).toList());
            DeploySettings settings = environment.deploySettings();
            return object -> (object.is(ObjectKind.TASK) && settings.covers(object.name()))
                    ? !isMarked.test(object.name()) && !(object.isRootTask() && settings.keepsRootsSuspended())
                    : object.isStarted();
        }
        if (!tasks.isEmpty() && tasks.stream().noneMatch(DatabaseObject::isStarted)) {
            notes.add("The migrations leave no task running, so all are taken to be started by hand.");
            return object -> object.is(ObjectKind.TASK) || object.isStarted();
        }
        return DatabaseObject::isStarted;
    }

    private void findWaysIn(Environment environment) {
        List<DatabaseObject> pipes = schema.all(ObjectKind.PIPE);
        pipes.stream()
                .filter(DatabaseObject::isStarted)
                .forEach(pipe -> loader(new Charge("", Charge.Kind.PIPE, pipe.toString()), 0, reader.outputs(pipe)));
        if (!loaders.isEmpty()) {
            notes.add("Each pipe loads each file, of %d MB.".formatted(FILE_MEGABYTES));
        }
        List<Id> feeds = FeedRoute.in(schema).stream().map(FeedRoute::rawTable).toList();
        Set<Id> piped = pipes.stream()
                .filter(DatabaseObject::isStarted)
                .flatMap(pipe -> reader.outputs(pipe).stream())
                .collect(Collectors.toSet());
        if (!feeds.isEmpty() && Collections.disjoint(feeds, piped)) {
            environment.pipelineWarehouse().ifPresent(warehouse -> {
                loader(new Charge(warehouse.display(), Charge.Kind.LOADS, ""), LOAD_STATEMENTS, feeds);
                notes.add("Each file comes by one `firn load` of %d statements.".formatted(LOAD_STATEMENTS));
            });
        }
        Set<Id> outside = new TreeSet<>();
        // In a project of feeds, the other tables are ledgers and lists, which commands write.
        reader.followed().stream()
                .filter(id -> id.family() == ObjectKind.STAGE
                        || (feeds.isEmpty()
                                && schema.find(id)
                                        .filter(table -> !table.is(ObjectKind.TABLE))
                                        .isEmpty()))
                .forEach(outside::add);
        Stream.concat(pipes.stream(), schema.all(ObjectKind.TASK).stream())
                .flatMap(writer -> reader.outputs(writer).stream())
                .forEach(outside::remove);
        notifiedByFile.addAll(reader.followersOf(outside));
        note("Each file changes what others fill, whose own credits are not counted: %s.", outside);
    }

    private void loader(Charge charge, int statements, List<Id> tables) {
        loaders.add(new Job(
                charge,
                (double) statements * Billing.STATEMENT.toSeconds(),
                Billing.PIPE_CREDITS_PER_GIGABYTE * FILE_MEGABYTES / 1024,
                news -> true,
                Set.of(),
                reader.followersOf(tables),
                List.of()));
    }

    private void findWarehouses(Checkout checkout) {
        usedWarehouses().forEach(name -> warehouses.put(name, Options.NONE));
        for (Step step : checkout.fromEmpty().steps()) {
            if (step.statement() instanceof Alter alter
                    && alter.kind() == ObjectKind.WAREHOUSE
                    && alter.change() instanceof Alter.SetOptions set) {
                warehouses.computeIfPresent(alter.name().display(), (name, options) -> options.with(set.options()));
            }
        }
        unmade.addAll(warehouses.keySet());
        for (DatabaseObject made : schema.all(ObjectKind.WAREHOUSE)) {
            warehouses.put(made.toString(), made.options());
            unmade.remove(made.toString());
        }
    }

    private void note(String sentence, Collection<?> subjects) {
        if (!subjects.isEmpty()) {
            notes.add(sentence.formatted(Names.list(subjects)));
        }
    }
}
