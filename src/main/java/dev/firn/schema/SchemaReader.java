package dev.firn.schema;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import dev.firn.sql.tree.Options;
import dev.firn.warehouse.Pipes;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.ScratchSchemas;
import dev.firn.warehouse.Task;
import dev.firn.warehouse.Tasks;
import dev.firn.warehouse.Warehouse;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads the session's database as a {@link Schema}, without its privileges, which {@link GrantReader} gives. GET_DDL's
 * text is replayed as a migration would be, and SHOW adds what that leaves out. Nothing is written.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/functions/get_ddl">GET_DDL</a>
 */
public final class SchemaReader {
    /** In an order that mostly puts what is read before its readers. */
    private static final List<ObjectKind> LISTED = List.of(
            ObjectKind.TAG,
            ObjectKind.MASKING_POLICY,
            ObjectKind.ROW_ACCESS_POLICY,
            ObjectKind.SEQUENCE,
            ObjectKind.FILE_FORMAT,
            ObjectKind.STAGE,
            ObjectKind.SECRET,
            ObjectKind.NETWORK_RULE,
            ObjectKind.TABLE,
            ObjectKind.DYNAMIC_TABLE,
            ObjectKind.VIEW,
            ObjectKind.STREAM,
            ObjectKind.PIPE,
            ObjectKind.TASK,
            ObjectKind.ALERT);

    private static final List<ObjectKind> BY_SHOW_ALONE = List.of(
            ObjectKind.SCHEMA,
            ObjectKind.DATABASE_ROLE,
            ObjectKind.WAREHOUSE,
            ObjectKind.STAGE,
            ObjectKind.NETWORK_RULE);

    private static final int TEXTS_AT_ONCE = 25;

    private final Warehouse warehouse;
    private final Predicate<Id> wanted;
    private final Namespace home;
    private final ReportedOptions options;
    private final Map<Id, Instant> created = new HashMap<>();
    private final SortedMap<ObjectKey, String> unread = new TreeMap<>();
    private final Map<ObjectKey, String> texts = new HashMap<>();
    private Schema schema = Schema.EMPTY;

    /** Reads the wanted objects of the database, and those of the named warehouses that exist. */
    public SchemaReader(Warehouse warehouse, Predicate<Id> wanted, Collection<Name> warehouses) {
        this.warehouse = warehouse;
        this.wanted = wanted.and(SchemaReader::isUsers);
        this.home = new Namespace(warehouse.database().last(), Name.of("PUBLIC"));
        List<Row> schemas = show("schemas");
        this.options = new ReportedOptions(warehouse, schemas);
        for (Name name : warehouses) {
            warehouse.query("show warehouses like " + Quoting.literal(name.last())).stream()
                    .filter(row -> row.text("name").equals(name.last()))
                    .forEach(row -> add(new ObjectKey(ObjectKind.WAREHOUSE, name, ""), row));
        }
        schemas.forEach(row -> add(new ObjectKey(ObjectKind.SCHEMA, Name.of(row.text("name")), ""), row));
        GrantReader.ifAllowed(
                        warehouse,
                        "show database roles in database "
                                + warehouse.database().sql())
                .forEach(row -> add(new ObjectKey(ObjectKind.DATABASE_ROLE, Name.of(row.text("name")), ""), row));
        for (ObjectKind kind : LISTED) {
            addAll(
                    show(kind.plural()).stream()
                            .filter(row -> kind != ObjectKind.TABLE || isPlainTable(row))
                            .toList(),
                    row -> new ObjectKey(kind, row.objectName(), ""));
            if (kind == ObjectKind.TABLE) {
                addRoutines(ObjectKind.FUNCTION);
            }
        }
        addRoutines(ObjectKind.PROCEDURE);
        Tasks.list(warehouse, List.of()).forEach(this::link);
    }

    public Schema schema() {
        return schema;
    }

    /** With every parameter that is set on a schema or a table itself, which takes one more statement for each. */
    public Schema schemaWithParameters() {
        schema.definitions().stream()
                .filter(object -> object.is(ObjectKind.SCHEMA) || object.is(ObjectKind.TABLE))
                .filter(object -> !unread.containsKey(object.key()))
                .forEach(object -> edit(object.key(), options::addOwnParameters));
        return schema;
    }

    /** The objects of which only the kind and the name are known, each with the reason. */
    public SortedMap<ObjectKey, String> unread() {
        return unread;
    }

    public boolean isYoungerThan(Id object, Instant time) {
        return created.getOrDefault(object, time).isAfter(time);
    }

    /** Every database has PUBLIC and INFORMATION_SCHEMA. */
    private static boolean isUsers(Id id) {
        String first = id.name().parts().get(0);
        return id.family().depth() == 1
                || !(first.equals("INFORMATION_SCHEMA")
                        || first.startsWith(ScratchSchemas.PREFIX)
                        || (id.family() == ObjectKind.SCHEMA && first.equals("PUBLIC")));
    }

    private static boolean isPlainTable(Row row) {
        return !row.shown("is_dynamic").equals(Optional.of("Y"))
                && !row.text("kind").equals("TEMPORARY");
    }

    private List<Row> show(String kinds) {
        return warehouse.query(
                "show " + kinds + " in database " + warehouse.database().sql());
    }

    private void addRoutines(ObjectKind kind) {
        String word = Names.words(kind);
        addAll(warehouse.query("select * from information_schema." + word + "s"), row -> {
            String types = row.text("argument_signature")
                    .replaceAll("(?<=\\(|, )(\"[^\"]*\"|[A-Z_]\\S*) (?=[A-Z])", "")
                    .replaceAll("(?<!VECTOR)(?<=\\w)\\([0-9, ]*\\)", "");
            return new ObjectKey(kind, Name.of(row.text(word + "_schema"), row.text(word + "_name")), types);
        });
    }

