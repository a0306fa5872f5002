package dev.firn.doctor;

import dev.firn.doctor.Needs.Use;
import dev.firn.project.Migration;
import dev.firn.schema.GrantReader;
import dev.firn.schema.Id;
import dev.firn.schema.Privilege;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Trees;
import dev.firn.warehouse.Row;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each privilege that the migrations need. Those outside the scratch schema are read, not exercised. */
final class PrivilegeProbes {
    private static final Pattern NOTIFIES =
            Pattern.compile("(?i)(?:notification\\.integration|system\\$send_email)\\(\\s*'([a-z_]\\w*)'");

    private final Checklist list;
    private final Bench bench;
    private final Needs needs;
    private final String role;
    private final Predicate<Use<?>> stillToRun;
    private @Nullable List<Privilege> privileges;

    PrivilegeProbes(Checklist list, Bench bench, Needs needs, List<Migration> pending) {
        this.list = list;
        this.bench = bench;
        this.needs = needs;
        this.role = SessionProbes.role(bench.environment());
        this.stillToRun = use -> use.file().isRepeatable() || pending.contains(use.file());
    }

    void run() {
        if (!needs.unread().isEmpty()) {
            list.note(
                            "other-statements",
                            "The role may run the statements that Firn cannot read.",
                            String.join(", ", needs.unread()))
                    .tryBy(() -> Answer.notTried("What they need is unknown."));
        }
        onAccount();
        onWarehouses();
        onSchemas();
        forAlerts();
        grouped(
                        needs.creating(ObjectKind.STAGE),
                        create -> create.options().text("STORAGE_INTEGRATION").map(Name::parse))
                .forEach((integration, files) -> onObject("INTEGRATION", integration, "USAGE", files, false));
        grouped(
                        needs.all(Command.Grant.class).filter(stillToRun),
                        grant -> Optional.of(grant.grantee()).filter(name -> grant.granteeKind() == ObjectKind.ROLE))
                .forEach(this::grantee);
    }

    private void onAccount() {
        for (ObjectKind kind : List.of(
                ObjectKind.WAREHOUSE,
                ObjectKind.DATABASE,
                ObjectKind.ROLE,
                ObjectKind.USER,
                ObjectKind.STORAGE_INTEGRATION)) {
            global(
                    "CREATE " + kind.words().replace("STORAGE ", ""),
                    needs.creating(kind).filter(stillToRun));
        }
        global("EXECUTE TASK", needs.creating(ObjectKind.TASK));
        global(
                "EXECUTE MANAGED TASK",
                needs.creating(ObjectKind.TASK)
                        .filter(use -> !use.statement().options().has("WAREHOUSE")));
        String files = Needs.files(Stream.concat(
                        needs.all(Alter.class)
                                .filter(use -> use.statement().change() instanceof Alter.Verb verb
                                        && verb.words().equals("ENABLE MANAGED ACCESS")),
                        needs.all(Command.Grant.class)
                                .filter(use -> use.statement().bulk().equals("FUTURE IN DATABASE")))
                .filter(stillToRun));
        if (!files.isEmpty()) {
            list.require("manage-grants", "The role has MANAGE GRANTS.", files)
                    .after(SessionProbes.SIGN_IN)
                    .otherwise(
                            "That privilege lets a role grant itself any other. Instead, have an administrator create the schema with"
                                    + " managed access, and grant on the future objects of such schemas only.")
                    .tryBy(() -> held(() -> has(Optional.empty(), "MANAGE GRANTS")));
        }
    }

    /** A deploy passes without the last two, and then every evaluation fails. */
    private void forAlerts() {
        global("EXECUTE ALERT", needs.creating(ObjectKind.ALERT));
        global(
                "EXECUTE MANAGED ALERT",
                needs.creating(ObjectKind.ALERT)
                        .filter(use -> !use.statement().options().has("WAREHOUSE")));
        String files = Needs.files(needs.creating(ObjectKind.ALERT)
                .filter(use -> lower(text(use.statement())).contains("snowflake.alert.")));
        if (!files.isEmpty()) {
            list.require("alert-viewer", "The role has the database role SNOWFLAKE.ALERT_VIEWER.", files)
                    .after(SessionProbes.SIGN_IN)
                    .mendedBy("grant database role snowflake.alert_viewer to role %s;".formatted(role))
                    .tryBy(() -> held(
                            () -> hasOrOwns(ObjectKind.DATABASE_ROLE, Name.of("SNOWFLAKE", "ALERT_VIEWER"), "USAGE")));
        }
        grouped(
                        needs.creating(ObjectKind.ALERT),
                        alert -> NOTIFIES.matcher(text(alert))
                                .results()
                                .findFirst()
                                .map(call -> Name.parse(call.group(1))))
                .forEach((integration, users) -> onObject("INTEGRATION", integration, "USAGE", users, false));
    }

