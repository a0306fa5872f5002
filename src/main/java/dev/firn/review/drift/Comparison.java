package dev.firn.review.drift;

import dev.firn.review.drift.DriftReport.Deviation;
import dev.firn.review.drift.Inventory.Privilege;
import dev.firn.sql.ObjectKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Sets a live inventory against the reference's. */
final class Comparison {
    private static final int EXCERPT = 60;

    private final Reference reference;
    private final Inventory expected;
    private final Inventory live;
    private final Optional<String> visitor;
    private final Instant lastMigration;
    private final List<Deviation> deviations = new ArrayList<>();
    private final List<ObjectKey> unexplained = new ArrayList<>();

    /** The visitor is the session's role, as a grant names it, if that does not own the objects and so sees only part. */
    Comparison(
            Reference reference, Inventory expected, Inventory live, Optional<String> visitor, Instant lastMigration) {
        this.reference = reference;
        this.expected = expected;
        this.live = live;
        this.visitor = visitor;
        this.lastMigration = lastMigration;
        live.objects().keySet().stream()
                .filter(object -> !expected.objects().containsKey(object))
                .sorted(Comparator.comparing(object -> object.kind() == ObjectKind.SCHEMA))
                .forEach(this::extra);
        expected.objects().keySet().stream()
                .sorted(Comparator.comparing(reference.recipes()::rank))
                .forEach(this::compare);
    }

    /** In an order in which their SQL can be run. */
    List<Deviation> deviations() {
        return deviations;
    }

    /** The objects that no known text creates, and that one which is not known may have. */
    List<ObjectKey> unexplained() {
        return unexplained;
    }

    private void extra(ObjectKey object) {
        boolean holdsData =
                List.of(ObjectKind.TABLE, ObjectKind.STAGE, ObjectKind.SCHEMA).contains(object.kind());
        if (!reference.knowsEveryObject() && !live.isYoungerThan(object, lastMigration)) {
            unexplained.add(object);
            return;
        }
        deviations.add(new Deviation(
                object,
                "object",
                "is extra: no migration creates it",
                List.of((holdsData ? "-- This deletes what it holds.\n" : "") + "drop " + object)));
    }

    private void compare(ObjectKey object) {
        Map<String, String> wanted = expected.objects().getOrDefault(object, Map.of());
        Map<String, String> found = live.objects().get(object);
        if (found == null) {
            if (visitor.isEmpty()
                    || expected.grants(object).stream()
                            .anyMatch(grant -> grant.holder().equals(visitor.get()))) {
                deviations.add(new Deviation(
                        object,
                        "object",
                        "is missing",
                        whole(object, reference.recipes().toCreate(object))));
            }
            return;
        }
        boolean isRedefined = false;
        for (String aspect : differing(object, wanted, found)) {
            Optional<String> should = value(wanted, aspect);
            Optional<String> is = value(found, aspect);
            List<String> sql = List.of();
            if (RepairSql.goByAspect(object.kind())) {
                sql = RepairSql.of(object, aspect, should, is, reference.recipes());
            } else if (!isRedefined) {
                sql = whole(object, reference.recipes().toRedefine(object));
                isRedefined = true;
            }
            deviations.add(new Deviation(object, aspect, sentence(aspect, should, is), sql));
        }
        if (visitor.isEmpty() && reference.knowsGrants()) {
            compareGrants(object);
        }
    }

    /** The engine does not report every property that Snowflake does, and what it has no word on is no difference. */
    private List<String> differing(ObjectKey object, Map<String, String> wanted, Map<String, String> found) {
        Set<String> aspects = new LinkedHashSet<>(wanted.keySet());
        aspects.removeIf(aspect -> aspect.startsWith(Inventory.DEFAULT));
        found.keySet().stream()
                .filter(aspect -> aspect.startsWith(Inventory.COLUMN) || aspect.startsWith(Inventory.OPTION))
                .forEach(aspects::add);
        return aspects.stream()
                .filter(aspect -> reference.knows(object, aspect))
                .filter(aspect -> visitor.isEmpty() || !isHidden(object, aspect, found))
                .filter(aspect -> !Spellings.same(
                        aspect,
                        value(wanted, aspect).orElse(""),
                        value(found, aspect).orElse("")))
                .toList();
    }

