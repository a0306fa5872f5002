package dev.firn.schema;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import dev.firn.sql.tree.Attachment;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Options;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The parts of a definition as SQL, in lower case and with nothing that goes without saying. */
public final class ClauseSql {
    private ClauseSql() {}

    /** What Snowflake gives a VARCHAR of no stated length has changed over time, so all that long are one type. */
    public static String type(DataType type) {
        if (!type.collation().isEmpty()) {
            return type(type.collated("")) + " collate " + string(type.collation());
        }
        if ((type.is(DataType.Kind.TEXT) && type.precision() >= DataType.MAX_LENGTH)
                || (type.is(DataType.Kind.BINARY) && type.precision() >= DataType.BINARY.precision())) {
            return type.is(DataType.Kind.TEXT) ? "varchar" : "binary";
        }
        return type.is(DataType.Kind.OTHER)
                ? type.sql().contains("\"") ? type.sql() : lower(type.sql())
                : lower(type.sql()).replace(",", ", ");
    }

    /** Its name, type, NOT NULL, default and comment. */
    public static String column(Definition.Column column) {
        return column(column, "");
    }

    /** The same, with its tags and policy where they belong. */
    public static String column(Definition.Column column, String attachments) {
        Fragment value = column.defaultValue();
        return Names.column(column.name())
                + (column.type().is(DataType.Kind.NULL) ? "" : " " + type(column.type()))
                + (column.notNull() ? " not null" : "")
                + (value == null ? "" : column.isIdentity() ? " " + lower(value.text()) : " default " + value.text())
                + attachments
                + (column.comment() == null ? "" : " comment " + string(column.comment()));
    }

    public static String key(Definition.Key key) {
        Name table = key.references();
        return (key.name() == null ? "" : "constraint " + Names.column(key.name()) + " ")
                + keyKind(key) + " " + (key.isCheck() ? "(" + key.condition() + ")" : names(key.columns()))
                + (table == null
                        ? ""
                        : " references " + table.display()
                                + (key.referenced().isEmpty() ? "" : " " + names(key.referenced())))
                + (key.rely() ? " rely" : "");
    }

    public static String keyKind(Definition.Key key) {
        return lower(key.kind()) + (key.kind().matches("UNIQUE|CHECK") ? "" : " key");
    }

    /** What follows the words TAG or POLICY. */
    public static String attachment(Attachment link) {
        String name = link.target().display();
        if (link.kind() == ObjectKind.TAG) {
            return name + " = " + string(link.value());
        }
        return link.arguments().isEmpty()
                ? name
                : name + (link.kind() == ObjectKind.MASKING_POLICY ? " using " : " on ") + names(link.arguments());
    }

    /** What follows the word GRANT. */
    public static String grant(Privilege privilege, ObjectKey object) {
        return granted(privilege, object) + " to " + privilege.grantee()
                + (privilege.isGrantable() ? " with grant option" : "");
    }

    /** The privilege and what it is on, or the role that is given. */
    public static String granted(Privilege privilege, ObjectKey object) {
        return object.kind().words().endsWith("ROLE") && privilege.name().equals("USAGE")
                ? object.toString()
                : lower(privilege.name()) + " on " + privilege.futureWords() + object;
    }

    public static String option(String name, Options.Value value) {
        return lower(name) + " = " + value(value);
    }

    public static String value(Options.Value value) {
        if (value.quoted() || !value.text().isEmpty()) {
            return value.quoted()
                    ? string(value.text())
                    : value.text().contains("\"") ? value.text() : lower(value.text());
        }
        return "(" + value.items().stream().map(ClauseSql::value).collect(Collectors.joining(", "))
                + value.nested().entrySet().stream()
                        .map(inner -> option(inner.getKey(), inner.getValue()))
                        .collect(Collectors.joining(" "))
                + ")";
    }

    /** On one line, so that it means the same whatever ends the lines of its file. */
    public static String string(String text) {
        return Quoting.literal(text).replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t");
    }

    /** Columns in brackets. */
    public static String names(List<String> columns) {
        return columns.stream().map(Names::column).collect(Collectors.joining(", ", "(", ")"));
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
