package dev.firn.local.query;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Errors;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Expression;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The names that an expression can use: the columns of its FROM clause, then select aliases, then those outside. */
public final class ColumnScope {
    public static final ColumnScope NONE = new ColumnScope(List.of(), null, Map.of());

    private final List<Member> members;
    private final @Nullable ColumnScope outer;
    private final Map<String, Typed> aliases;

    /**
     * A column in scope.
     *
     * @param relation the alias or full name that can qualify it
     * @param qualifiedOnly whether USING has merged it with another, so that a bare name and {@code *} pass it over
     */
    public record Member(Name relation, String name, Typed value, boolean qualifiedOnly) {
        boolean belongsTo(Name qualifier) {
            return relation.tail(qualifier.size()).equals(qualifier);
        }
    }

    private ColumnScope(List<Member> members, @Nullable ColumnScope outer, Map<String, Typed> aliases) {
        this.members = members;
        this.outer = outer;
        this.aliases = aliases;
    }

    /** A scope within this one. */
    public ColumnScope inner(List<Member> columns) {
        return new ColumnScope(columns, this, Map.of());
    }

    /** This scope with names that a column of the same name hides. */
    public ColumnScope withAliases(Map<String, Typed> names) {
        return new ColumnScope(members, outer, names);
    }

    Typed resolve(Expression.Column column) {
        return find(column.name())
                .orElseThrow(() -> column.name().last().matches("\\$[0-9]+")
                        ? EngineException.unsupported("a column named by its position, outside COPY")
                        : Errors.invalidIdentifier(column.name().sql(), column.position()));
    }

    Optional<Typed> find(Name name) {
        List<Member> found = members.stream()
                .filter(member -> member.name().equals(name.last()))
                .filter(member -> name.size() == 1 ? !member.qualifiedOnly() : member.belongsTo(name.parent()))
                .toList();
        if (found.size() > 1) {
            throw EngineException.compilation(2028, "42601", "ambiguous column name '" + name + "'");
        }
        return found.stream()
                .findFirst()
                .map(Member::value)
                .or(() -> name.size() == 1 ? Optional.ofNullable(aliases.get(name.last())) : Optional.empty())
                .or(() -> outer == null ? Optional.empty() : outer.find(name));
    }

    List<Member> expand(Expression.Star star) {
        Name qualifier = star.qualifier();
        List<Member> all = members.stream()
                .filter(member -> qualifier == null ? !member.qualifiedOnly() : member.belongsTo(qualifier))
                .toList();
        if (all.isEmpty()) {
            throw qualifier == null
                    ? Errors.refused("SELECT * needs a FROM clause")
                    : Errors.missing(ObjectKind.TABLE, qualifier);
        }
        for (String excluded : star.excluded()) {
            if (all.stream().noneMatch(member -> member.name().equals(excluded))) {
                throw Errors.invalidIdentifier(excluded);
            }
        }
        return all.stream()
                .filter(member -> !star.excluded().contains(member.name()))
                .toList();
    }
}