    private void addAll(List<Row> rows, Function<Row, ObjectKey> key) {
        List<ObjectKey> asked = rows.stream()
                .map(key)
                .filter(one -> wanted.test(one.id()) && !BY_SHOW_ALONE.contains(one.kind()))
                .filter(one -> one.kind() != ObjectKind.SECRET)
                .toList();
        for (int from = 0; from < asked.size(); from += TEXTS_AT_ONCE) {
            fetch(asked.subList(from, Math.min(from + TEXTS_AT_ONCE, asked.size())));
        }
        rows.forEach(row -> add(key.apply(row), row));
    }

    /** One object that the role is not shown fails the statement, so each is then asked for by itself. */
    private void fetch(List<ObjectKey> keys) {
        List<Row> answer = GrantReader.ifAllowed(
                warehouse,
                IntStream.range(0, keys.size())
                        .mapToObj(index -> getDdl(keys.get(index)) + " as ddl" + index)
                        .collect(Collectors.joining(", ", "select ", "")));
        for (int index = 0; index < keys.size(); index++) {
            ObjectKey key = keys.get(index);
            if (!answer.isEmpty()) {
                answer.get(0).optionalText("ddl" + index).ifPresent(text -> texts.put(key, text));
            } else if (keys.size() > 1) {
                fetch(List.of(key));
            }
        }
    }

    private static String getDdl(ObjectKey key) {
        return "get_ddl('%s', %s, true)"
                .formatted(
                        key.kind().name().endsWith("POLICY")
                                ? "POLICY"
                                : key.kind().name(),
                        Quoting.literal(key.name().sql() + key.signature()));
    }

    private void add(ObjectKey key, Row row) {
        if (!wanted.test(key.id())) {
            return;
        }
        row.optionalInstant(row.has("created") ? "created" : "created_on")
                .ifPresent(time -> created.put(key.id(), time));
        // A routine needs its arguments to be told from its overloads, even if nothing else of it is known.
        String bare = "create " + key.kind().words() + " " + key.name().sql()
                + (key.kind().isRoutine() ? row.text("argument_signature") + " returns variant as ''" : "");
        Optional<SourceFile> text = BY_SHOW_ALONE.contains(key.kind()) ? Optional.empty() : ddl(key);
        Optional<SourceFile> parsed = text.filter(
                file -> !file.actions().isEmpty() && file.actions().stream().noneMatch(Action::isOutline));
        if (text.isPresent() && parsed.isEmpty()) {
            unread.put(
                    key,
                    text.get().unread().stream()
                            .map(SourceFile.Unread::reason)
                            .findFirst()
                            .orElse("it has no text"));
        }
        SourceFile file = parsed.orElseGet(() -> SourceFile.of(key.toString(), bare));
        schema = Timeline.replay(schema, List.of(file), home).end();
        edit(key, object -> {
            if (unread.containsKey(key)) {
                object.unfollowed = text.map(SourceFile::actions)
                        .filter(own -> !own.isEmpty())
                        .orElse(file.actions());
            }
            options.add(object, row);
            addState(object, row);
        });
    }

    private Optional<SourceFile> ddl(ObjectKey key) {
        if (key.kind() == ObjectKind.SECRET) {
            unread.put(key, "GET_DDL has no text for its kind");
            return Optional.empty();
        }
        Optional<String> text = Optional.ofNullable(texts.remove(key));
        if (text.isEmpty()) {
            unread.put(key, "the role is not shown its text");
        }
        // A role without the APPLY privileges learns that there is a tag or a policy, and not which.
        return text.map(ddl -> ddl.replaceAll("#(?<=POLICY #|\\(#|, #)UNKNOWN_(POLICY|TAG)", "\"$0\""))
                .map(ddl -> SourceFile.of(key.toString(), ddl));
    }

    private void addState(DatabaseObject object, Row row) {
        if (object.is(ObjectKind.SCHEMA)) {
            String flags = row.shown("options").orElse("").replace("MANAGED", "WITH MANAGED");
            object.modifiers = Stream.of("TRANSIENT", "WITH MANAGED ACCESS")
                    .filter(flags::contains)
                    .toList();
        } else if (object.is(ObjectKind.STREAM)) {
            row.shown("table_name")
                    .flatMap(Names::parse)
                    .filter(source -> source.size() == 3)
                    .ifPresent(source -> object.source =
                            home.id(object.streamSource().map(Id::family).orElse(ObjectKind.TABLE), source));
        } else if (object.is(ObjectKind.PIPE) && !unread.containsKey(object.key())) {
            object.options = object.options.with(
                    "PIPE_EXECUTION_PAUSED",
                    Options.Value.word(Pipes.state(warehouse, object.name()).equals("PAUSED") ? "TRUE" : "FALSE"));
        }
        String state = row.shown("scheduling_state")
                .or(() -> row.shown("state"))
                .orElse("")
                .toUpperCase(Locale.ROOT);
        object.started = object.kind().depth() == 3
                && List.of("STARTED", "ACTIVE", "RUNNING").contains(state);
    }

    private void link(Task task) {
        edit(new ObjectKey(ObjectKind.TASK, task.name(), ""), object -> {
            object.parents = task.parents().stream()
                    .map(parent -> Id.of(ObjectKind.TASK, parent))
                    .toList();
            task.finalizes()
                    .ifPresent(
                            root -> object.options = object.options.with("FINALIZE", Options.Value.word(root.sql())));
        });
    }

    private void edit(ObjectKey key, Consumer<DatabaseObject> change) {
        schema.find(key.id()).ifPresent(object -> schema = schema.with(object.withOverload(key.signature(), change)));
    }
}
