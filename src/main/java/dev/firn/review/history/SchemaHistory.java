package dev.firn.review.history;

import dev.firn.failure.Failure;
import dev.firn.intake.columns.Spelling;
import dev.firn.project.Environment;
import dev.firn.review.model.Checkout;
import dev.firn.review.report.PlainText;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.Step;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The history of every object that the migrations have ever made or changed. It needs no database. */
public final class SchemaHistory {
    private static final int NEAR_NAMES = 5;

    private final Checkout checkout;
    private final FileHistory files;
    private final Lifeline.Index<Id> objects = new Lifeline.Index<>();
    private final RepeatableEvents repeatables;

    /**
     * An object or a column that a name may mean.
     *
     * @param exists whether the migrations build it today
     * @param object the lifeline of the object, or of the column's object
     */
    record Subject(
            String kind,
            String name,
            boolean exists,
            List<String> formerNames,
            List<HistoryEvent> events,
            Lifeline<Id> object) {}

    public SchemaHistory(Environment environment, Checkout checkout) {
        this.checkout = checkout;
        this.files = new FileHistory(environment, checkout.files());
        VersionedEvents versions = new VersionedEvents(objects, files);
        Schema versioned = Schema.EMPTY;
        for (Step step : checkout.fromEmpty().steps()) {
            if (!step.file().isRepeatable()) {
                versions.add(step);
                versioned = step.after();
            }
        }
        this.repeatables = new RepeatableEvents(objects, versioned, checkout.home(), environment.project());
        Set<String> versionedFiles = checkout.files().stream()
                .filter(file -> !file.isRepeatable())
                .map(files::path)
                .collect(Collectors.toSet());
        files.edits().stream()
                .filter(edit -> !versionedFiles.contains(edit.file()))
                .collect(Collectors.groupingBy(FileHistory.Edit::revision, LinkedHashMap::new, Collectors.toList()))
                .forEach(repeatables::add);
    }

    /** What makes it less than complete. */
    public List<String> caveats() {
        return files.caveats();
    }

    /** Of an object that exists. */
    public Lifeline<Id> of(Id object) {
        return objects.at(object);
    }

    /** Of each of its columns that exist, by name. */
    public Function<String, Lifeline<String>> ofColumns(Id object) {
        return columns(of(object))::at;
    }

    List<FileHistory.Edit> edits() {
        return files.edits();
    }

    boolean isInGit() {
        return edits().stream().anyMatch(edit -> !edit.revision().id().isEmpty());
    }

    Set<String> repeatablesOf(Lifeline<Id> object) {
        return Stream.concat(object.formerNames().stream(), Stream.of(object.name()))
                .flatMap(id -> repeatables.descriptions(id).stream())
                .collect(Collectors.toSet());
    }

    private static Lifeline.Index<String> columns(Lifeline<Id> object) {
        Lifeline.Index<String> columns = new Lifeline.Index<>();
        for (HistoryEvent event : object.events()) {
            for (HistoryEvent.ColumnEvent column : event.columns()) {
                if (!column.former().equals(column.name())) {
                    columns.rename(Map.of(column.former(), column.name()));
                }
                columns.at(column.name()).add(event.about(column));
            }
        }
        return columns;
    }

    /** Every object that has or had the name, in full or without its schema; failing that, every such column. */
    List<Subject> find(String text) {
        Name name = Names.parse(text)
                .orElseThrow(
                        () -> Failure.badInput(
                                "unknown-object",
                                "'%s' is not a name.".formatted(PlainText.printable(text)),
                                "Write it as in SQL: schema.object or schema.object.column, with a \"Quoted Part\" in double quotes."));
        List<Subject> found = new ArrayList<>();
        List<Lifeline<Id>> named = named(name);
        named.forEach(object -> found.add(subject(object)));
        List<Lifeline<Id>> owners = name.size() > 1 && found.isEmpty() ? named(name.parent()) : List.of();
        for (Lifeline<Id> object : owners) {
            Lifeline.Index<String> columns = columns(object);
            columns.named(name.last()::equals)
                    .forEach(column -> found.add(new Subject(
                            "column",
                            object.name() + "." + Names.column(column.name()),
                            columns.holdsItsName(column)
                                    && current(object)
                                            .flatMap(now -> now.shape().column(column.name()))
                                            .isPresent(),
                            column.formerNames().stream().map(Names::column).toList(),
                            column.events(),
                            object)));
        }
        if (found.isEmpty()) {
            throw unknown(name, owners);
        }
        return found;
    }

