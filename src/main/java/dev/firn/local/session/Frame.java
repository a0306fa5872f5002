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
 */
public record Frame(
        List<Value> parameters,
        Function<String, Optional<Value>> variables,
        @Nullable Name home) {
    public static final Frame NONE = new Frame(List.of(), name -> Optional.empty(), null);

    /** The frame in which an object's definition is read. */
    public static Frame insideOf(Entry entry) {
        return new Frame(List.of(), NONE.variables(), entry.name().parent());
    }
}
