package dev.firn.review.drift;

import dev.firn.schema.ClauseSql;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Privilege;
import dev.firn.schema.ReportedOptions;
import dev.firn.schema.Schema;
import dev.firn.schema.diff.ObjectProperties;
import dev.firn.schema.diff.SchemaChange;
import dev.firn.schema.diff.SchemaChange.AttachmentChange;
import dev.firn.schema.diff.SchemaChange.ColumnChange;
import dev.firn.schema.diff.SchemaChange.GrantChange;
import dev.firn.schema.diff.SchemaChange.OwnerChange;
import dev.firn.schema.diff.SchemaChange.PropertyChange;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Definition;
import java.util.List;
import java.util.Locale;

/** The differences between a database and its migrations that no change by hand has made. Each goes from live to expected. */
record FalseAlarms(Schema live, Schema expected) {
    /** Snowflake sets or moves these by itself. */
    private static final List<String> UNSTABLE = List.of("change_tracking", "start", "ordered", ObjectProperties.TEXT);

    boolean include(SchemaChange change) {
        if (change instanceof PropertyChange property) {
            return isUnreported(property);
        } else if (change instanceof ColumnChange column
                && column.from().isPresent()
                && column.to().isPresent()) {
            return isRespelt(
                    column.from().get(),
                    column.to().get(),
                    expected.find(change.object()).orElseThrow());
        } else if (change instanceof AttachmentChange) {
            return !change.object().kind().isRelation()
                    || change.object().kind() == ObjectKind.STREAM
                    || live.find(change.object())
                            .filter(FalseAlarms::hidesAttachments)
                            .isPresent();
        } else if (change instanceof GrantChange grant) {
            return isCoveredByAll(grant) || (!grant.isAdded() && change.object().kind() == ObjectKind.WAREHOUSE);
        } else if (change instanceof OwnerChange) {
            return change.before().isEmpty() || change.after().isEmpty();
        }
        return change instanceof SchemaChange.StateChange || change instanceof SchemaChange.OrderChange;
    }

    static boolean hidesAttachments(DatabaseObject object) {
        return object.attachments().stream()
                .anyMatch(link -> link.target().last().startsWith("#UNKNOWN"));
    }

    /** What no migration says of a warehouse or a schema is the account's to decide, and an administrator may have made it first. */
    private static boolean isUnreported(PropertyChange change) {
        ObjectKind kind = change.object().kind();
        boolean isOption = ObjectProperties.isOption(change.aspect());
        return UNSTABLE.contains(change.aspect())
                || (change.aspect().equals(ObjectProperties.SIGNATURE)
                        && unsized(change.before()).equals(unsized(change.after())))
                || (kind.depth() < 3
                        && (change.to().isEmpty() || change.aspect().equals("comment")))
                || (isOption && !ReportedOptions.include(kind, change.aspect().toUpperCase(Locale.ROOT)));
    }

    /** GET_DDL may give a parameter without its length or precision. */
    private static String unsized(String signature) {
        return signature.replaceAll("(?s)\\([0-9, ]+\\)(?=.*\\sreturns )", "");
    }

    /** Snowflake rewrites a default that is an expression, and may make a primary key NOT NULL. */
    private static boolean isRespelt(Definition.Column is, Definition.Column should, DatabaseObject table) {
        boolean isKey = is.notNull() && table.primaryKey().contains(should.name());
        return table.is(ObjectKind.TABLE)
                && (is.defaultValue() == null) == (should.defaultValue() == null)
                && ClauseSql.column(is.withDefault(null))
                        .equals(ClauseSql.column(new Definition.Column(
                                should.name(), should.type(), should.notNull() || isKey, null, should.comment())));
    }

    /** A database lists the privileges that ALL stands for. */
    private boolean isCoveredByAll(GrantChange change) {
        Privilege own = change.privilege();
        return (change.isAdded() ? live : expected)
                .privileges().stream()
                        .anyMatch(other -> other.hasSubjectOf(own)
                                && other.grantee().equals(own.grantee())
                                && (change.isAdded() ? own : other).name().equals("ALL"));
    }
}