    private static String text(Create alert) {
        return Trees.find(alert, Fragment.class).stream().map(Fragment::text).collect(Collectors.joining("\n"));
    }

    private void global(String privilege, Stream<? extends Use<?>> uses) {
        String files = Needs.files(uses);
        if (!files.isEmpty()) {
            list.require(id(privilege), "The role has " + privilege + " on the account.", files)
                    .after(SessionProbes.SIGN_IN)
                    .mendedBy("grant %s on account to role %s;".formatted(lower(privilege), role))
                    .tryBy(() -> held(() -> has(Optional.empty(), privilege)));
        }
    }

    private void onWarehouses() {
        Map<String, Map<Name, String>> wanted = new LinkedHashMap<>();
        wanted.put(
                "USAGE",
                grouped(
                        needs.all(Create.class),
                        create -> create.options().text("WAREHOUSE").map(Name::parse)));
        wanted.put(
                "MODIFY",
                grouped(
                        needs.all(Alter.class).filter(stillToRun),
                        alter -> Optional.of(alter.name()).filter(name -> alter.kind() == ObjectKind.WAREHOUSE)));
        wanted.put(
                "OWNERSHIP",
                grouped(
                        needs.all(Command.Grant.class).filter(stillToRun),
                        grant -> Optional.ofNullable(grant.on()).filter(name -> grant.kind() == ObjectKind.WAREHOUSE)));
        wanted.forEach((privilege, warehouses) -> warehouses.forEach((warehouse, files) -> onObject(
                "WAREHOUSE",
                warehouse,
                privilege,
                files,
                needs.creating(ObjectKind.WAREHOUSE)
                        .filter(stillToRun)
                        .anyMatch(use -> use.statement().name().equals(warehouse)))));
    }

    private void onObject(String type, Name object, String privilege, String files, boolean createdByMigration) {
        list.require(
                        id(privilege + " " + object.display()),
                        "The role has %s on the %s %s.".formatted(privilege, lower(type), object),
                        files)
                .after(SessionProbes.SIGN_IN)
                .mendedBy("grant %s on %s %s to role %s%s;"
                        .formatted(
                                lower(privilege),
                                lower(type),
                                object,
                                role,
                                privilege.equals("OWNERSHIP") ? " copy current grants" : ""))
                .tryBy(() -> createdByMigration
                                && shown("warehouses like %s", object).isEmpty()
                        ? Answer.notTried(
                                "The role sees no such warehouse. A migration creates it, under no cap, unless another role has one of that name.")
                        : held(() -> hasOrOwns(ObjectKind.valueOf(type), object, privilege)));
    }

    private void onSchemas() {
        Name history = bench.environment().historySchema();
        Map<Name, String> used = new TreeMap<>(grouped(
                needs.all(Create.class).filter(stillToRun),
                create -> Optional.of(create.name())
                        .filter(name -> create.kind().depth() == 3 && name.size() == 2)
                        .map(Name::parent)));
        used.merge(history, "Flyway's history", (files, own) -> own + ", " + files);
        String database = SessionProbes.setting(bench.environment(), "db");
        used.forEach((schema, files) -> list.require(
                        id("schema " + schema.display()),
                        "The role owns the schema %s, or will create it.".formatted(schema),
                        files)
                .after(SessionProbes.DATABASE)
                .mendedBy(
                        "create schema if not exists %1$s.%2$s with managed access; grant ownership on schema %1$s.%2$s to role %3$s copy current grants;"
                                .formatted(database, schema, role))
                .tryBy(() -> existing(schema).isEmpty()
                        ? Answer.holdsIf(
                                schema.equals(history)
                                        || creations(schema).findAny().isPresent(),
                                "The role sees no such schema, and no migration creates it.")
                        : held(() -> mayCreateIn(schema))));
        grouped(
                        needs.all(Command.Grant.class).filter(stillToRun),
                        grant -> Optional.ofNullable(grant.on())
                                .filter(name -> grant.bulk().equals("FUTURE"))
                                .map(name -> name.tail(1)))
                .forEach((schema, files) -> list.require(
                                id("managed access " + schema.display()),
                                "The schema %s has or will have managed access, so its owner may grant on future objects."
                                        .formatted(schema),
                                files)
                        .after(SessionProbes.DATABASE)
                        .mendedBy(
                                list.holds(SessionProbes.DATABASE)
                                                && existing(schema).isPresent()
                                        ? "alter schema %s.%s enable managed access;".formatted(database, schema)
                                        : "create schema %1$s.%2$s with managed access; grant ownership on schema %1$s.%2$s to role %3$s;"
                                                .formatted(database, schema, role))
                        .tryBy(() -> isManaged(schema)
                                ? Answer.HOLDS
                                : held(
                                        () -> managesGrantsIn(schema),
                                        "It has not, or would not have, and the role lacks MANAGE GRANTS.")));
    }

