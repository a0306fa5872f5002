package dev.firn.local.store;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Options;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One object in the catalog. Entries never change: {@link #with} makes a new one, for the transaction to save.
 *
 * @param id never reused, so that a replaced object is a different one
 * @param name in full, with database and schema where the kind has them
 * @param variant what tells it from others of its name: a routine's signature, or a temporary object's session
 */
public record Entry(long id, ObjectKind kind, Name name, String variant, Instant created, String owner, Facets facets) {
    /** The words without a value that its CREATE had. */
    @Stored("modifiers(words)")
    record Modifiers(List<String> words) {}

    public static Entry of(long id, Create create, Name name, String variant, Instant created, String owner) {
        return new Entry(id, create.kind(), name, variant, created, owner, Facets.NONE).redeclared(create);
    }

    /** The same object with the options and modifiers of a later CREATE OR ALTER. */
    public Entry redeclared(Create create) {
        return with(create.options()).with(new Modifiers(create.modifiers()));
    }

    public <T extends Record> Optional<T> find(Class<T> facet) {
        return facets.find(facet);
    }

    public <T extends Record> T get(Class<T> facet) {
        return find(facet).orElseThrow(() -> new IllegalStateException(name + " has no " + facet.getSimpleName()));
    }

    public Entry with(Record facet) {
        return new Entry(id, kind, name, variant, created, owner, facets.with(facet));
    }

    public Entry renamed(Name to) {
        return new Entry(id, kind, to, variant, created, owner, facets);
    }

    public Entry ownedBy(String role) {
        return new Entry(id, kind, name, variant, created, role, facets);
    }

    public Options options() {
        return get(Options.class);
    }

    public boolean has(String modifier) {
        return get(Modifiers.class).words().contains(modifier);
    }

    public Entry withModifier(String modifier, boolean present) {
        List<String> words = new ArrayList<>(get(Modifiers.class).words());
        words.remove(modifier);
        words.addAll(present ? List.of(modifier) : List.of());
        return with(new Modifiers(words));
    }

    public String comment() {
        return options().text("COMMENT").orElse("");
    }

    public String database() {
        return name.parts().get(0);
    }

    public String schema() {
        return name.parts().get(1);
    }

    /** Whether this lies in the named database or schema. */
    public boolean isInside(Name container) {
        return name.size() > container.size()
                && name.parts().subList(0, container.size()).equals(container.parts());
    }

    public Entry without(Class<? extends Record> facet) {
        return without(StoredJson.layout(facet).name());
    }

    /** By the facet's {@link Stored} name, for one whose class is another feature's own. */
    public Entry without(String facet) {
        return new Entry(id, kind, name, variant, created, owner, facets.without(facet));
    }

    /** Another object with all the facets of this one. */
    public Entry copied(long otherId, Name otherName, Instant at) {
        return new Entry(otherId, kind, otherName, variant, at, owner, facets);
    }

    /** The name that it would have if the database or schema that holds it had this one. */
    public Name nameIn(Name container) {
        return new Name(
                Stream.concat(container.parts().stream(), name.parts().stream().skip(container.size()))
                        .toList());
    }

    /** The columns of a table, a dynamic table or a view. */
    public List<Definition.Column> columns() {
        return find(StoredTable.class)
                .map(StoredTable::columns)
                .or(() -> find(Definition.View.class).map(Definition.View::columns))
                .orElse(List.of());
    }

    /** As GRANT ... ON ALL and ON FUTURE name its kind, in the singular. */
    public String typeForGrants() {
        return (has("MATERIALIZED") ? "MATERIALIZED " : "") + kind.words();
    }
}
