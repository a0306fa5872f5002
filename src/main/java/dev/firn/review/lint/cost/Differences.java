package dev.firn.review.lint.cost;

import dev.firn.schema.DatabaseObject;
import dev.firn.schema.diff.ObjectProperties;
import dev.firn.schema.diff.SchemaChange;
import dev.firn.schema.diff.SchemaDiff;
import dev.firn.sql.ObjectKind;
import java.util.List;
import java.util.Optional;

/** Compares an object as it is meant to be with what a deploy leaves. */
final class Differences {
    private Differences() {}

    /** The first thing that is wanted and not there, such as "its schedule". No value is quoted: it may be a secret. */
    static Optional<String> unmet(DatabaseObject wanted, DatabaseObject actual) {
        return SchemaDiff.between(actual, wanted).stream()
                .filter(change -> !change.after().isEmpty())
                .flatMap(change -> words(change, wanted).stream())
                .findFirst();
    }

    private static Optional<String> words(SchemaChange change, DatabaseObject wanted) {
        if (change instanceof SchemaChange.ColumnChange column && wanted.is(ObjectKind.TABLE)) {
            return Optional.of("its columns")
                    .filter(text -> column.from().isEmpty()
                            || !column.from()
                                    .get()
                                    .type()
                                    .equals(column.to().orElseThrow().type()));
        }
        boolean isDefinition = List.of(ObjectProperties.QUERY, ObjectProperties.BODY, ObjectProperties.SOURCE)
                .contains(change.aspect());
        return Optional.of("its " + (isDefinition ? "definition" : change.aspect()))
                .filter(text -> change instanceof SchemaChange.PropertyChange
                        && !change.aspect().equals(ObjectProperties.TEXT));
    }
}