    private static Optional<String> value(Map<String, String> aspects, String aspect) {
        return Optional.ofNullable(aspects.getOrDefault(aspect, aspects.get(Inventory.DEFAULT + aspect)));
    }

    private static boolean isHidden(ObjectKey object, String aspect, Map<String, String> found) {
        return object.kind().isRoutine()
                || (!aspect.startsWith(Inventory.COLUMN) && !found.containsKey(aspect))
                || (aspect.equals("text") && found.getOrDefault(aspect, "").isEmpty());
    }

    /** An administrator's grants on a warehouse, or on a schema that no migration made, are not ours to question. */
    private void compareGrants(ObjectKey object) {
        Set<Privilege> wanted = expected.grants(object);
        Set<Privilege> found = live.grants(object);
        wanted.stream()
                .filter(grant -> !found.contains(grant))
                .forEach(grant -> deviations.add(new Deviation(
                        object,
                        "grant",
                        "lacks the grant of %s to %s".formatted(privilege(object, grant), grant.holder()),
                        List.of(granting(grant)))));
        found.stream()
                .filter(grant -> !wanted.contains(grant) && object.kind() != ObjectKind.WAREHOUSE)
                .forEach(grant -> deviations.add(new Deviation(
                        object,
                        "grant",
                        "has an extra grant of %s to %s".formatted(privilege(object, grant), grant.holder()),
                        List.of("revoke %s from %s".formatted(grant.what(), grant.holder())))));
    }

    private static String privilege(ObjectKey object, Privilege grant) {
        return grant.what().replace(" on " + object, "").replace(" in " + object, "");
    }

    private static String granting(Privilege grant) {
        return "grant %s to %s".formatted(grant.what(), grant.holder());
    }

    private List<String> whole(ObjectKey object, List<String> recipe) {
        if (recipe.isEmpty()) {
            return List.of("-- No plain statement of a migration makes " + object + ": run the block that did.");
        }
        String warning = switch (object.kind()) {
            case TABLE -> "-- It comes back empty. UNDROP TABLE brings its rows too, within its retention.\n";
            case STREAM -> "-- It comes back empty: run firn reprocess afterwards.\n";
            case PIPE -> "-- A new pipe does not know which files the old one loaded.\n";
            default -> "";
        };
        return Stream.of(
                        Stream.of(warning + recipe.get(0)),
                        recipe.stream().skip(1),
                        expected.grants(object).stream().map(Comparison::granting))
                .flatMap(lines -> lines)
                .toList();
    }

    private static String sentence(String aspect, Optional<String> wanted, Optional<String> found) {
        if (aspect.startsWith(Inventory.COLUMN) && (wanted.isEmpty() || found.isEmpty())) {
            return (wanted.isEmpty() ? "has the extra " : "lacks the ") + aspect;
        }
        String should = wanted.orElse("").replaceAll("\\s+", " ").strip();
        String is = found.orElse("").replaceAll("\\s+", " ").strip();
        String name = aspect.equals("text") ? "query" : aspect.equals("after") ? "parents" : aspect;
        if (aspect.equals("text")) {
            return "differs in its " + name;
        }
        int start = Math.max(should.length(), is.length()) <= EXCERPT
                ? 0
                : Math.max(0, Arrays.mismatch(should.toCharArray(), is.toCharArray()) - EXCERPT / 3);
        return "differs in its %s: %s, and not %s".formatted(name, excerpt(is, start), excerpt(should, start));
    }

    private static String excerpt(String text, int start) {
        int end = Math.min(text.length(), start + EXCERPT);
        return text.isEmpty()
                ? "none"
                : "'" + (start > 0 ? "..." : "") + text.substring(start, end) + (end < text.length() ? "..." : "")
                        + "'";
    }
}
