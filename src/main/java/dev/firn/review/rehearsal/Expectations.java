package dev.firn.review.rehearsal;

import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.review.model.Change;
import dev.firn.review.rehearsal.RehearsalReport.Fault;
import dev.firn.review.rehearsal.RehearsalReport.Noted;
import dev.firn.schema.SourceFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The {@code firn:expect} comments that a change adds. One that the base already has was for an earlier change, and
 * excuses nothing now.
 */
final class Expectations {
    private static final Pattern DECLARATION = Pattern.compile("(?:--|#)\\s*firn:expect\\b\\s*(\\S*)\\s*(.*)");

    private static final int FEW = 2;

    private final List<Expectation> added = new ArrayList<>();
    private final Set<Expectation> used = new HashSet<>();

    private record Expectation(FileLine place, String name, String reason) {}

    Expectations(Change change, Environment environment, Project base) {
        for (SourceFile file : change.head().files()) {
            read(
                    file.path(),
                    file.migration().source(),
                    change.base()
                            .counterpart(file)
                            .map(old -> old.migration().source())
                            .orElse(""));
        }
        for (Path file : environment.files()) {
            String path = environment.project().display(file);
            read(path, text(file), text(base.root().resolve(path)));
        }
    }

    private static String text(Path file) {
        try {
            return Files.exists(file) ? Files.readString(file) : "";
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void read(String path, String text, String earlier) {
        List<String> old = DECLARATION
                .matcher(earlier)
                .results()
                .map(match -> match.group().strip())
                .toList();
        List<String> lines = text.lines().toList();
        for (int index = 0; index < lines.size(); index++) {
            Matcher found = DECLARATION.matcher(lines.get(index));
            if (found.find() && !old.contains(found.group().strip())) {
                added.add(new Expectation(
                        new FileLine(path, index + 1),
                        found.group(1),
                        found.group(2).strip()));
            }
        }
    }

    /** Each difference, with the reason if the change declares it. */
    List<Noted> of(List<Difference> differences) {
        return differences.stream()
                .distinct()
                .map(each -> new Noted(
                        each.name(),
                        each.aspect(),
                        declaration(each, differences),
                        each.what(),
                        reason(each, differences)))
                .toList();
    }

    private Optional<String> reason(Difference difference, List<Difference> all) {
        List<Difference> open = all.stream()
                .filter(other -> added.stream().noneMatch(each -> spellsOut(each, other)))
                .toList();
        List<Expectation> fitting = added.stream()
                .filter(each -> !each.reason.isEmpty())
                .filter(each -> spellsOut(each, difference)
                        || (difference.isKnownAs(each.name) && isMeantBy(each.name, difference, open)))
                .toList();
        used.addAll(fitting);
        return fitting.stream().findFirst().map(Expectation::reason);
    }

    private static boolean spellsOut(Expectation expectation, Difference difference) {
        int colon = expectation.name.lastIndexOf(':');
        return colon > 0
                && difference.isKnownAs(expectation.name.substring(0, colon))
                && (difference.aspect().isEmpty()
                        || difference.aspect().equalsIgnoreCase(expectation.name.substring(colon + 1)));
    }

    /** A name alone means its rows if they differ, or else its only difference. It never means what exposes data. */
    private static boolean isMeantBy(String name, Difference difference, List<Difference> all) {
        return !difference.exposes()
                && (difference.aspect().isEmpty()
                        || difference.aspect().equals(Difference.ROWS)
                        || all.stream()
                                .filter(other -> other.isKnownAs(name)
                                        && !other.exposes()
                                        && !other.aspect().isEmpty())
                                .allMatch(other -> other.aspect().equals(difference.aspect())));
    }

    /** What to write after {@code firn:expect}. */
    private static String declaration(Difference difference, List<Difference> all) {
        if (difference.aspect().isEmpty()) {
            return all.stream()
                    .filter(cause -> cause.name().equals(difference.name())
                            && !cause.aspect().isEmpty())
                    .findFirst()
                    .map(cause -> declaration(cause, all))
                    .orElse(difference.name());
        }
        // One line for a role that is given many objects, as by GRANT ON ALL.
        String role = difference.aspect();
        if (difference.isKnownAs(role)
                && isMeantBy(role, difference, all)
                && all.stream().filter(other -> other.isKnownAs(role)).count() > FEW) {
            return role;
        }
        return difference.name() + (isMeantBy(difference.name(), difference, all) ? "" : ":" + difference.aspect());
    }

    /** Asked once every difference is known. */
    List<Fault> unneeded() {
        return added.stream()
                .filter(each -> !used.contains(each))
                .map(each -> new Fault(
                        "declaration",
                        each.place,
                        each.reason.isEmpty()
                                ? each.place + " gives no reason.\nWrite: -- firn:expect <name> <reason>"
                                : "%s expects a difference in %s, and there is no such difference.\nRemove it, or write it as the report gives it."
                                        .formatted(each.place, each.name)))
                .toList();
    }
}
