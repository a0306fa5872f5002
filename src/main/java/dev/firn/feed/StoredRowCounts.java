package dev.firn.feed;

import dev.firn.schema.Names;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a narrower kind or another key would do to the rows that a database holds. It only reads. */
final class StoredRowCounts {
    private final FeedDifference difference;
    private final FeedDeclaration feed;
    private final List<DeclaredColumn> narrowed = new ArrayList<>();
    private final boolean mayMerge;

    StoredRowCounts(FeedDifference difference) {
        this.difference = difference;
        feed = difference.feed;
        difference.retyped().forEach((column, was) -> {
            if (!FeedMigration.widens(was, column)) {
                narrowed.add(column);
            }
        });
        mayMerge = new FeedMigration(difference).mayMergeRows();
    }

    boolean areNeeded() {
        return mayMerge || !narrowed.isEmpty() || !difference.newlyRequired().isEmpty();
    }

    /** Sentences; empty if the database lacks the feed. Refuses a key that some rows lack. */
    List<String> read(Warehouse warehouse, String environment) {
        List<String> deployed = warehouse.texts(
                "select lower(column_name) from information_schema.columns where table_schema = 'BRONZE' and table_name = ?",
                FeedTables.upper(feed.name()));
        if (deployed.isEmpty()) {
            return List.of();
        }
        Row counts = warehouse.queryOne(Templates.file("counts.sql", model(deployed)));
        String place = "in " + environment;
        for (String name : difference.newlyRequired()) {
            long lacking = counts.number(name + "_lacking");
            if (lacking > 0) {
                throw ChangeLimits.unfilled(
                        feed,
                        name,
                        "%s it is empty in %d of %s"
                                .formatted(place, lacking, Names.count(counts.number("valid_rows"), "valid row")));
            }
        }
        String of = "of the %s of %s"
                .formatted(Names.count(counts.number("stored_rows"), "row"), difference.stored.ledger());
        List<String> sentences = new ArrayList<>();
        for (DeclaredColumn column : narrowed) {
            long rounded = counts.number(column.name() + "_rounded");
            sentences.add(
                    "In %s, %s as %s would reject %d %s%s. It would reject %d of the %s in Bronze, which has every version."
                            .formatted(
                                    environment,
                                    column.name(),
                                    column.kind().word(),
                                    counts.number(column.name() + "_rejected"),
                                    of,
                                    rounded == 0 ? "" : ", and round " + rounded,
                                    counts.number(column.name() + "_invalid"),
                                    Names.count(counts.number("valid_rows"), "valid row")));
        }
        if (mayMerge) {
            sentences.add("In %s, the key %s would merge %d %s into others."
                    .formatted(environment, String.join(", ", feed.key()), counts.number("merged_rows"), of));
        }
        if (sentences.isEmpty()) {
            sentences.add("In %s, every stored row has %s."
                    .formatted(environment, String.join(", ", difference.newlyRequired())));
        }
        return sentences;
    }

    private Map<String, Object> model(List<String> deployed) {
        Map<String, Object> model = new HashMap<>(TemplateModel.of(feed));
        List<DeclaredColumn> read = feed.columns().stream()
                .filter(column -> narrowed.contains(column)
                        || (mayMerge && feed.key().contains(column.name()))
                        || difference.newlyRequired().contains(column.name()))
                .toList();
        model.put("read", TemplateModel.items(read, column -> {
            Map<String, Object> item = new HashMap<>(TemplateModel.of(feed, column));
            item.put(
                    "deployed",
                    column.names().stream()
                            .filter(deployed::contains)
                            .map(name -> "raw." + name + ", ")
                            .collect(Collectors.joining("", "coalesce(", "null, null)")));
            item.put("isNumber", column.kind().isNumber());
            return item;
        }));
        model.put("mayMerge", mayMerge);
        model.put(
                "flag",
                feed.deletionFlag()
                        .map(flag -> feed.find(flag)
                                .flatMap(column -> column.names().stream()
                                        .filter(deployed::contains)
                                        .findFirst())
                                .orElse(flag))
                        .map(flag -> "parsed." + flag)
                        .orElse("false"));
        return model;
    }
}
