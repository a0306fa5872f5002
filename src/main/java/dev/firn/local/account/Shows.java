package dev.firn.local.account;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Listing;
import dev.firn.local.session.ObjectType;
import dev.firn.local.session.Patterns;
import dev.firn.local.session.Settings;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Command;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** SHOW: picks the objects by scope and pattern. Each kind of object says which columns it has. */
final class Shows {
    private static final Comparator<Entry> BY_NAME =
            Comparator.comparing(entry -> String.join("\0", entry.name().parts()));

    private Shows() {}

    static Result run(Context context, Command.Show show) {
        String subject = show.subject().replaceFirst("^USER (?=FUNCTIONS|PROCEDURES)|^TERSE ", "");
        if (subject.matches("OBJECTS|MATERIALIZED VIEWS|COLUMNS|(PRIMARY|UNIQUE|IMPORTED|EXPORTED) KEYS")) {
            return ofRelations(context, show, subject);
        }
        if (subject.equals("PARAMETERS")) {
            return parameters(context, show);
        }
        ObjectKind kind = Arrays.stream(ObjectKind.values())
                .filter(candidate -> subject.equals(candidate.plural()))
                .findFirst()
                .orElseThrow(() -> EngineException.unsupported("SHOW " + subject));
        if (show.rootOnly() && kind != ObjectKind.TASK) {
            throw Errors.refused("ROOT ONLY belongs to SHOW TASKS.");
        }
        Name container = container(context, show, kind.depth());
        ObjectType type = context.features().type(kind);
        Predicate<String> wanted = wanted(show);
        return type.listing(context)
                .of(context.catalog()
                        .all()
                        .filter(entry -> kind.covers(entry.kind())
                                || (kind == ObjectKind.TABLE && entry.kind() == ObjectKind.DYNAMIC_TABLE))
                        .filter(entry -> entry.isInside(container)
                                && wanted.test(entry.name().last())
                                && context.sees(entry))
                        .filter(entry -> !show.rootOnly() || type.isRoot(entry))
                        .sorted(BY_NAME)
                        .limit(show.limit()));
    }

    private static Result ofRelations(Context context, Command.Show show, String subject) {
        Name in = show.in();
        Name container = in != null && show.scope().matches("TABLE|VIEW")
                ? context.lookUp(ObjectKind.TABLE, in).name()
                : container(context, show, 3);
        Predicate<Name> inScope =
                name -> name.parts().subList(0, container.size()).equals(container.parts());
        Stream<Entry> all = context.catalog()
                .all()
                .filter(entry -> entry.kind().isRelation() && entry.kind() != ObjectKind.STREAM && context.sees(entry))
                .sorted(BY_NAME);
        if (subject.startsWith("EXPORTED")) {
            return ColumnListings.foreignKeys(all, inScope);
        }
        Stream<Entry> chosen = all.filter(entry -> inScope.test(entry.name()));
        Predicate<String> wanted = wanted(show);
        return switch (subject) {
            case "COLUMNS" -> ColumnListings.columns(chosen, wanted);
            case "IMPORTED KEYS" -> ColumnListings.foreignKeys(chosen, name -> true);
            case "PRIMARY KEYS", "UNIQUE KEYS" -> ColumnListings.keys(chosen, subject.replace(" KEYS", ""));
            case "OBJECTS" ->
                Listing.ofRelations(entry -> entry.kind() == ObjectKind.VIEW ? "VIEW" : "TABLE")
                        .text("owner", Entry::owner)
                        .text("is_dynamic", entry -> entry.kind() == ObjectKind.DYNAMIC_TABLE ? "Y" : "N")
                        .of(chosen.filter(entry -> wanted.test(entry.name().last()))
                                .limit(show.limit()));
            default ->
                context.features()
                        .type(ObjectKind.VIEW)
                        .listing(context)
                        .of(chosen.filter(entry -> entry.has("MATERIALIZED")
                                        && wanted.test(entry.name().last()))
                                .limit(show.limit()));
        };
    }

    /** The database or schema to list, or the empty name for the whole account. */
    private static Name container(Context context, Command.Show show, int depth) {
        if (show.scope().isEmpty()) {
            return Stream.of(ObjectKind.SCHEMA, ObjectKind.DATABASE)
                    .filter(level -> level.depth() < depth)
                    .flatMap(level -> Stream.ofNullable(context.existing(level))
                            .map(name -> context.qualify(level, Name.of(name))))
                    .findFirst()
                    .orElse(Name.of());
        }
        if (show.scope().equals("ACCOUNT")) {
            return Name.of();
        }
        if (!show.scope().matches("DATABASE|SCHEMA")) {
            throw EngineException.unsupported("SHOW " + show.subject() + " IN " + show.scope());
        }
        ObjectKind level = ObjectKind.valueOf(show.scope());
        return Optional.ofNullable(show.in())
                .or(() -> Optional.ofNullable(context.current(level)).map(Name::of))
                .flatMap(name -> context.find(level, name))
                .filter(found -> context.access().holds(found, "USAGE")
                        || context.access().managesGrantsOn(found))
                .orElseThrow(Errors::notPerformed)
                .name();
    }

    private static Result parameters(Context context, Command.Show show) {
        SortedMap<String, String> values = Settings.defaults();
        Map<String, String> levels = new HashMap<>();
        if (show.scope().isEmpty() || show.scope().equals("SESSION")) {
            values.replaceAll((name, value) -> context.settings().parameter(name));
            values.keySet().stream().filter(context.settings()::isSet).forEach(name -> levels.put(name, "SESSION"));
        } else if (show.in() != null && !show.scope().equals("ACCOUNT")) {
            Entry entry = context.lookUp(ObjectKind.valueOf(show.scope()), show.in());
            values.clear();
            if (entry.kind() != ObjectKind.WAREHOUSE && entry.kind() != ObjectKind.TASK) {
                values.put(
                        "DATA_RETENTION_TIME_IN_DAYS",
                        String.valueOf(context.inherited(entry, "DATA_RETENTION_TIME_IN_DAYS", 1)));
                values.put(
                        "MAX_DATA_EXTENSION_TIME_IN_DAYS",
                        String.valueOf(context.inherited(entry, "MAX_DATA_EXTENSION_TIME_IN_DAYS", 14)));
            }
            for (Name above = entry.name(); above.size() > 1; above = above.parent()) {
                context.stored(ObjectKind.holding(above), above.parent())
                        .ifPresent(container -> values.keySet().stream()
                                .filter(container.options()::has)
                                .forEach(name -> levels.putIfAbsent(
                                        name, container.kind().words())));
            }
            entry.options().values().forEach((name, value) -> {
                values.put(name, value.text());
                levels.put(name, entry.kind().words());
            });
        }
        Predicate<String> wanted = wanted(show);
        return new Listing<Map.Entry<String, String>>()
                .text("key", Map.Entry::getKey)
                .text(
                        "value",
                        parameter -> parameter.getValue().matches("TRUE|FALSE")
                                ? parameter.getValue().toLowerCase(Locale.ROOT)
                                : parameter.getValue())
                .text("level", parameter -> levels.getOrDefault(parameter.getKey(), ""))
                .of(values.entrySet().stream().filter(parameter -> wanted.test(parameter.getKey())));
    }

    private static Predicate<String> wanted(Command.Show show) {
        return Patterns.like(show.like()).and(name -> name.startsWith(show.startsWith()));
    }
}
