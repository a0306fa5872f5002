package dev.firn.feed;

import static dev.firn.feed.FeedTables.lower;
import static dev.firn.feed.FeedTables.upper;

import dev.firn.project.Migration;
import dev.firn.schema.ClauseSql;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Usage;
import dev.firn.sql.DataType;
import dev.firn.sql.ObjectKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What hand-written SQL has to do with a change of a feed's columns. It gets no edit, so it must follow by itself. */
final class ColumnReaders {
    private static final Pattern CUSTOM = Pattern.compile("(?i)refresh\\s+using\\s*\\(");

    private final FeedDifference difference;
    private final FeedDeclaration feed;
    private final Schema schema;
    private final String checksum;

    ColumnReaders(FeedDifference difference) {
        this.difference = difference;
        feed = difference.feed;
        schema = difference.stored.schema();
        checksum = TemplateModel.checksumPlaceholder(feed);
    }

    void requireReady(SourceFile file, Path rules) {
        Migration migration = file.migration();
        String sql = migration.source();
        boolean isRules = migration.path().equals(rules);
        if (isRules && !sql.contains(checksum)) {
            throw Refusals.of(
                    "%s lacks %s, so it would not take the column.".formatted(file, checksum),
                    "Have its view select * from bronze.cast_%s, and put that placeholder in a comment."
                            .formatted(feed.name()));
        }
        Pattern table = Pattern.compile("(?i)\\b(bronze|silver)\\." + feed.name() + "\\b");
        String code = sql.replaceAll("--.*", "");
        if (CUSTOM.matcher(code).find() && table.matcher(code).find() && !code.contains(checksum)) {
            throw Refusals.of(
                    "a custom incremental table in %s would stop refreshing when the columns of %s change."
                            .formatted(file, feed.name()),
                    "Add the condition '%s' is not null inside its REFRESH USING, and try again.".formatted(checksum));
        }
        // Rules that pass on every column with a star may select a renamed one anew.
        for (DeclaredColumn column : feed.columns()) {
            boolean isNew = difference.added.contains(column.name())
                    || (difference.renames.containsValue(column.name())
                            && feed.handWritten().combines());
            if (isNew
                    && (isRules || sql.contains("${" + feed.name() + "_added}"))
                    && Pattern.compile("(?im)\\bas (" + column.name() + "|" + column.cleaned() + "),?$")
                            .matcher(code)
                            .find()) {
                throw Refusals.of(
                        "%s already uses the name %s.".formatted(file, column.name()), "Choose another name.");
            }
        }
    }

    /** A view keeps the columns that its star stood for, until its file runs again. */
    void requireStarsFollow() {
        for (DatabaseObject view : schema.all(ObjectKind.VIEW)) {
            if (difference.stored.all().stream()
                            .anyMatch(table -> schema.usage(view).uses(table, Usage.ALL_COLUMNS))
                    && !GeneratedSql.isGenerated(
                            view.defined().file().migration().path())) {
                requireRunsAgain(view, "takes the columns of %s with *".formatted(feed.name()));
            }
        }
    }

    /**
     * The dynamic tables that a column's new type would stop, and those that read them, last reader first. They are
     * dropped, for their files to create again.
     *
     * @see <a href="https://docs.snowflake.com/en/user-guide/dynamic-tables-refresh">Changes to a base table</a>
     */
    List<DatabaseObject> toCreateAgain() {
        List<DatabaseObject> tables = new ArrayList<>();
        for (DeclaredColumn column : difference.retyped().keySet()) {
            addReaders(
                    tables,
                    column,
                    usage -> difference.stored.all().stream()
                            .filter(table -> !List.of(difference.stored.bronze(), difference.stored.rejects())
                                    .contains(table))
                            .anyMatch(table ->
                                    usage.uses(table, upper(column.name())) || usage.uses(table, Usage.ALL_COLUMNS)));
        }
        Collections.reverse(tables);
        return tables;
    }

