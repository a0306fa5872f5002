package dev.firn.schema;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The relations and aliases that a column name can refer to at one place in a query. */
final class Scope {
    private final @Nullable Scope outer;
    private final Map<String, Source> ctes = new HashMap<>();
    private final List<Source> sources = new ArrayList<>();
    private final Map<String, DataType> aliases = new HashMap<>();

    /**
     * One entry of a FROM clause.
     *
     * @param origins the stored relations whose columns it passes on under their own names
     */
    record Source(String alias, Shape shape, List<Id> origins) {
        static final Source UNKNOWN = new Source("", Shape.UNKNOWN, List.of());

        /** The same, with perhaps more columns. */
        Source open() {
            return new Source(alias, new Shape(shape.columns(), false), origins);
        }

        Source as(@Nullable String other) {
            return other == null ? this : new Source(other, shape, origins);
        }
    }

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
        aliases.put(name, type);
    }

    Optional<Source> cte(Name name) {
        return chain().map(scope -> name.size() == 1 ? scope.ctes.get(name.last()) : null)
                .filter(Objects::nonNull)
                .findFirst();
    }

    Optional<DataType> alias(String name) {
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
