package dev.firn.local.account;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Features;
import dev.firn.local.session.Listing;
import dev.firn.local.session.ObjectType;
import dev.firn.local.session.OptionRules;
import dev.firn.local.store.Entry;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Options;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The objects that connect an account to the world outside. They are checked and recorded, and reach nothing. */
public record Integrations(ObjectKind kind, OptionRules options, List<String> required) implements ObjectType {
    /** What is never written to the state folder. */
    private static final List<String> SECRETS =
            List.of("PASSWORD", "SECRET_STRING", "OAUTH_REFRESH_TOKEN", "OAUTH_CLIENT_SECRET", "API_KEY");

    public static void register(Features features) {
        add(features, ObjectKind.INTEGRATION, "", rules -> rules);
        add(
                features,
                ObjectKind.STORAGE_INTEGRATION,
                "",
                rules -> rules.words("TYPE", "EXTERNAL_STAGE")
                        .words("STORAGE_PROVIDER", "S3|S3CHINA|S3GOV|GCS|AZURE")
                        .flags("ENABLED USE_PRIVATELINK_ENDPOINT")
                        .texts("STORAGE_AWS_ROLE_ARN STORAGE_AWS_EXTERNAL_ID STORAGE_AWS_OBJECT_ACL AZURE_TENANT_ID")
                        .anything("STORAGE_ALLOWED_LOCATIONS STORAGE_BLOCKED_LOCATIONS"));
        add(
                features,
                ObjectKind.NOTIFICATION_INTEGRATION,
                "TYPE ENABLED",
                rules -> rules.words("TYPE", "EMAIL|QUEUE|WEBHOOK")
                        .words("DIRECTION", "INBOUND|OUTBOUND")
                        .words("NOTIFICATION_PROVIDER", "AWS_SNS|AZURE_EVENT_GRID|AZURE_STORAGE_QUEUE|GCP_PUBSUB")
                        .flags("ENABLED")
                        .texts(
                                "DEFAULT_SUBJECT WEBHOOK_URL WEBHOOK_SECRET WEBHOOK_BODY_TEMPLATE AWS_SNS_TOPIC_ARN AWS_SNS_ROLE_ARN")
                        .texts("AZURE_STORAGE_QUEUE_PRIMARY_URI AZURE_EVENT_GRID_TOPIC_ENDPOINT AZURE_TENANT_ID")
                        .texts("GCP_PUBSUB_SUBSCRIPTION_NAME GCP_PUBSUB_TOPIC_NAME")
                        .rule(
                                "ALLOWED_RECIPIENTS DEFAULT_RECIPIENTS",
                                value -> value.text().isEmpty() && value.items().size() <= 50)
                        .anything("WEBHOOK_HEADERS"));
        add(
                features,
                ObjectKind.API_INTEGRATION,
                "API_PROVIDER API_ALLOWED_PREFIXES ENABLED",
                rules -> rules.flags("ENABLED")
                        .texts(
                                "API_PROVIDER API_AWS_ROLE_ARN API_KEY AZURE_TENANT_ID AZURE_AD_APPLICATION_ID GOOGLE_AUDIENCE")
                        .anything(
                                "API_ALLOWED_PREFIXES API_BLOCKED_PREFIXES ALLOWED_AUTHENTICATION_SECRETS API_USER_AUTHENTICATION"));
        add(
                features,
                ObjectKind.EXTERNAL_ACCESS_INTEGRATION,
                "ALLOWED_NETWORK_RULES ENABLED",
                rules -> rules.flags("ENABLED")
                        .anything(
                                "ALLOWED_NETWORK_RULES ALLOWED_AUTHENTICATION_SECRETS ALLOWED_API_AUTHENTICATION_INTEGRATIONS"));
        add(
                features,
                ObjectKind.SECURITY_INTEGRATION,
                "TYPE",
                rules -> rules.words("TYPE", "OAUTH|EXTERNAL_OAUTH|SAML2|SCIM|API_AUTHENTICATION")
                        .flags("ENABLED SYNC_PASSWORD")
                        .texts("AUTH_TYPE SCIM_CLIENT RUN_AS_ROLE NETWORK_POLICY")
                        .anything(
                                "BLOCKED_ROLES_LIST PRE_AUTHORIZED_ROLES_LIST ALLOWED_USER_DOMAINS ALLOWED_EMAIL_PATTERNS")
                        .family("OAUTH_ EXTERNAL_OAUTH_ SAML2_"));
        add(
                features,
                ObjectKind.NETWORK_RULE,
                "TYPE VALUE_LIST",
                rules -> rules.texts("TYPE MODE").anything("VALUE_LIST"));
        add(
                features,
                ObjectKind.NETWORK_POLICY,
                "",
                rules -> rules.anything(
                        "ALLOWED_IP_LIST BLOCKED_IP_LIST ALLOWED_NETWORK_RULE_LIST BLOCKED_NETWORK_RULE_LIST"));
        add(
                features,
                ObjectKind.SECRET,
                "TYPE",
                rules -> rules.texts("TYPE USERNAME PASSWORD SECRET_STRING API_AUTHENTICATION ALGORITHM")
                        .flags("ENABLED")
                        .family("OAUTH_"));
    }

