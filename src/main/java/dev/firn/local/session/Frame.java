package dev.firn.local.session;

import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the statement now running was given.
 *
 * @param parameters the values of its {@code ?} marks
 * @param variables finds a Scripting variable by name
 * @param home where unqualified names resolve instead of the session's schema: inside a view, a function or an owner's
 *     rights procedure
 * @param owner whose privileges count there, instead of the session's
 */
public record Frame(
        List<Value> parameters,
        Function<String, Optional<Value>> variables,
        @Nullable Name home,
        @Nullable String owner) {
    public static final Frame NONE = new Frame(List.of(), name -> Optional.empty(), null, null);

    /** The frame in which an object's definition is read. */
    public static Frame insideOf(Entry entry) {
        return new Frame(List.of(), NONE.variables(), entry.name().parent(), entry.owner());
    }

    /** A frame in the same place and with the same rights, for a statement that is given other values. */
    public Frame with(List<Value> ownParameters, Function<String, Optional<Value>> ownVariables) {
        return new Frame(ownParameters, ownVariables, home, owner);
    }
}
