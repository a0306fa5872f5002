package dev.firn.review.setaside;

import dev.firn.review.model.Change;
import dev.firn.review.model.Checkout;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Step;
import dev.firn.schema.Usage;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The objects that a project uses and that no migration makes, such as a loader's tables. They are taken to exist.
 *
 * @param columns of each table, with their types; the same for the base and the change, so that their rows compare
 */
public record AssumedObjects(Set<Id> ofBase, Set<Id> ofHead, Map<Id, Map<String, String>> columns) {
    private static final Set<ObjectKind> KINDS = EnumSet.of(
            ObjectKind.DATABASE,
            ObjectKind.SCHEMA,
            ObjectKind.TABLE,
            ObjectKind.STAGE,
            ObjectKind.FILE_FORMAT,
            ObjectKind.SEQUENCE);

    public static AssumedObjects of(Change change, Name historyTable) {
        Set<Id> made = made(change.base());
        Set<Id> ofBase = neverMade(change.base(), made, historyTable);
        made.addAll(made(change.head()));
        Set<Id> ofHead = neverMade(change.head(), made, historyTable);
        ofHead.removeIf(id -> !ofBase.contains(id) && looksMisspelt(id, ofBase, made));
        Set<Id> all = new TreeSet<>(ofBase);
        all.addAll(ofHead);
        return new AssumedObjects(ofBase, ofHead, AssumedColumns.of(all, List.of(change.base(), change.head())));
    }

    public boolean has(Id id) {
        return ofBase.contains(id) || ofHead.contains(id);
    }

    /** A new name in a schema that only migrations fill, or the name of one of their objects in an unknown schema. */
    private static boolean looksMisspelt(Id id, Set<Id> ofBase, Set<Id> made) {
        if (id.family().depth() < 3
                || ofBase.stream()
                        .anyMatch(
                                other -> other.name().parent().equals(id.name().parent()))) {
            return false;
        }
        return made.stream()
                .filter(own -> own.family().depth() == 3)
                .anyMatch(own -> own.name().parent().equals(id.name().parent())
                        || (id.name().size() == 2
                                && own.family() == id.family()
                                && own.name().last().equals(id.name().last())));
    }

    private static Set<Id> made(Checkout checkout) {
        Set<Id> made = new HashSet<>();
        for (Step step : checkout.fromEmpty().steps()) {
            if (step.statement() instanceof Create) {
                step.target().ifPresent(made::add);
            } else if (step.statement() instanceof Alter alter && alter.change() instanceof Alter.Rename rename) {
                made.add(step.namespace().id(alter.kind(), rename.to()));
            }
        }
        for (DatabaseObject object : checkout.objects().objects()) {
            made.add(object.id());
            made.addAll(checkout.objects().usage(object).ids(Usage.Access.CREATE));
        }
        return made;
    }

    private static Set<Id> neverMade(Checkout checkout, Set<Id> made, Name historyTable) {
        return usages(checkout)
                .flatMap(usage -> usage.references().stream())
                .map(Usage.Reference::id)
                .filter(id ->
                        KINDS.contains(id.family()) && !made.contains(id) && !isProvided(id, checkout, historyTable))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** By Snowflake, Flyway, the callback or the connection. */
    public static boolean isProvided(Id id, Checkout checkout, Name historyTable) {
        List<String> parts = id.name().parts();
        return parts.contains("INFORMATION_SCHEMA")
                || (parts.size() == id.family().depth() && parts.get(0).equals("SNOWFLAKE"))
                || (id.family() == ObjectKind.DATABASE
                        && parts.get(0).equals(checkout.home().database()))
                || (id.family() == ObjectKind.SCHEMA
                        && (id.name().last().equals("PUBLIC") || id.name().equals(historyTable.parent())))
                || id.name().equals(historyTable)
                || id.name().last().matches("DUAL|DEPLOYS|DEPLOY_LOCK|[~%].*");
    }

    /** Those of each statement but a DROP, and of each body that is looked up only when it runs. */
    static Stream<Usage> usages(Checkout checkout) {
        return Stream.concat(
                checkout.fromEmpty().steps().stream()
                        .filter(step -> !(step.statement() instanceof Command.Drop))
                        .map(Step::usage),
                checkout.objects().objects().stream().map(checkout.objects()::usage));
    }
}
