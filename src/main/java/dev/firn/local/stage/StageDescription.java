package dev.firn.local.stage;

import dev.firn.local.api.Result;
import dev.firn.local.session.Listing;
import dev.firn.local.store.Entry;
import dev.firn.sql.tree.Options;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** DESCRIBE STAGE, for the properties that are set. https://docs.snowflake.com/en/sql-reference/sql/desc-stage */
final class StageDescription {
    private static final Map<String, String> PARENTS = Map.of(
            "FILE_FORMAT", "STAGE_FILE_FORMAT",
            "DIRECTORY", "DIRECTORY",
            "URL", "STAGE_LOCATION",
            "STORAGE_INTEGRATION", "STAGE_INTEGRATION");

    private static final Map<String, String> DEFAULTS = Map.ofEntries(
            Map.entry("TYPE", "CSV"),
            Map.entry("RECORD_DELIMITER", "\\n"),
            Map.entry("FIELD_DELIMITER", ","),
            Map.entry("SKIP_HEADER", "0"),
            Map.entry("ESCAPE_UNENCLOSED_FIELD", "\\\\"),
            Map.entry("NULL_IF", "[\\\\N]"),
            Map.entry("ENCODING", "UTF8"),
            Map.entry("BINARY_FORMAT", "HEX"),
            Map.entry("ESCAPE", "NONE"),
            Map.entry("FIELD_OPTIONALLY_ENCLOSED_BY", "NONE"));

    private static final String USUALLY_TRUE = "ERROR_ON_COLUMN_COUNT_MISMATCH|VALIDATE_UTF8|EMPTY_FIELD_AS_NULL"
            + "|SKIP_BYTE_ORDER_MARK|BINARY_AS_TEXT|REFRESH_ON_CREATE|MULTI_LINE";

    private record Property(String parent, String name, String value) {
        String type() {
            return value.matches("true|false")
                    ? "Boolean"
                    : name.equals("NULL_IF") ? "List" : name.equals("SKIP_HEADER") ? "Integer" : "String";
        }

        String usual() {
            if (value.matches("true|false")) {
                return String.valueOf(name.matches(USUALLY_TRUE));
            }
            return DEFAULTS.getOrDefault(name, name.matches("(DATE|TIME|TIMESTAMP)_FORMAT|COMPRESSION") ? "AUTO" : "");
        }
    }

    private StageDescription() {}

    static Result of(Entry stage) {
        List<Property> properties = new ArrayList<>();
        stage.options().values().forEach((option, value) -> {
            String parent = PARENTS.get(option);
            if (parent != null) {
                (value.text().isEmpty() ? value.nested() : Map.of(option, value))
                        .forEach((name, inner) -> properties.add(new Property(parent, name, shown(name, inner))));
            }
        });
        return new Listing<Property>()
                .text("parent_property", Property::parent)
                .text("property", Property::name)
                .text("property_type", Property::type)
                .text("property_value", Property::value)
                .text("property_default", Property::usual)
                .of(properties.stream());
    }

    private static String shown(String name, Options.Value value) {
        if (name.equals("NULL_IF")) {
            return (value.text().isEmpty() ? value.items() : List.of(value))
                    .stream().map(item -> escaped(item.text())).collect(Collectors.joining(", ", "[", "]"));
        } else if (name.equals("URL")) {
            return "[\"" + value.text() + "\"]";
        }
        return value.text().matches("TRUE|FALSE") ? value.text().toLowerCase(Locale.ROOT) : escaped(value.text());
    }

    private static String escaped(String text) {
        return text.replaceAll("[\\\\\"]", "\\\\$0")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\t", "\\t");
    }
}
