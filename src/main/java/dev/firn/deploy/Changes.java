package dev.firn.deploy;

import dev.firn.project.Migration;
import dev.firn.sql.Name;
import java.util.List;
import java.util.stream.Stream;

/**
 * The tables, views and functions that migrations change.
 *
 * @param names with their schema where the migration gave one
 * @param unknown whether code ran that could have changed anything, such as a CALL
 */
record Changes(List<Name> names, boolean unknown) {
    static final Changes NONE = new Changes(List.of(), false);
    static final Changes UNKNOWN = new Changes(List.of(), true);

    static Changes of(List<Migration> migrations) {
        return migrations.stream()
                .flatMap(migration -> migration.statements().stream())
                .map(statement -> new Outline(statement.text()).changes())
                .reduce(NONE, Changes::and);
    }

    Changes and(Changes more) {
        return new Changes(
                Stream.concat(names.stream(), more.names.stream()).distinct().toList(), unknown || more.unknown);
    }

    boolean isEmpty() {
        return names.isEmpty() && !unknown;
    }

    /** Whether any of these names may mean a changed object. */
    boolean touchAny(List<Name> mentioned) {
        return unknown
                || mentioned.stream().anyMatch(one -> names.stream().anyMatch(other -> mayMeanTheSame(one, other)));
    }

    static boolean mayMeanTheSame(Name one, Name other) {
        int parts = Math.min(one.size(), other.size());
        return one.tail(parts).equals(other.tail(parts));
    }
}
