package dev.firn.local.routine;

import dev.firn.local.query.RoutineCall;
import dev.firn.local.session.Errors;
import dev.firn.local.session.OptionRules;
import dev.firn.local.store.Entry;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Options;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What Snowflake checks of a function or a procedure besides its body and its overloads.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/create-function">CREATE FUNCTION</a>
 */
final class RoutineRules {
    private RoutineRules() {}

    static OptionRules options(ObjectKind kind) {
        OptionRules rules = OptionRules.of(kind)
                .texts("RUNTIME_VERSION HANDLER TARGET_PATH LOG_LEVEL TRACE_LEVEL")
                .anything("PACKAGES IMPORTS EXTERNAL_ACCESS_INTEGRATIONS SECRETS")
                .fixed("RUNTIME_VERSION HANDLER TARGET_PATH PACKAGES IMPORTS")
                .refusing(
                        RoutineRules::repeatsAFile,
                        "The files of IMPORTS and TARGET_PATH need different names, whatever their folders.");
        return kind == ObjectKind.PROCEDURE ? rules.unsetting("COMMENT") : rules;
    }

    static void checkLevels(Create create) {
        if (create.mode() != Create.Mode.OR_ALTER
                && (create.options().has("LOG_LEVEL") || create.options().has("TRACE_LEVEL"))) {
            throw Errors.refused("LOG_LEVEL and TRACE_LEVEL of a routine are set by ALTER or CREATE OR ALTER.");
        }
    }

    /** A routine in another language is recorded, and refused when it is called. */
    static void checkForeign(ObjectKind kind, Definition.Routine routine, Options options) {
        String language = routine.language();
        if (!language.matches("JAVASCRIPT|PYTHON|JAVA|SCALA")) {
            throw OptionRules.invalid("LANGUAGE", language);
        }
        boolean isProcedure = kind == ObjectKind.PROCEDURE;
        String subject = "A " + (isProcedure ? "procedure" : "function") + " in " + language;
        if (routine.returns() == null && language.equals(isProcedure ? "JAVASCRIPT" : "SCALA")) {
            throw Errors.refused(subject + " cannot return a table.");
        } else if (!language.equals("JAVASCRIPT") && !options.has("HANDLER")) {
            throw Errors.refused("A routine in " + language + " needs a HANDLER.");
        } else if (language.equals("PYTHON") && !options.has("RUNTIME_VERSION")) {
            throw Errors.refused(subject + " needs a RUNTIME_VERSION.");
        } else if (routine.body().text().isEmpty() && !options.has("IMPORTS")) {
            throw Errors.refused(subject + " needs its code, after AS or in IMPORTS.");
        } else if (isProcedure
                && language.matches("JAVA|SCALA")
                && OptionRules.listed(options, "PACKAGES").stream().noneMatch(name -> name.contains("snowpark"))) {
            throw Errors.refused(subject + " needs Snowpark among its PACKAGES.");
        } else if (options.value("SECRETS")
                        .filter(secrets -> !secrets.nested().isEmpty())
                        .isPresent()
                && !options.has("EXTERNAL_ACCESS_INTEGRATIONS")) {
            throw Errors.refused(subject + " can have SECRETS only through EXTERNAL_ACCESS_INTEGRATIONS.");
        }
    }

    static void checkRedefinition(Entry before, Entry after) {
        Map<String, Object> wanted = lasting(after);
        lasting(before).forEach((property, value) -> {
            if (!value.equals(wanted.get(property))) {
                throw Errors.refused("CREATE OR ALTER cannot change the " + property + " of " + before.name() + ".");
            }
        });
    }

    private static Map<String, Object> lasting(Entry entry) {
        Definition.Routine routine = entry.get(Definition.Routine.class);
        Map<String, Object> properties = new LinkedHashMap<>();
        properties.put("language", routine.language());
        properties.put("arguments", RoutineType.parameters(entry));
        properties.put("HANDLER", entry.options().text("HANDLER"));
        properties.put("TARGET_PATH", entry.options().text("TARGET_PATH"));
        properties.put("volatility", entry.has("IMMUTABLE"));
        properties.put("handling of NULL", RoutineCall.isStrict(entry));
        return properties;
    }

    private static boolean repeatsAFile(Options options) {
        List<String> files = Stream.concat(
                        OptionRules.listed(options, "IMPORTS").stream(), options.text("TARGET_PATH").stream())
                .map(path -> path.substring(path.lastIndexOf('/') + 1))
                .filter(name -> !name.isEmpty())
                .toList();
        return files.stream().distinct().count() < files.size();
    }
}
