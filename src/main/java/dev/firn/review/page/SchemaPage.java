package dev.firn.review.page;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.Mustache;
import dev.firn.project.Environment;
import dev.firn.review.history.SchemaHistory;
import dev.firn.review.model.Checkout;
import dev.firn.review.report.PlainText;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.io.StringWriter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One page about every object, which loads nothing. The template escapes every value. */
public final class SchemaPage {
    private static final Mustache PAGE = new DefaultMustacheFactory("dev/firn/review").compile("schema.html.mustache");

    private SchemaPage() {}

    public static String render(Environment environment) {
        Checkout checkout = Checkout.read(environment);
        SchemaHistory history = new SchemaHistory(environment, checkout);
        ObjectSections sections = new ObjectSections(checkout, history);
        Schema schema = checkout.objects();
        // What an analyst reads comes first: tables before code, and the ledgers last.
        Map<Name, List<DatabaseObject>> bySchema = schema.objects().stream()
                .filter(object -> !object.has("TEMPORARY"))
                .sorted(Comparator.comparing(
                                (DatabaseObject object) -> group(object).size() == 0)
                        .thenComparing(object -> checkout.setup().followsLayout()
                                && group(object).equals(checkout.home().schema()))
                        .thenComparing(SchemaPage::group)
                        .thenComparing(SchemaPage::rank)
                        .thenComparing(DatabaseObject::id))
                .collect(Collectors.groupingBy(SchemaPage::group, LinkedHashMap::new, Collectors.toList()));
        List<String> caveats = Stream.concat(
                        history.caveats().stream(),
                        checkout.files().stream()
                                .flatMap(file -> file.unread().stream())
                                .map(unread -> "%s:%d was not analysed, so lineage through it is missing."
                                        .formatted(
                                                unread.path(), unread.position().line())))
                .distinct()
                .map(PlainText::printable)
                .toList();
        Map<String, Object> page = Map.of(
                "title", PlainText.printable("Schema of " + environment.name()),
                "count",
                        Names.count(
                                bySchema.values().stream().mapToInt(List::size).sum(), "object"),
                "groups",
                        bySchema.entrySet().stream()
                                .map(group -> Map.of(
                                        "group",
                                        group.getKey().size() == 0
                                                ? "Outside any schema"
                                                : PlainText.printable(
                                                        group.getKey().display()),
                                        "objects",
                                        group.getValue().stream()
                                                .map(sections::of)
                                                .toList()))
                                .toList(),
                "hasCaveats", !caveats.isEmpty(),
                "caveats", caveats);
        return PAGE.execute(new StringWriter(), page).toString();
    }

    private static Name group(DatabaseObject object) {
        return object.is(ObjectKind.SCHEMA)
                ? object.name()
                : object.kind().depth() == 3 ? object.name().parent() : Name.of();
    }

    private static int rank(DatabaseObject object) {
        return object.is(ObjectKind.SCHEMA)
                ? 0
                : object.shape().columns().isEmpty() ? 3 : object.is(ObjectKind.VIEW) ? 2 : 1;
    }
}
