package dev.firn.schema.ddl;

import dev.firn.schema.ClauseSql;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Names;
import dev.firn.schema.ObjectKey;
import dev.firn.schema.diff.ObjectProperties;
import dev.firn.schema.diff.SchemaChange.AttachmentChange;
import dev.firn.schema.diff.SchemaChange.KeyChange;
import dev.firn.schema.diff.SchemaChange.PropertyChange;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Attachment;
import dev.firn.sql.tree.Definition;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The ALTER that makes one change to a property, a key, a tag or a policy. */
final class AlterSql {
    /** What no ALTER sets. */
    private static final Set<String> FIXED =
            Set.of("start", "append_only", "insert_only", "auto_ingest", "refresh_mode");

    private AlterSql() {}

    /** Empty if the object must be defined again. */
    static Optional<List<DdlStep>> property(DatabaseObject from, DatabaseObject to, PropertyChange change) {
        boolean isSet = change.to().isPresent();
        ObjectKind kind = to.kind();
        String property = change.aspect();
        String text = change.after();
        List<String> actions = switch (property) {
            case "secure" -> List.of(isSet ? "set secure" : "unset secure");
            case "with managed access" -> List.of((isSet ? "enable" : "disable") + " managed access");
            case ObjectProperties.CLUSTER_BY -> List.of(isSet ? "cluster by (" + text + ")" : "drop clustering key");
            case ObjectProperties.FROZEN_WHERE ->
                List.of(isSet ? "set frozen where (" + text + ")" : "unset frozen where");
            case ObjectProperties.AFTER -> both("remove after ", from.parents(), "add after ", to.parents());
            case "allowed_values" ->
                !isSet
                        ? List.of("unset allowed_values")
                        : both("drop allowed_values ", allowed(from), "add allowed_values ", allowed(to));
            case ObjectProperties.WHEN ->
                kind != ObjectKind.TASK
                        ? List.of()
                        : List.of(isSet ? "modify when" + CreateSql.block(text, true) : "remove when");
            case ObjectProperties.BODY ->
                kind == ObjectKind.TASK
                        ? List.of("modify as" + CreateSql.block(text, true))
                        : kind.name().endsWith("POLICY")
                                ? List.of("set body ->" + CreateSql.block(text, true))
                                : List.of();
            case "ordered" -> text.equals("TRUE") ? List.of() : List.of("set noorder");
            // These are set to their defaults, since UNSET of AUTO_SUSPEND leaves a warehouse running for ever.
            // https://github.com/snowflakedb/terraform-provider-snowflake/pull/4343
            case "increment", "warehouse_size", "auto_suspend", "auto_resume" ->
                List.of("set "
                        + ClauseSql.option(
                                property,
                                change.to()
                                        .or(() -> ObjectProperties.defaultOf(property))
                                        .orElseThrow()));
            default ->
                isSettable(kind, property)
                        ? List.of(change.to()
                                .map(value -> "set " + CreateSql.option(property, value))
                                .orElse("unset " + property))
                        : List.of();
        };
        return Optional.of(
                        actions.stream().map(action -> alter(to.key(), action)).toList())
                .filter(steps -> !steps.isEmpty() || property.equals("allowed_values"));
    }

    /** A file format and a stage have no UNSET for most of their options. */
    private static boolean isSettable(ObjectKind kind, String property) {
        return ObjectProperties.isOption(property)
                && !FIXED.contains(property)
                && !kind.isRoutine()
                && !List.of(ObjectKind.FILE_FORMAT, ObjectKind.STAGE, ObjectKind.ALERT)
                        .contains(kind);
    }

    private static List<String> allowed(DatabaseObject tag) {
        return tag.options().value("ALLOWED_VALUES").stream()
                .flatMap(list -> list.items().stream())
                .map(ClauseSql::value)
                .toList();
    }

    private static List<String> both(String remove, List<?> before, String add, List<?> after) {
        return Stream.concat(beyond(remove, before, after), beyond(add, after, before))
                .toList();
    }

    private static Stream<String> beyond(String action, List<?> these, List<?> others) {
        String list = these.stream()
                .filter(item -> !others.contains(item))
                .map(Object::toString)
                .collect(Collectors.joining(", "));
        return list.isEmpty() ? Stream.empty() : Stream.of(action + list);
    }

    static DdlStep key(KeyChange change) {
        Definition.Key key = change.key();
        if (key.isCheck() && key.name() == null && !change.isAdded()) {
            return DdlStep.impossible(
                    change.object(),
                    "No statement is written to drop %s from %s: look up the name that Snowflake gave it in INFORMATION_SCHEMA.CHECK_CONSTRAINTS."
                            .formatted(
                                    ClauseSql.key(key), change.object().name().display()));
        }
        String added = "add " + ClauseSql.key(key) + (key.isCheck() ? " enable novalidate" : "");
        String dropped = key.name() != null
                ? "constraint " + Names.column(key.name())
                : ClauseSql.keyKind(key) + (key.kind().equals("PRIMARY") ? "" : " " + ClauseSql.names(key.columns()));
        // ALTER DYNAMIC TABLE has no clause for constraints.
        return DdlStep.of(
                change.object(),
                "alter table %s %s"
                        .formatted(change.object().name().display(), change.isAdded() ? added : "drop " + dropped));
    }

    /** One policy takes another's place in one statement, so that nothing lies open in between. */
    static DdlStep attachment(AttachmentChange change) {
        Attachment link = change.either();
        String column = link.column() == null ? "" : "modify column " + Names.column(link.column()) + " ";
        Optional<String> added = change.to().map(ClauseSql::attachment);
        Optional<String> removed = change.from().map(old -> old.target().display());
        String action;
        if (link.kind() == ObjectKind.ROW_ACCESS_POLICY) {
            action = Stream.concat(
                            removed.map(name -> "drop row access policy " + name).stream(),
                            added.map(text -> "add row access policy " + text).stream())
                    .collect(Collectors.joining(", "));
        } else if (added.isPresent()) {
            boolean forces = link.kind() == ObjectKind.MASKING_POLICY && removed.isPresent();
            action = "set " + Names.words(link.kind()) + " " + added.get() + (forces ? " force" : "");
        } else {
            boolean isNamed = link.kind() == ObjectKind.TAG || link.column() == null;
            action = "unset " + Names.words(link.kind()) + (isNamed ? " " + removed.orElseThrow() : "");
        }
        return alter(change.object(), column + action);
    }

    static DdlStep state(ObjectKey object, boolean starts) {
        return alter(
                object,
                object.kind() == ObjectKind.PIPE
                        ? "set pipe_execution_paused = " + !starts
                        : starts ? "resume" : "suspend");
    }

    private static DdlStep alter(ObjectKey object, String action) {
        return DdlStep.of(object, "alter " + object + " " + action);
    }
}
