package dev.firn.local.alert;

import dev.firn.local.api.Result;
import dev.firn.local.session.Access;
import dev.firn.local.session.Arguments;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Features;
import dev.firn.local.session.Listing;
import dev.firn.local.session.OptionRules;
import dev.firn.local.store.AccountClock;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Event;
import dev.firn.local.store.Stored;
import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** SYSTEM$SEND_EMAIL and SYSTEM$SEND_SNOWFLAKE_NOTIFICATION. See https://docs.snowflake.com/en/user-guide/notifications/about-notifications */
public final class Notifications {
    private static final int DAYS_KEPT = 14;
    private static final int LONGEST_SUBJECT = 256;

    private Notifications() {}

    /** What would have been sent. */
    @Stored("notification(integration, created, query_id, content_type, body, subject, recipients)")
    record Notification(
            String integration,
            Instant created,
            String queryId,
            String contentType,
            String body,
            @Nullable String subject,
            List<String> recipients) {
        /** Snowflake's has the query's id alone. */
        String sourceInfo() {
            Map<String, @Nullable Object> message =
                    new TreeMap<>(Map.of("content_type", contentType, "body", body, "recipients", recipients));
            message.put("subject", subject);
            return JsonMapper.shared()
                    .writeValueAsString(new TreeMap<>(Map.of("local_message", message, "query_id", queryId)));
        }
    }

    public static void register(Features features) {
        features.addSystemFunction("SYSTEM$SEND_EMAIL", DataType.BOOLEAN, Notifications::email);
        features.addSystemFunction("SYSTEM$SEND_SNOWFLAKE_NOTIFICATION", DataType.TEXT, Notifications::send);
        features.addTableFunction("NOTIFICATION_HISTORY", Notifications::history);
    }

    private static boolean email(Context context, Arguments given) {
        Entry integration = integration(context, given.only("1 2 3 4 5").requiredText("1"));
        String type = given.text("5").orElse("text/plain");
        if (!type(integration).equals("EMAIL")
                || !type.matches("text/(plain|html)")
                || given.requiredText("3").isEmpty()
                || given.requiredText("4").isEmpty()) {
            throw Errors.refused(
                    "SYSTEM$SEND_EMAIL needs an integration of TYPE = EMAIL, a subject, and a body in text/plain or text/html.");
        }
        record(
                context,
                mail(
                        context,
                        integration,
                        type,
                        given.requiredText("4"),
                        given.requiredText("3"),
                        List.of(given.requiredText("2").strip().split("\\s*,\\s*", -1))));
        return true;
    }

    private static String send(Context context, Arguments given) {
        Map<String, JsonNode> messages = entries(given.only("1 2").requiredText("1"));
        if (!List.of("text/plain", "text/html", "application/json").containsAll(messages.keySet())) {
            throw Errors.refused(
                    "A message is text/plain, text/html or application/json, not " + messages.keySet() + ".");
        }
        List<Notification> all = new ArrayList<>();
        entries(given.requiredText("2")).forEach((name, options) -> {
            Entry integration = integration(context, name);
            boolean isMail = type(integration).equals("EMAIL");
            String type = (isMail ? Stream.of("text/html", "text/plain") : Stream.of("application/json", "text/plain"))
                    .filter(messages::containsKey)
                    .findFirst()
                    .orElseThrow(() -> Errors.refused(
                            "The integration " + integration.name() + " cannot send " + messages.keySet() + "."));
            JsonNode content = Objects.requireNonNull(messages.get(type));
            String body = content.isString() ? content.asString() : content.toString();
            all.add(
                    isMail
                            ? mail(
                                    context,
                                    integration,
                                    type,
                                    body,
                                    options.path("subject")
                                            .asString(integration
                                                    .options()
                                                    .text("DEFAULT_SUBJECT")
                                                    .orElse("Snowflake Email Notification")),
                                    recipients(integration, options))
                            : new Notification(
                                    integration.name().last(),
                                    context.now(),
                                    context.queries().running(),
                                    type,
                                    integration
                                            .options()
                                            .text("WEBHOOK_BODY_TEMPLATE")
                                            .map(template -> template.replace("SNOWFLAKE_WEBHOOK_MESSAGE", body))
                                            .orElse(body),
                                    null,
                                    List.of()));
        });
        all.forEach(notification -> record(context, notification));
        return "Enqueued notifications";
    }

    private static List<String> recipients(Entry integration, JsonNode options) {
        List<String> all = new ArrayList<>(
                options.has("toAddress") ? List.of() : OptionRules.listed(integration.options(), "DEFAULT_RECIPIENTS"));
        if (all.isEmpty() && options.path("toAddress").isEmpty()) {
            throw Errors.refused("The integration " + integration.name()
                    + " has no DEFAULT_RECIPIENTS, and the call gives no toAddress.");
        }
        Stream.of("toAddress", "ccAddress", "bccAddress")
                .forEach(line -> options.path(line).forEach(address -> all.add(address.asString(""))));
        return all;
    }

