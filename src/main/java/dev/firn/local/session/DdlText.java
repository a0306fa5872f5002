package dev.firn.local.session;

import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.Quoting;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Options;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Pieces of the statements that GET_DDL writes. */
public final class DdlText {
    private DdlText() {}

    /** CREATE OR REPLACE, up to and including the name. */
    public static String opening(Entry entry, String kind, Name name) {
        return Stream.of("SECURE", "TRANSIENT", "TEMPORARY", "MATERIALIZED")
                .filter(entry::has)
                .map(word -> (kind.equals("TABLE") ? word : word.toLowerCase(Locale.ROOT)) + " ")
                .collect(Collectors.joining("", "create or replace ", kind + " " + name.sql()));
    }

    /** The options in the order of their names, each after the separator. */
    public static String options(Options options, String separator) {
        return new TreeMap<>(options.values())
                .entrySet().stream()
                        .map(option -> separator
                                + (option.getKey().equals("COMMENT")
                                        ? "COMMENT"
                                        : option.getKey().toLowerCase(Locale.ROOT))
                                + "=" + option.getValue().sql())
                        .collect(Collectors.joining());
    }

    public static String comment(Entry entry) {
        return entry.comment().isEmpty() ? "" : " COMMENT=" + Quoting.literal(entry.comment());
    }

    /** Column names in brackets. */
    public static String names(List<String> names) {
        return names.stream().map(Quoting::identifier).collect(Collectors.joining(", ", "(", ")"));
    }

    /** A line for each column, with its type and constraints if {@code typed}. */
    public static Stream<String> columns(Context context, Entry entry, boolean typed) {
        return entry.columns().stream()
                .map(column -> Quoting.identifier(column.name())
                        + (typed ? declaration(column) : "")
                        + Attachments.sql(context, entry, column.name())
                        + (column.comment() == null ? "" : " COMMENT " + Quoting.literal(column.comment())));
    }

    private static String declaration(Definition.Column column) {
        Fragment value = column.defaultValue();
        return " " + column.type().described() + (column.notNull() ? " NOT NULL" : "")
                + (value == null
                        ? ""
                        : column.isIdentity()
                                ? " " + value.text().toLowerCase(Locale.ROOT).replace("identity", "autoincrement")
                                : " DEFAULT " + value.text());
    }

    public static String bracketed(Stream<String> lines) {
        return lines.collect(Collectors.joining(",\n\t", "(\n\t", "\n)"));
    }
}
