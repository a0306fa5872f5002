package dev.firn.deploy;

import dev.firn.project.Migration;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Effect;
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
                .flatMap(migration -> migration.effects().stream())
                .map(Changes::of)
                .reduce(NONE, Changes::and);
    }

    static Changes of(Effect effect) {
        boolean movesContents = ObjectKind.SCHEMA == effect.kind()
                && List.of(Effect.Deed.REPLACE, Effect.Deed.MOVE, Effect.Deed.DROP)
                        .contains(effect.deed());
        if (movesContents || effect.deed() == Effect.Deed.UNKNOWN) {
            return UNKNOWN;
        }
        boolean canBeRead = effect.kind() == ObjectKind.FUNCTION
                || (effect.kind().isRelation() && effect.kind() != ObjectKind.STREAM);
        return canBeRead
                ? new Changes(
                        effect.targets().stream().map(name -> name.tail(2)).toList(), false)
                : NONE;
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

    private static boolean mayMeanTheSame(Name one, Name other) {
        int parts = Math.min(one.size(), other.size());
        return one.tail(parts).equals(other.tail(parts));
    }
}
