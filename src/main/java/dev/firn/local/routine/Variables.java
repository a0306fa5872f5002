package dev.firn.local.routine;

import dev.firn.local.query.ColumnScope;
import dev.firn.local.query.Typed;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Value;
import dev.firn.sql.Name;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one Scripting block has declared, within the blocks around it. A field of a loop's row is "ROW.FIELD". */
final class Variables {
    private final @Nullable Variables outer;
    private final Map<Name, Object> declared = new LinkedHashMap<>();

    Variables(@Nullable Variables outer) {
        this.outer = outer;
    }

    void declare(String name, Object thing) {
        declare(Name.of(name), thing);
    }

    void declare(Name name, Object thing) {
        declared.put(name, thing);
    }

    void assign(String name, Object thing) {
        if (declared.replace(Name.of(name), thing) == null) {
            if (outer == null) {
                throw Errors.invalidIdentifier(name);
            }
            outer.assign(name, thing);
        }
    }

    <T> Optional<T> find(String name, Class<T> type) {
        Object thing = declared.get(Name.of(name));
        return thing == null && outer != null
                ? outer.find(name, type)
                : Optional.ofNullable(thing).filter(type::isInstance).map(type::cast);
    }

    <T> T require(String name, Class<T> type) {
        return find(name, type).orElseThrow(() -> Errors.invalidIdentifier(name));
    }

    /** The values as bare names, as the block's own expressions see them. Its statements need a colon. */
    ColumnScope scope() {
        List<ColumnScope.Member> members = new ArrayList<>();
        declared.forEach((name, thing) -> {
            if (thing instanceof Value value) {
                members.add(new ColumnScope.Member(name.parent(), name.last(), Typed.of(value), name.size() > 1));
            }
        });
        return (outer == null ? ColumnScope.NONE : outer.scope()).inner(members);
    }
}
