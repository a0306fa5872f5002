package dev.firn.review.rehearsal;

import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.review.model.Change;
import dev.firn.review.rehearsal.RehearsalReport.Fault;
import dev.firn.schema.SourceFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    private final List<Expectation> added = new ArrayList<>();
    private final Set<Expectation> used = new HashSet<>();

    private record Expectation(String place, String name, String reason) {}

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
                        path + ":" + (index + 1), found.group(1), found.group(2).strip()));
            }
        }
    }

    /** Why the change says that it makes this difference, if it does. */
    Optional<String> reason(Difference difference) {
        List<Expectation> fitting = added.stream()
                .filter(each ->
                        !each.reason.isEmpty() && difference.names().stream().anyMatch(each.name::equalsIgnoreCase))
                .toList();
        used.addAll(fitting);
        return fitting.stream().findFirst().map(Expectation::reason);
    }

    /** One fault for each name that lacks a declaration. */
    List<Fault> undeclared(List<Difference> differences) {
        Map<String, List<String>> byName = new LinkedHashMap<>();
        differences.stream()
                .filter(difference -> reason(difference).isEmpty())
                .forEach(difference -> byName.computeIfAbsent(difference.names().get(0), name -> new ArrayList<>())
                        .add(difference.what()));
        return byName.entrySet().stream()
                .map(entry -> new Fault(
                        "undeclared",
                        String.join("\n", entry.getValue())
                                + "\nIf that is meant, add to a file of this change: -- firn:expect " + entry.getKey()
                                + " <reason>"))
                .toList();
    }

    /** Asked once every difference is known. */
    List<Fault> unneeded() {
        return added.stream()
                .filter(each -> !used.contains(each))
                .map(each -> new Fault(
                        "declaration",
                        each.reason.isEmpty()
                                ? "%s gives no reason. Write: -- firn:expect <name> <reason>".formatted(each.place)
                                : "%s expects a difference in %s, and there is none. Remove it, or correct the name."
                                        .formatted(each.place, each.name)))
                .toList();
    }
}
