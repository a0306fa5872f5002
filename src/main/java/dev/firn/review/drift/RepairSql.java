package dev.firn.review.drift;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The SQL that puts one aspect of a table, a schema or a warehouse back. Other objects are defined again, whole. */
final class RepairSql {
    private static final String NOT_NULL = " not null";
    private static final String DEFAULT = " with a default";

    private RepairSql() {}

    static boolean goByAspect(ObjectKind kind) {
        return kind == ObjectKind.TABLE || kind == ObjectKind.SCHEMA || kind == ObjectKind.WAREHOUSE;
    }

    /** An absent value is a column that is not there. */
    static List<String> of(
            ObjectKey object, String aspect, Optional<String> wanted, Optional<String> found, Recipes recipes) {
        String alter = "alter " + object + " ";
        if (aspect.startsWith(Inventory.COLUMN)) {
            return column(object, aspect.substring(Inventory.COLUMN.length()), wanted, found, recipes);
        }
        String value = wanted.orElse("");
        if (aspect.equals("kind")) {
            return List.of("-- No ALTER makes " + object + " " + value.toLowerCase(Locale.ROOT)
                    + " again: copy it to a new one.");
        }
        if (aspect.equals("cluster_by")) {
            return List.of(alter
                    + (value.isEmpty()
                            ? "drop clustering key"
                            : "cluster by " + value.replaceFirst("(?i)^linear", "")));
        }
        String property = option(aspect);
        boolean isText = List.of("comment", "size", "generation").contains(aspect);
        return List.of(alter
                + (value.isEmpty()
                        ? "unset " + property
                        : "set " + property + " = " + (isText ? Quoting.literal(value) : value)));
    }

    /** What SQL calls an aspect that SHOW has another name for. */
    static String option(String aspect) {
        return switch (aspect) {
            case "retention_time" -> "data_retention_time_in_days";
            case "size" -> "warehouse_size";
            default -> aspect;
        };
    }

    private static List<String> column(
            ObjectKey table, String column, Optional<String> wanted, Optional<String> found, Recipes recipes) {
        String alter = "alter " + table + " ";
        if (wanted.isEmpty()) {
            return List.of("-- This deletes the column's values.\n" + alter + "drop column " + column);
        }
        String change = alter + "alter column " + column + " ";
        List<String> sql = new ArrayList<>();
        if (found.isEmpty()) {
            sql.add("-- Its values do not come back with it.\n" + alter + "add column " + column + " "
                    + type(wanted.get()) + recipes.defaultOf(table, Name.parse(column)));
        } else if (!type(found.get()).equals(type(wanted.get()))) {
            sql.add("-- Snowflake refuses this where it would shorten text or change a scale.\n" + change
                    + "set data type " + type(wanted.get()));
        }
        if (wanted.get().contains(NOT_NULL) != found.orElse("").contains(NOT_NULL)) {
            sql.add(change + (wanted.get().contains(NOT_NULL) ? "set" : "drop") + NOT_NULL);
        }
        if (found.isPresent() && wanted.get().contains(DEFAULT) != found.get().contains(DEFAULT)) {
            sql.add(
                    found.get().contains(DEFAULT)
                            ? change + "drop default"
                            : "-- No ALTER gives " + column + " its default again: copy " + table + " to a new one.");
        }
        return sql;
    }

    private static String type(String column) {
        return column.replace(NOT_NULL, "").replace(DEFAULT, "");
    }
}
