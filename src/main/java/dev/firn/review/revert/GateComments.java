package dev.firn.review.revert;

import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.review.lint.Finding;
import dev.firn.review.lint.Linter;
import dev.firn.review.lint.loss.LossRules;
import dev.firn.review.lint.results.ResultRules;
import dev.firn.review.model.Change;
import dev.firn.review.rehearsal.Declarations;
import dev.firn.review.schemafolder.Allowances;
import dev.firn.schema.SourceFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives the draft the {@code firn:allow} and {@code firn:expect} comments that the gate asks of it, and no others. */
final class GateComments {
    private static final Pattern EXPECTATION_LINE = Pattern.compile("(?m)^[ \\t]*(--|#)[ \\t]*firn:expect\\b.*\\n?");
    /** Holds the place of a removed comment until the lines have served for their numbers. */
    private static final String GONE = "\0";

    private static final Pattern ALLOWANCE = Pattern.compile("\\s*--\\s*firn:allow\\b.*");
    /** In a repeatable, these would end an object that is to stay, with its rows or its position. */
    private static final Set<String> REPLACING = Set.of(
            "stream-replaced",
            "stream-source-replaced",
            "stream-stranded",
            "stage-replaced",
            "pipe-replaced",
            "dynamic-table-replaced",
            "replaced-by-repeatable");

    /** These object to a state that the project was in before the commit, and that its revert must bring back. */
    private static final Set<String> RESTORING = Set.of(
            "copy-transform-unlisted",
            "dynamic-source-swapped",
            "future-grants-hidden",
            "grant-unusable",
            "load-columns-differ",
            "refresh-mode-auto",
            "stream-task-without-when");

    private final DraftTree draft;
    private final Environment current;
    private final String reason;

    GateComments(DraftTree draft, Environment current, String shortId) {
        this.draft = draft;
        this.current = current;
        reason = "Reverts " + shortId + ".";
    }

    /** One that the commit had removed would count as new, and fail as needless. */
    void dropOldExpectations(FileRoles roles) {
        for (String path : draft.changed()) {
            if (Files.exists(draft.file(path)) && (roles.isRepeatable(path) || path.matches(".*\\.(toml|conf)"))) {
                String text = draft.text(path);
                Path file = current.project().root().resolve(path);
                String kept = text.contains("firn:expect") && Files.exists(file) ? Project.text(file) : "";
                String rest = EXPECTATION_LINE
                        .matcher(text)
                        .replaceAll(found -> kept.contains(found.group().strip()) ? "$0" : "");
                if (!rest.equals(text)) {
                    draft.put(path, rest);
                }
            }
        }
    }

    /** Refuses a finding that a revert does not imply. Returns those that it accepted. */
    List<Finding> allow(Change change) {
        Map<String, SourceFile> editable =
                change.pending().stream().collect(Collectors.toMap(SourceFile::path, file -> file));
        List<Finding> accepted = new ArrayList<>(Declarations.unchecked(change));
        List<Finding> needless = new ArrayList<>();
        List<Finding> fatal = new ArrayList<>();
        for (Finding finding : Linter.lint(change).findings()) {
            SourceFile file = editable.get(finding.path());

            if (file != null && finding.rule().equals("invalid-allowance")) {
                needless.add(finding);
            } else {
                (file != null && isImplied(finding, file) ? accepted : fatal).add(finding);
            }
        }
        if (!fatal.isEmpty()) {
            List<String> lines = fatal.stream()
                    .map(finding -> "%s [%s] %s".formatted(finding.place(), finding.rule(), finding.what()))
                    .toList();
            throw fatal.stream().allMatch(finding -> finding.rule().endsWith("-in-use"))
                    ? RevertRefusal.builtOn(lines)
                    : RevertRefusal.impossible(lines);
        }
        for (String path : Stream.concat(accepted.stream(), needless.stream())
                .map(Finding::path)
                .distinct()
                .toList()) {
            List<String> lines = new ArrayList<>(draft.text(path).lines().toList());
            for (Finding finding : in(path, needless)) {
                lines.set(
                        finding.line() - 1,
                        ALLOWANCE.matcher(lines.get(finding.line() - 1)).replaceFirst(GONE));
            }
            String text = Allowances.add(String.join("\n", lines) + "\n", in(path, accepted), reason);
            draft.put(path, text.replaceAll("(?m)^" + GONE + "\n|" + GONE, ""));
        }
        return accepted;
    }

    private static List<Finding> in(String path, List<Finding> findings) {
        return findings.stream().filter(finding -> finding.path().equals(path)).toList();
    }

    static boolean isLoss(Finding finding) {
        return LossRules.ALL.stream().anyMatch(rule -> rule.id().equals(finding.rule()));
    }

    /** A loss of what the commit added, or a doubt about SQL that ran before it. */
    private static boolean isImplied(Finding finding, SourceFile file) {
        return isLoss(finding)
                ? !file.isRepeatable() || !REPLACING.contains(finding.rule())
                : RESTORING.contains(finding.rule())
                        || ResultRules.ALL.stream().anyMatch(rule -> rule.id().equals(finding.rule()));
    }

    /** They go in the new versioned file, or else in a file that changes anyway and that no command writes again. */
    void expect(List<String> names, Change change, Set<String> generated) {
        if (names.isEmpty()) {
            return;
        }
        List<String> changed = draft.changed();
        List<String> settings = new ArrayList<>(
                current.files().stream().map(current.project()::display).toList());
        Collections.reverse(settings);
        String path = Stream.of(
                        change.pending().stream()
                                .filter(file -> changed.contains(file.path()))
                                .map(SourceFile::path)
                                .sorted(Comparator.comparing(generated::contains)),
                        settings.stream().filter(changed::contains),
                        settings.stream())
                .flatMap(paths -> paths)
                .findFirst()
                .orElseThrow();
        String mark = settings.contains(path) ? "#" : "--";
        draft.append(
                path,
                names.stream()
                        .map(name -> "%s firn:expect %s %s\n".formatted(mark, name, reason))
                        .collect(Collectors.joining()));
    }
}
