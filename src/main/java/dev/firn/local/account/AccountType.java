package dev.firn.local.account;

import dev.firn.local.api.Result;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Features;
import dev.firn.local.session.Listing;
import dev.firn.local.session.ObjectType;
import dev.firn.local.session.OptionRules;
import dev.firn.local.session.Settings;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.parse.Parser;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The objects that hold nothing but options. Sizes, monitors and privileges are checked and recorded, never enforced. */
public record AccountType(ObjectKind kind, OptionRules options) implements ObjectType {
    private static final String MANAGED = "WITH MANAGED ACCESS";

    public static void register(Features features) {
        add(features, ObjectKind.DATABASE, OptionRules::withRetention);
        add(features, ObjectKind.SCHEMA, OptionRules::withRetention);
        add(features, ObjectKind.ROLE, rules -> rules);
        add(
                features,
                ObjectKind.WAREHOUSE,
                rules -> rules.words("WAREHOUSE_SIZE", OptionRules.WAREHOUSE_SIZES)
                        .words("WAREHOUSE_TYPE", "STANDARD|SNOWPARK-OPTIMIZED")
                        .words("SCALING_POLICY", "STANDARD|ECONOMY")
                        .words("RESOURCE_CONSTRAINT", "STANDARD_GEN_[12]")
                        .rule(
                                "GENERATION",
                                value -> value.quoted() && value.text().matches("[12]"))
                        .flags("AUTO_RESUME INITIALLY_SUSPENDED ENABLE_QUERY_ACCELERATION WAIT_FOR_COMPLETION")
                        .numbers(
                                "AUTO_SUSPEND STATEMENT_TIMEOUT_IN_SECONDS STATEMENT_QUEUED_TIMEOUT_IN_SECONDS",
                                0,
                                604_800)
                        .numbers("MIN_CLUSTER_COUNT MAX_CLUSTER_COUNT MAX_CONCURRENCY_LEVEL", 1, 300)
                        .texts("RESOURCE_MONITOR"));
        add(
                features,
                ObjectKind.USER,
                rules -> Settings.withParameters(rules)
                        .words("TYPE", "PERSON|SERVICE")
                        .texts(
                                "LOGIN_NAME DISPLAY_NAME EMAIL DEFAULT_ROLE DEFAULT_WAREHOUSE DEFAULT_NAMESPACE RSA_PUBLIC_KEY RSA_PUBLIC_KEY_2")
                        .flags("DISABLED")
                        .anything("DEFAULT_SECONDARY_ROLES")
                        .rule(
                                "WORKLOAD_IDENTITY",
                                value -> value.nested().containsKey("TYPE")
                                        && Set.of("TYPE", "ISSUER", "SUBJECT", "ARN", "OIDC_AUDIENCE_LIST")
                                                .containsAll(value.nested().keySet())));
        add(
                features,
                ObjectKind.RESOURCE_MONITOR,
                rules -> rules.numbers("CREDIT_QUOTA", 1, Integer.MAX_VALUE)
                        .words("FREQUENCY", "MONTHLY|DAILY|WEEKLY|YEARLY|NEVER")
                        .texts("START_TIMESTAMP END_TIMESTAMP TRIGGERS")
                        .anything("NOTIFY_USERS"));
        add(
                features,
                ObjectKind.STORAGE_INTEGRATION,
                rules -> rules.words("TYPE", "EXTERNAL_STAGE")
                        .words("STORAGE_PROVIDER", "S3")
                        .flags("ENABLED")
                        .texts("STORAGE_AWS_ROLE_ARN STORAGE_AWS_EXTERNAL_ID")
                        .anything("STORAGE_ALLOWED_LOCATIONS STORAGE_BLOCKED_LOCATIONS"));
    }

    private static void add(Features features, ObjectKind kind, UnaryOperator<OptionRules> rules) {
        features.add(new AccountType(kind, rules.apply(OptionRules.of(kind))));
    }

    @Override
    public Entry define(Context context, Create create, Entry fresh) {
        if (kind == ObjectKind.RESOURCE_MONITOR
                && fresh.options().has("FREQUENCY") != fresh.options().has("START_TIMESTAMP")) {
            throw Errors.refused("FREQUENCY and START_TIMESTAMP must be given together.");
        }
        return reconfigure(context, fresh, fresh);
    }

    @Override
    public Entry reconfigure(Context context, Entry before, Entry after) {
        after.options()
                .text("RESOURCE_MONITOR")
                .ifPresent(
                        monitor -> Administration.require(context, ObjectKind.RESOURCE_MONITOR, Name.parse(monitor)));
        return after;
    }

    /** A new database, schema or warehouse becomes the session's current one. */
    @Override
    public void created(Context context, Entry entry) {
        if (kind == ObjectKind.DATABASE) {
            context.run(Parser.statement(
                    "create schema " + entry.name().child("PUBLIC").sql()));
        } else if (kind == ObjectKind.SCHEMA || kind == ObjectKind.WAREHOUSE) {
            SessionCommands.use(context, new Command.Use(kind, entry.name()));
        }
    }

    @Override
    public Result verb(Context context, Entry entry, Alter.Verb verb) {
        if (kind == ObjectKind.SCHEMA && verb.words().matches("(ENABLE|DISABLE) MANAGED ACCESS")) {
            context.transaction().save(entry.withModifier(MANAGED, verb.words().startsWith("ENABLE")));
        } else if (kind == ObjectKind.WAREHOUSE && verb.words().matches("SUSPEND|RESUME( IF SUSPENDED)?")) {
            context.transaction()
                    .save(entry.withModifier("STARTED", verb.words().startsWith("RESUME")));
        } else {
            return ObjectType.super.verb(context, entry, verb);
        }
        return Result.done();
    }

    @Override
    public Listing<Entry> listing(Context context) {
        Listing<Entry> listing =
                new Listing<Entry>().text("name", entry -> entry.name().last());
        if (kind == ObjectKind.WAREHOUSE) {
            listing.text("state", entry -> entry.has("STARTED") ? "STARTED" : "SUSPENDED")
                    .text("size", AccountType::size)
                    .number("auto_suspend", entry -> entry.options().number("AUTO_SUSPEND", 600))
                    .text("auto_resume", entry -> entry.options().flag("AUTO_RESUME", true))
                    .text(
                            "resource_monitor",
                            entry -> entry.options().text("RESOURCE_MONITOR").orElse("null"))
                    .text(
                            "generation",
                            entry -> entry.options().text("GENERATION").orElse("2"));
        } else if (kind == ObjectKind.SCHEMA || kind == ObjectKind.DATABASE) {
            listing.text("database_name", Entry::database)
                    .text("options", entry -> entry.has(MANAGED) ? "MANAGED ACCESS" : "")
                    .text("retention_time", entry -> context.inherited(entry, "DATA_RETENTION_TIME_IN_DAYS", 1));
        }
        return listing.time("created_on", Entry::created)
                .text("owner", Entry::owner)
                .text("comment", Entry::comment);
    }

    /** SHOW spells sizes as X-Small, Small ... X-Large, 2X-Large. */
    private static String size(Entry warehouse) {
        String size = warehouse
                .options()
                .word("WAREHOUSE_SIZE")
                .orElse("XSMALL")
                .replace("-", "")
                .replace("XXX", "3X")
                .replace("XX", "2X")
                .replaceFirst("X([2-6])", "$1X");
        int word = size.indexOf('X') + 1;
        return size.substring(0, word)
                + (word > 0 ? "-" : "")
                + size.charAt(word)
                + size.substring(word + 1).toLowerCase(Locale.ROOT);
    }
}