    private static void add(Features features, ObjectKind kind, String required, UnaryOperator<OptionRules> rules) {
        features.add(new Integrations(
                kind,
                rules.apply(OptionRules.of(kind)),
                required.isEmpty() ? List.of() : List.of(required.split(" ", -1))));
    }

    @Override
    public Entry reconfigure(Context context, Entry before, Entry after) {
        List<String> missing =
                required.stream().filter(option -> !after.options().has(option)).toList();
        if (!missing.isEmpty()) {
            throw EngineException.compilation(2029, "42601", "Missing option(s): " + missing);
        }
        if (before.options().has("TYPE")
                && !before.options().word("TYPE").equals(after.options().word("TYPE"))) {
            throw Errors.refused("The TYPE of " + after.name() + " cannot be changed.");
        }
        return after.with(after.options().without(SECRETS));
    }

    @Override
    public Listing<Entry> listing(Context context) {
        return (kind.depth() == 3
                        ? Listing.ofSchemaObjects()
                        : new Listing<Entry>()
                                .text("name", entry -> entry.name().last())
                                .text("comment", Entry::comment)
                                .time("created_on", Entry::created))
                .text("type", entry -> entry.options().word("TYPE").orElse(null))
                .text("category", entry -> entry.kind().name().replace("_INTEGRATION", ""))
                .text("enabled", entry -> entry.options().flag("ENABLED", true));
    }

    @Override
    public Result describe(Context context, Entry entry) {
        // https://docs.snowflake.com/en/sql-reference/sql/desc-network-rule
        return kind != ObjectKind.NETWORK_RULE
                ? properties(entry)
                : Listing.ofSchemaObjects()
                        .text("type", rule -> rule.options().word("TYPE").orElse(null))
                        .text("mode", rule -> rule.options().word("MODE").orElse("INGRESS"))
                        .text(
                                "value_list",
                                rule -> shown(rule.options().value("VALUE_LIST").orElseThrow()))
                        .of(Stream.of(entry));
    }

    /** The options that are set. */
    public static Result properties(Entry entry) {
        return new Listing<Map.Entry<String, Options.Value>>()
                .text("property", Map.Entry::getKey)
                .text("property_value", option -> shown(option.getValue()))
                .of(entry.options().values().entrySet().stream());
    }

    private static String shown(Options.Value value) {
        if (!value.items().isEmpty()) {
            return value.items().stream().map(Options.Value::text).collect(Collectors.joining(","));
        }
        return value.text().matches("TRUE|FALSE")
                ? value.text().toLowerCase(Locale.ROOT)
                : value.text() + value.options().sql();
    }
}
