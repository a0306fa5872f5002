package dev.firn.feed;

import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Timeline;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Definition;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** One feed's tables in a schema. Columns are named in lower case, as a declaration has them. */
record FeedTables(FeedDeclaration feed, Schema schema, Namespace home) {
    /** How the comment on a retired feed's Bronze table begins. */
    static final String RETIRED = "Retired. ";

    private static final List<String> LINEAGE = List.of("source_file", "arrived_at", "source_row");

    /** As {@code firn new feed} would create them today. */
    static FeedTables declared(FeedDeclaration feed, Namespace home) {
        String sql = Templates.file("tables.sql", TemplateModel.of(feed.withoutDerivedColumns()));
        return new FeedTables(feed, Schema.EMPTY, home).after(sql);
    }

    FeedTables after(String sql) {
        return new FeedTables(
                feed,
                Timeline.replay(schema, List.of(SourceFile.of(feed.name(), sql)), home)
                        .end(),
                home);
    }

    Id bronze() {
        return id("bronze", feed.name());
    }

    Id silver() {
        return id("silver", feed.name());
    }

    /** The table that says which row is each key's newest. */
    Id ledger() {
        return feed.deleted().isPresent() ? id("silver", feed.singular() + "_versions") : silver();
    }

    Id history() {
        return id("silver", feed.name() + "_history");
    }

    Id rejects() {
        return id("silver", "rejected_" + feed.name());
    }

    /** A table that merely has the name is its owner's. */
    boolean hasHistory() {
        return names(history()).containsAll(LINEAGE)
                && column(history(), FeedMode.DELETION).isPresent();
    }

    boolean hasSnapshots() {
        return column(id("ops", feed.name() + "_snapshots"), "snapshot_number").isPresent();
    }

    /** Silver's own table then holds no lineage. */
    boolean hasDeletions() {
        return column(silver(), "source_file").isEmpty();
    }

    String comment() {
        return table(bronze()).flatMap(table -> table.options().text("COMMENT")).orElse("");
    }

    /** Those that hold its columns. */
    List<Id> all() {
        return List.of(bronze(), silver(), ledger(), history(), rejects()).stream()
                .filter(id -> id.equals(history()) ? hasHistory() : table(id).isPresent())
                .distinct()
                .toList();
    }

    /** The columns of its files, in the order in which they came. One that a table has alone is its owner's. */
    List<String> columns() {
        return names(bronze()).stream()
                .filter(name ->
                        !LINEAGE.contains(name) && column(rejects(), name).isPresent())
                .toList();
    }

    List<String> names(Id id) {
        return table(id).stream()
                .flatMap(table -> table.shape().names().stream())
                .map(FeedTables::lower)
                .toList();
    }

    Optional<DatabaseObject> table(Id id) {
        return schema.find(id).filter(object -> object.is(ObjectKind.TABLE));
    }

    Optional<Definition.Column> column(Id id, String name) {
        return table(id).flatMap(table -> table.shape().column(upper(name)));
    }

    static Id id(String schema, String name) {
        return Id.relation(Name.of(upper(schema), upper(name)));
    }

    static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    static String upper(String name) {
        return name.toUpperCase(Locale.ROOT);
    }
}