    private void addReaders(List<DatabaseObject> found, DeclaredColumn column, Predicate<Usage> reads) {
        for (DatabaseObject table : schema.all(ObjectKind.DYNAMIC_TABLE)) {
            if (!found.contains(table)
                    && schema.reach(table).stream().map(schema::usage).anyMatch(reads)) {
                if (table.isStatefulDynamicTable()
                        || !schema.streamsOver(table.id()).isEmpty()) {
                    throw Refusals.of(
                            "%s depends on the type of %s, and creating it again would lose %s."
                                    .formatted(
                                            table,
                                            column.name(),
                                            table.isStatefulDynamicTable() ? "its rows" : "its stream's position"),
                            beside(feed, column.name()));
                }
                requireRunsAgain(table, "depends on the type of " + column.name());
                found.add(table);
                addReaders(found, column, usage -> usage.inputs().contains(table.id()));
            }
        }
    }

    private void requireRunsAgain(DatabaseObject reader, String because) {
        SourceFile file = reader.defined().file();
        if (!file.isRepeatable() || !file.migration().source().contains(checksum)) {
            throw Refusals.of(
                    "%s %s, so it has to be created again, and %s would not run.".formatted(reader, because, file),
                    (file.isRepeatable()
                                            ? "Put %s in a comment there"
                                            : "Define it in a repeatable with %s in a comment")
                                    .formatted(checksum)
                            + ", and try again.");
        }
    }

    static String beside(FeedDeclaration feed, String column) {
        return "Take that edit back. `firn new column %s NAME --kind KIND` adds one beside it; have the feed's profile map the header to that, move the readers over, and drop %s later."
                .formatted(feed.name(), column);
    }

    /** A sentence about each column downstream that cannot hold what a wider one now does. The schema has the change. */
    List<String> narrower(Schema changed) {
        List<String> sentences = new ArrayList<>();
        difference.retyped().forEach((column, was) -> {
            Id silver = difference.stored.silver();
            difference.wanted.column(silver, column.name()).ifPresent(now -> {
                for (Usage.ColumnUse use : downstream(changed, column)) {
                    changed.find(use.relation())
                            .flatMap(relation -> relation.shape().column(use.column()))
                            .filter(reader -> isNarrower(reader.type(), was, now.type()))
                            .ifPresent(reader -> sentences.add(
                                    "%s.%s comes from %s.%s and is %s, so it would round or refuse the new values. See %s."
                                            .formatted(
                                                    use.relation(),
                                                    lower(use.column()),
                                                    silver,
                                                    column.name(),
                                                    ClauseSql.type(reader.type()),
                                                    changed.find(use.relation())
                                                            .orElseThrow()
                                                            .defined()
                                                            .file())));
                }
            });
        });
        return sentences;
    }

    /** The columns of hand-written relations whose values are computed from it. */
    private List<Usage.ColumnUse> downstream(Schema changed, DeclaredColumn column) {
        List<Usage.Flow> flows = changed.definitions().stream()
                .filter(object -> !GeneratedSql.isGenerated(
                        object.defined().file().migration().path()))
                .flatMap(object -> changed.usage(object).flows().stream())
                .toList();
        List<Usage.ColumnUse> found = new ArrayList<>();
        List<Id> own = List.of(difference.stored.silver(), difference.stored.history());
        own.forEach(table -> found.add(new Usage.ColumnUse(table, upper(column.name()))));
        for (int index = 0; index < found.size(); index++) {
            Usage.Input source = new Usage.Input(found.get(index), true);
            flows.stream()
                    .filter(flow -> flow.sources().contains(source) && !found.contains(flow.target()))
                    .forEach(flow -> found.add(flow.target()));
        }
        return found.subList(own.size(), found.size());
    }

    /** One that was too narrow for the old type already, such as a count, is meant to be. */
    private static boolean isNarrower(DataType reader, DataType was, DataType now) {
        if (reader.kind() != was.kind() || reader.is(DataType.Kind.TEXT)) {
            return false;
        }
        return reader.is(DataType.Kind.NUMBER)
                ? reader.scale() >= was.scale() && (!now.is(DataType.Kind.NUMBER) || reader.scale() < now.scale())
                : !now.is(DataType.Kind.DATE);
    }
}