    private List<Lifeline<Id>> named(Name written) {
        Name name = written.size() > 1
                        && written.parts().get(0).equals(checkout.home().database())
                ? written.tail(written.size() - 1)
                : written;
        for (Predicate<Id> means : List.<Predicate<Id>>of(
                id -> id.name().equals(written),
                id -> id.name().equals(name),
                id -> id.name().tail(name.size()).equals(name))) {
            List<Lifeline<Id>> found = objects.named(means);
            if (!found.isEmpty()) {
                return found;
            }
        }
        return List.of();
    }

    private Subject subject(Lifeline<Id> object) {
        Stream<Create> creations = object.events().stream()
                .flatMap(event -> event.actions().stream())
                .flatMap(action -> action.statement() instanceof Create create ? Stream.of(create) : Stream.empty());
        ObjectKind kind = current(object)
                .map(DatabaseObject::kind)
                .or(() -> creations.map(Create::kind).reduce((earlier, later) -> later))
                .orElse(object.name().family());
        return new Subject(
                Names.words(kind),
                object.name().toString(),
                current(object).isPresent(),
                object.formerNames().stream().map(Id::toString).toList(),
                object.events(),
                object);
    }

    private Optional<DatabaseObject> current(Lifeline<Id> object) {
        return checkout.objects().find(object.name()).filter(now -> objects.holdsItsName(object));
    }

    private Failure unknown(Name name, List<Lifeline<Id>> owners) {
        List<Lifeline<Id>> relations = owners.stream()
                .filter(owner -> owner.name().family() == ObjectKind.TABLE)
                .toList();
        String wanted = name.display().toLowerCase(Locale.ROOT);
        Map<Name, Integer> distances = new TreeMap<>();
        for (Lifeline<Id> object : relations.isEmpty() ? objects.named(any -> true) : relations) {
            Name own = object.name().name();
            Stream.concat(
                            Stream.of(own),
                            columns(object).named(any -> true).stream().map(column -> own.child(column.name())))
                    .filter(known -> relations.isEmpty() || !known.equals(own))
                    // Of two that are as near, an object is likelier to be meant than a column.
                    .forEach(known -> distances.put(
                            known,
                            (known.equals(own) ? 0 : 1)
                                    + 2
                                            * Spelling.distance(
                                                    wanted,
                                                    known.tail(name.size())
                                                            .display()
                                                            .toLowerCase(Locale.ROOT)
                                                            .replace("\"", ""))));
        }
        List<String> near = distances.entrySet().stream()
                .filter(known -> !relations.isEmpty() || known.getValue() <= wanted.length())
                .sorted(Map.Entry.comparingByValue())
                .limit(NEAR_NAMES)
                .map(known -> PlainText.printable(known.getKey().display()))
                .toList();
        String reason = relations.isEmpty()
                ? "no migration makes or changes anything called %s.".formatted(name.display())
                : "no migration gives %s a column %s."
                        .formatted(relations.get(0).name(), Names.column(name.last()));
        return Failure.badInput(
                "unknown-object",
                PlainText.printable(reason),
                near.isEmpty()
                        ? "`firn schema` lists the objects. Another environment may have other migrations: name it with --env."
                        : "The nearest names are: " + String.join(", ", near) + ".");
    }
}
