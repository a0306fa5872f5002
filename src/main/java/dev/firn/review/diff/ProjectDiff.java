package dev.firn.review.diff;

import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.review.base.Revision;
import dev.firn.review.base.Throwaway;
import dev.firn.review.diff.ObjectDiff.Aspect;
import dev.firn.review.diff.ObjectDiff.Status;
import dev.firn.review.model.Checkout;
import dev.firn.review.report.Document;
import dev.firn.review.report.Report;
import dev.firn.schema.Names;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Step;
import dev.firn.sql.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What two states of a project build from empty, compared. A difference is no fault, so it always passes. */
public final class ProjectDiff implements Report {
    private final String comparison;
    private final List<ObjectDiff> objects;
    private final List<String> rowChanges;
    private final List<String> unfollowed = new ArrayList<>();

    private ProjectDiff(String comparison, Checkout from, Checkout to, Throwaway scratch) {
        this.comparison = comparison;
        List<Step> gained = ownSteps(to, from);
        List<Renaming> renamings = new ArrayList<>(Renamings.inverse(Renamings.in(ownSteps(from, to))));
        renamings.addAll(Renamings.in(gained));
        objects = ObjectDiffs.between(from.objects(), renamings, to.objects(), to.home(), scratch);
        rowChanges = BeyondSchema.rowChanges(gained);
        unfollowed.addAll(BeyondSchema.onUnknownObjects(
                gained, id -> from.objects().has(id) || to.objects().has(id)));
        noteUnfollowed(to, from, "");
        noteUnfollowed(from, to, "On the first side, ");
    }

    /** From one commit to another, or else to the work tree. */
    public static ProjectDiff between(
            Project workTree, String environmentName, String first, Optional<String> second, Throwaway scratch) {
        Revision from = Revision.of(workTree, first, scratch);
        Optional<Revision> to = second.map(ref -> Revision.of(workTree, ref, scratch));
        String comparison = "From %s to %s, for %s."
                .formatted(from.label(), to.map(Revision::label).orElse("the work tree"), environmentName);
        Project later = to.map(Revision::project).orElse(workTree);
        boolean isGone = to.isPresent() && !later.has(environmentName);
        Project known = !isGone ? later : from.project().has(environmentName) ? from.project() : workTree;
        Environment environment = known.environment(environmentName);
        // A fault in a commit's files is reported as that commit's.
        to.ifPresent(revision -> revision.migrations(environment));
        Checkout read = Checkout.read(environment);
        return new ProjectDiff(
                comparison,
                read.other(from.project(), from.migrations(environment)),
                isGone ? read.other(later, List.of()) : read,
                scratch);
    }

    /** Those of the versioned files that only the first has. */
    private static List<Step> ownSteps(Checkout checkout, Checkout other) {
        Set<Object> shared = other.files().stream().map(SourceFile::identity).collect(Collectors.toSet());
        return checkout.fromEmpty().steps().stream()
                .filter(step -> !step.file().isRepeatable()
                        && !shared.contains(step.file().identity()))
                .toList();
    }

    /** A statement that both sides have hides no difference. */
    private void noteUnfollowed(Checkout checkout, Checkout other, String side) {
        for (SourceFile file : checkout.files()) {
            BeyondSchema.unfollowed(
                            file,
                            piece -> other.counterpart(file).stream()
                                    .flatMap(same -> same.pieces().stream())
                                    .noneMatch(same -> Wording.same(same.text(), piece.text())))
                    .forEach(line -> unfollowed.add(side + line));
        }
    }

    @Override
    public boolean passed() {
        return true;
    }

    private String summary() {
        Map<Status, Long> counts = objects.stream()
                .collect(Collectors.groupingBy(ObjectDiff::status, TreeMap::new, Collectors.counting()));
        String found = counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", "));
        return (found.isEmpty() ? "no object differs" : found)
                + (unfollowed.isEmpty()
                        ? ""
                        : "; %s not followed".formatted(Names.count(unfollowed.size(), "statement")));
    }

    @Override
    public Document document() {
        Document document = new Document().title("Diff: " + summary()).paragraph(comparison);
        for (ObjectDiff object : objects) {
            document.section(object.object() + ", " + object.status());
            List<String> values = object.aspects().stream()
                    .filter(aspect -> aspect.patch().isEmpty())
                    .map(ProjectDiff::sentence)
                    .toList();
            if (!values.isEmpty()) {
                document.bullets(values);
            }
            for (Aspect aspect : object.aspects()) {
                if (!aspect.patch().isEmpty()) {
                    List<String> lines = new ArrayList<>(aspect.patch());
                    lines.set(0, lines.get(0) + " " + aspect.name());
                    document.patch(lines);
                }
            }
        }
        if (!rowChanges.isEmpty()) {
            document.section("Changes to rows").bullets(rowChanges);
        }
        return unfollowed.isEmpty()
                ? document
                : document.section("Not followed").bullets(unfollowed);
    }

    private static String sentence(Aspect aspect) {
        // A column's declaration begins with its name.
        String name = aspect.name().startsWith("column ") ? "column" : aspect.name();
        if (aspect.before().equals(aspect.after())) {
            return aspect.name() + ": differs in a secret, which is not shown";
        } else if (aspect.before().isEmpty()) {
            return name + " added: " + aspect.after();
        }
        return aspect.after().isEmpty()
                ? name + " removed: " + aspect.before()
                : "%s: %s -> %s".formatted(aspect.name(), aspect.before(), aspect.after());
    }

    @Override
    public JsonNode json() {
        ObjectNode json =
                JsonMapper.shared().createObjectNode().put("summary", summary()).put("comparison", comparison);
        ArrayNode list = json.putArray("objects");
        for (ObjectDiff object : objects) {
            boolean isAccount = object.object().name().size() == 0;
            ArrayNode changes = list.addObject()
                    .put(
                            "kind",
                            isAccount ? "account" : Names.words(object.object().kind()))
                    .put("name", object.object().name().display())
                    .put("signature", object.object().signature())
                    .put("status", object.status().toString())
                    .putArray("changes");
            object.aspects()
                    .forEach(aspect -> changes.addObject()
                            .put("aspect", aspect.name())
                            .put("before", aspect.before())
                            .put("after", aspect.after()));
        }
        rowChanges.forEach(json.putArray("row_changes")::add);
        unfollowed.forEach(json.putArray("not_followed")::add);
        return json;
    }
}