    /** A role that does not own the schema can still hold each CREATE privilege that the migrations use there. */
    private boolean mayCreateIn(Name schema) {
        Stream<ObjectKind> kinds = needs.all(Create.class)
                .filter(stillToRun)
                .map(Use::statement)
                .filter(create ->
                        create.kind().depth() == 3 && create.name().parent().equals(schema))
                .map(Create::kind);
        return Stream.concat(
                        kinds,
                        Stream.of(ObjectKind.TABLE)
                                .filter(kind ->
                                        schema.equals(bench.environment().historySchema())))
                .allMatch(kind -> hasOrOwns(ObjectKind.SCHEMA, schema, "CREATE " + kind.words()));
    }

    private boolean isManaged(Name schema) {
        return existing(schema)
                .map(row -> row.optionalText("options").orElse("").contains("MANAGED ACCESS"))
                .orElseGet(() -> !schema.equals(bench.environment().historySchema())
                        && creations(schema)
                                .anyMatch(create -> create.modifiers().contains("WITH MANAGED ACCESS")));
    }

    private void grantee(Name other, String files) {
        if (needs.creating(ObjectKind.ROLE)
                .noneMatch(use -> use.statement().name().equals(other))) {
            list.require(id("role " + other.display()), "The role " + other + " exists and can be granted to.", files)
                    .after(Bench.SCHEMA)
                    .mendedBy("create role " + other + ";")
                    .tryBy(bench.accept("grant usage on schema {schema} to role " + other.sql()));
        }
    }

    private Stream<Create> creations(Name schema) {
        return needs.creating(ObjectKind.SCHEMA)
                .map(Use::statement)
                .filter(create -> create.name().tail(1).equals(schema));
    }

    private Optional<Row> existing(Name schema) {
        return shown(
                "schemas like %s in database "
                        + bench.warehouse().database().sql().replace("%", "%%"),
                schema);
    }

    private Optional<Row> shown(String listing, Name name) {
        return bench.warehouse().query("show " + listing.formatted(Quoting.literal(name.last()))).stream()
                .filter(row -> row.text("name").equals(name.last()))
                .findFirst();
    }

    /** On the account, the schema or its database. Owning those does not confer it. */
    private boolean managesGrantsIn(Name schema) {
        return has(Optional.empty(), "MANAGE GRANTS")
                || has(Optional.of(Id.of(ObjectKind.SCHEMA, schema)), "MANAGE GRANTS")
                || has(Optional.of(Id.of(ObjectKind.DATABASE, bench.warehouse().database())), "MANAGE GRANTS");
    }

    private boolean hasOrOwns(ObjectKind kind, Name object, String privilege) {
        return Stream.of(privilege, Privilege.OWNERSHIP).anyMatch(name -> has(Optional.of(Id.of(kind, object)), name));
    }

    /** Through the session's role or one below it. */
    private boolean has(Optional<Id> on, String privilege) {
        if (privileges == null) {
            privileges = new GrantReader(
                            bench.warehouse(), bench.warehouse().database().last())
                    .heldBy(Name.of(bench.run("select current_role()")));
        }
        return privileges.stream()
                .anyMatch(held -> held.on().equals(on) && held.name().equals(privilege));
    }

    private Answer held(BooleanSupplier test) {
        return held(test, "Neither the role nor one below it has that.");
    }

    private Answer held(BooleanSupplier test, String otherwise) {
        if (bench.environment().isLocal() && !Boolean.parseBoolean(bench.run("select system$enforces_privileges()"))) {
            return Answer.notTried(
                    "This local warehouse was not made by a bootstrap script, and enforces no privileges.");
        }
        return Answer.holdsIf(test.getAsBoolean(), otherwise);
    }

    /** The files that name each object. */
    private static <S> Map<Name, String> grouped(Stream<Use<S>> uses, Function<S, Optional<Name>> object) {
        Map<Name, List<Use<S>>> groups = new TreeMap<>();
        uses.forEach(use -> object.apply(use.statement())
                .ifPresent(name ->
                        groups.computeIfAbsent(name, key -> new ArrayList<>()).add(use)));
        Map<Name, String> files = new TreeMap<>();
        groups.forEach((name, group) -> files.put(name, Needs.files(group.stream())));
        return files;
    }

    private static String id(String words) {
        return lower(words).replace(' ', '-');
    }

    private static String lower(String words) {
        return words.toLowerCase(Locale.ROOT);
    }
}