    private static Notification mail(
            Context context, Entry integration, String type, String body, String subject, List<String> recipients) {
        List<String> allowed = OptionRules.listed(integration.options(), "ALLOWED_RECIPIENTS");
        List<String> others = recipients.stream()
                .filter(address -> !address.contains("@")
                        || (!allowed.isEmpty() && allowed.stream().noneMatch(address::equalsIgnoreCase)))
                .toList();
        if (!others.isEmpty() || subject.length() > LONGEST_SUBJECT) {
            throw Errors.refused(
                    others.isEmpty()
                            ? "A subject has at most " + LONGEST_SUBJECT + " characters."
                            : "Email recipients " + others + " are not allowed by the integration " + integration.name()
                                    + ".");
        }
        return new Notification(
                integration.name().last(), context.now(), context.queries().running(), type, body, subject, recipients);
    }

    /** The one key and value of a JSON object, or of each of an array of them. */
    private static Map<String, JsonNode> entries(String json) {
        Map<String, JsonNode> entries = new LinkedHashMap<>();
        try {
            JsonNode whole = JsonMapper.shared().readTree(json);
            for (JsonNode item : whole.isArray() ? whole : List.of(whole)) {
                JsonNode one = item.isString() ? JsonMapper.shared().readTree(item.asString()) : item;
                int before = entries.size();
                one.forEachEntry(entries::put);
                if (one.size() != 1 || entries.size() != before + 1) {
                    throw Errors.refused(
                            "Each message and each integration is a JSON object with one key, given once: " + json);
                }
            }
        } catch (JacksonException notJson) {
            throw Errors.refused("A message or an integration must be given as JSON: " + json);
        }
        return entries;
    }

    private static Entry integration(Context context, String name) {
        Entry integration = context.access()
                .require(context.require(ObjectKind.NOTIFICATION_INTEGRATION, Name.parse(name)), "USAGE");
        boolean inbound = type(integration).equals("QUEUE")
                && !integration.options().word("DIRECTION").orElse("").equals("OUTBOUND");
        if (!integration.options().flag("ENABLED", true) || inbound) {
            throw Errors.refused(
                    "The integration " + integration.name() + (inbound ? " is not outbound." : " is not enabled."));
        }
        return integration;
    }

    private static String type(Entry integration) {
        return integration.options().word("TYPE").orElse("");
    }

    /** What has been sent stays sent, whatever becomes of the transaction. */
    private static void record(Context context, Notification notification) {
        Event event = new Event(0, "", notification.created().plus(Duration.ofDays(DAYS_KEPT)), notification);
        if (context.transaction().isOpen()) {
            context.store().remember(event);
        } else {
            context.transaction().record(event);
        }
    }

    // https://docs.snowflake.com/en/sql-reference/functions/notification_history
    private static Result history(Context context, Arguments given) {
        Instant end = given.only("START_TIME END_TIME INTEGRATION_NAME RESULT_LIMIT")
                .time("END_TIME")
                .orElse(context.now());
        Instant start = given.recentTime("START_TIME", context.now(), DAYS_KEPT).orElse(end.minus(Duration.ofDays(1)));
        Optional<String> name = given.text("INTEGRATION_NAME")
                .filter(text -> !text.isEmpty())
                .map(text -> Name.parse(text).last());
        Access access = context.access();
        return new Listing<Notification>()
                .time("CREATED", Notification::created)
                .time("PROCESSED", Notification::created)
                .text("MESSAGE_SOURCE", sent -> "STORED_PROCEDURE")
                .text("INTEGRATION_NAME", Notification::integration)
                .text("STATUS", sent -> "SUCCESS")
                .text("ERROR_MESSAGE", sent -> null)
                .text("ID", sent -> new UUID(0, AccountClock.micros(sent.created())))
                .number("ATTEMPT", sent -> 1)
                .column("MESSAGE_SOURCE_INFO", DataType.OBJECT, Notification::sourceInfo)
                .of(context.history().of(Notification.class, null, null).stream()
                        .filter(sent -> !sent.created().isBefore(start)
                                && !sent.created().isAfter(end)
                                && name.map(sent.integration()::equals).orElse(true))
                        .filter(sent -> access.includes(Access.ADMINISTRATOR)
                                || context.stored(ObjectKind.INTEGRATION, Name.of(sent.integration()))
                                        .filter(found -> access.holds(found, "USAGE"))
                                        .isPresent())
                        .sorted(Comparator.comparing(Notification::created).reversed())
                        .limit(given.limit(100)));
    }
}
