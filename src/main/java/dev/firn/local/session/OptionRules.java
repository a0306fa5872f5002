package dev.firn.local.session;

import dev.firn.local.api.EngineException;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Options;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** The options that something takes, and the values that each allows. Any other option is refused. */
public final class OptionRules {

    private final String owner;
    private final List<String> families = new ArrayList<>();
    private final Map<String, Predicate<Options.Value>> rules = new HashMap<>();
    private final Map<String, Predicate<Options>> refusals = new LinkedHashMap<>();
    private Predicate<String> isFixed = name -> false;
    private Predicate<String> canBeUnset = name -> true;

    /** {@code owner} names what takes them, for messages. Names below are separated by spaces. */
    public OptionRules(String owner) {
        this.owner = owner;
    }

    /** The rules of an object, which can always have a comment. */
    public static OptionRules of(ObjectKind kind) {
        return new OptionRules(kind.words()).texts("COMMENT");
    }

    public OptionRules withRetention() {
        return numbers("DATA_RETENTION_TIME_IN_DAYS MAX_DATA_EXTENSION_TIME_IN_DAYS", 0, 90);
    }

    public OptionRules flags(String names) {
        return words(names, "TRUE|FALSE");
    }

    public OptionRules numbers(String names, long least, long most) {
        return rule(
                names,
                value -> value.text().matches("-?[0-9]{1,18}")
                        && Long.parseLong(value.text()) >= least
                        && Long.parseLong(value.text()) <= most);
    }

    /** One of the alternatives of a regular expression, in any case, quoted or not. */
    public OptionRules words(String names, String alternatives) {
        return rule(names, value -> value.text().toUpperCase(Locale.ROOT).matches(alternatives));
    }

    /** A string or a name. */
    public OptionRules texts(String names) {
        return rule(names, value -> value.quoted() || !value.text().isEmpty());
    }

    public OptionRules json(String names) {
        return rule(names, value -> {
            try {
                return !JsonMapper.shared().readTree(value.text()).isMissingNode();
            } catch (JacksonException malformed) {
                return false;
            }
        });
    }

    /** Anything, lists and nested options included. */
    public OptionRules anything(String names) {
        return rule(names, value -> true);
    }

    /** Every option whose name starts in one of these ways, with any value. */
    public OptionRules family(String prefixes) {
        families.addAll(List.of(prefixes.split(" ", -1)));
        return this;
    }

    public OptionRules rule(String names, Predicate<Options.Value> rule) {
        Arrays.stream(names.split(" ", -1)).forEach(name -> rules.put(name, rule));
        return this;
    }

    /** Refuses a statement whose own options, each of them valid, meet the condition. */
    public OptionRules refusing(Predicate<Options> condition, String message) {
        refusals.put(message, condition);
        return this;
    }

    /** ALTER can neither set nor unset these. */
    public OptionRules fixed(String names) {
        isFixed = List.of(names.split(" ", -1))::contains;
        return this;
    }

    /** ALTER can unset no others. */
    public OptionRules unsetting(String... names) {
        canBeUnset = List.of(names)::contains;
        return this;
    }

    public void check(Options options) {
        options.values().forEach((name, value) -> {
            if (!rule(name).test(value)) {
                throw invalid(name, value.text());
            }
        });
        refusals.forEach((message, condition) -> {
            if (condition.test(options)) {
                throw Errors.refused(message);
            }
        });
    }

    public void checkSet(Options options) {
        options.values().keySet().forEach(this::requireAlterable);
        check(options);
    }

    public void checkUnset(List<String> names) {
        for (String name : names) {
            requireAlterable(name);
            if (!canBeUnset.test(name)) {
                throw Errors.refused("ALTER cannot unset " + name + " of this kind of object.");
            }
            rule(name);
        }
    }

    private void requireAlterable(String name) {
        if (isFixed.test(name)) {
            throw Errors.refused(name + " is given at creation, and ALTER cannot change it.");
        }
    }

    /** The items of an option that is a list; none if it is not set. */
    public static List<String> listed(Options options, String name) {
        return options.value(name).stream()
                .flatMap(list -> list.items().stream())
                .map(Options.Value::text)
                .toList();
    }

    public static EngineException invalid(String name, String value) {
        return EngineException.compilation(1008, "22023", "invalid value [" + value + "] for parameter '" + name + "'");
    }

    private Predicate<Options.Value> rule(String name) {
        Predicate<Options.Value> rule = rules.get(name);
        if (rule == null && families.stream().anyMatch(name::startsWith)) {
            return value -> true;
        } else if (rule == null) {
            throw EngineException.unsupported("the option " + name + " of " + owner + " (check its spelling)");
        }
        return rule;
    }
}
