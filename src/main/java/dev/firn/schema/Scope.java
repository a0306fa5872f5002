package dev.firn.schema;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The relations and aliases that a column name can refer to at one place in a query. */
final class Scope {
    private final @Nullable Scope outer;
    private final Map<String, Source> ctes = new HashMap<>();
    private final List<Source> sources = new ArrayList<>();
    private final Map<String, Alias> aliases = new HashMap<>();

    /**
     * One entry of a FROM clause.
     *
     * @param origins the stored relations whose columns it passes on under their own names
     * @param sources for each column of the shape, the stored columns that its values are computed from
     */
    record Source(String alias, Shape shape, List<Id> origins, List<Set<Usage.Input>> sources) {
        static final Source UNKNOWN = new Source("", Shape.UNKNOWN, List.of(), List.of());

        /** The same, with perhaps more columns. */
        Source open() {
            return new Source(alias, new Shape(shape.columns(), false), origins, sources);
        }

        Source as(@Nullable String other) {
            return other == null ? this : new Source(other, shape, origins, sources);
        }

        Source with(List<Set<Usage.Input>> others) {
            return new Source(alias, shape, origins, others);
        }

        Set<Usage.Input> sourcesOf(String column) {
            return sourcesAt(shape.names().indexOf(column));
        }

        Set<Usage.Input> sourcesAt(int index) {
            return index >= 0 && index < sources.size() ? sources.get(index) : Set.of();
        }
    }

    /** A name that is no relation's column. */
    record Alias(DataType type, Set<Usage.Input> sources) {}

    Scope(@Nullable Scope outer) {
        this.outer = outer;
    }

    void addCte(Source cte) {
        ctes.put(cte.alias(), cte);
    }

    void add(Source source) {
        sources.add(source);
    }

    /** A select alias, a routine's parameter or a Scripting variable. */
    void addAlias(String name, DataType type) {
        addAlias(name, new Alias(type, Set.of()));
    }

    void addAlias(String name, Alias alias) {
        aliases.put(name, alias);
    }

    Optional<Source> cte(Name name) {
        return chain().map(scope -> name.size() == 1 ? scope.ctes.get(name.last()) : null)
                .filter(Objects::nonNull)
                .findFirst();
    }

    Optional<Alias> alias(String name) {
        return chain().map(scope -> scope.aliases.get(name))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** What {@code *} or {@code qualifier.*} stands for. */
    List<Source> starred(@Nullable Name qualifier) {
        return sources.stream()
                .filter(source -> qualifier == null || source.alias().equals(qualifier.last()))
                .toList();
    }

    /** The sources that a column could come from, nearest first. */
    List<Source> candidates(Name column) {
        Stream<Source> all = chain().flatMap(scope -> scope.sources.stream());
        return column.size() == 1
                ? all.toList()
                : all.filter(source -> source.alias().equals(column.parent().last()))
                        .limit(1)
                        .toList();
    }

    private Stream<Scope> chain() {
        return outer == null ? Stream.of(this) : Stream.concat(Stream.of(this), outer.chain());
    }
}
