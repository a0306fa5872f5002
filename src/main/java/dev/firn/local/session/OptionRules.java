package dev.firn.local.session;

import dev.firn.local.api.EngineException;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Options;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/** The options that something takes, and the values that each allows. Any other option is refused. */
public final class OptionRules {
    public static final String WAREHOUSE_SIZES =
            "X-?SMALL|SMALL|MEDIUM|LARGE|X-?LARGE|XXLARGE|XXXLARGE|X[2-6]LARGE|[2-6]X-LARGE";

    private final String owner;
    private final List<String> families = new ArrayList<>();
    private final Map<String, Predicate<Options.Value>> rules = new HashMap<>();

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

    public void check(Options options) {
        options.values().forEach((name, value) -> {
            if (!rule(name).test(value)) {
                throw invalid(name, value.text());
            }
        });
    }

    public void checkNames(List<String> names) {
        names.forEach(this::rule);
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
