package dev.firn.review.lint;

import dev.firn.deploy.UnmanagedLosses;
import dev.firn.project.Replacement;
import dev.firn.review.lint.hygiene.CredentialInSql;
import dev.firn.review.lint.loss.LossRules;
import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.review.model.Change;
import dev.firn.review.model.Checkout;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Timeline;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the rules, and settles their findings against the allowances. */
public final class Linter {
    private final Subject subject;
    private final List<Allowance> unused = new ArrayList<>();
    private final Map<List<String>, Integer> occurrences = new HashMap<>();

    private Linter(Subject subject) {
        this.subject = subject;
        subject.head().files().forEach(file -> unused.addAll(Allowance.in(file)));
    }

    /** Judges the whole history, as it would run on an empty database. */
    public static LintReport lint(Checkout checkout) {
        return new Linter(Subject.whole(checkout)).report(finding -> true);
    }

    /**
     * Judges the files that a change would run, and whatever else the change makes wrong. A finding that the base has
     * too is left out, unless running its file again loses data.
     */
    public static LintReport lint(Change change) {
        Set<String> touched = Stream.concat(change.pending().stream(), change.edited().stream())
                .map(SourceFile::path)
                .collect(Collectors.toSet());
        List<Subject> earlier = new ArrayList<>(List.of(Subject.whole(change.base())));
        Schema start = change.upgrade().start();
        if (!start.equals(change.base().objects())) {
            // The database has objects of its own, whose faults are not the change's either.
            earlier.add(new Subject(change.base(), List.of(), new Timeline(start, List.of(), start), Optional.empty()));
        }
        // Most rules find nothing in a change, and then need not read the whole history.
        Map<String, Set<String>> known = new HashMap<>();
        return new Linter(new Subject(change.head(), change.pending(), change.upgrade(), Optional.of(change)))
                .report(finding -> (touched.contains(finding.path())
                                && LossRules.ALL.stream()
                                        .anyMatch(rule -> rule.id().equals(finding.rule())))
                        || !known.computeIfAbsent(finding.rule(), rule -> fingerprints(earlier, rule))
                                .contains(finding.fingerprint()));
    }

    private static Set<String> fingerprints(List<Subject> subjects, String id) {
        Rule rule = Rules.withId(id).orElseThrow();
        return subjects.stream()
                .flatMap(subject -> new Linter(subject).findings(rule).stream())
                .map(Finding::fingerprint)
                .collect(Collectors.toSet());
    }

    /** Whether a file has text that must not be copied into a report. */
    public static boolean holdsCredential(SourceFile file) {
        return CredentialInSql.isIn(file);
    }

    private LintReport report(Predicate<Finding> isNews) {
        List<Finding> findings = new ArrayList<>();
        Rules.ALL.forEach(rule -> findings.addAll(findings(rule)));
        findings.removeIf(isNews.negate());
        for (Allowance allowance : unused) {
            fault(allowance).ifPresent(problem -> findings.add(finding(Allowance.RULE, problem, Optional.empty())));
        }
        List<String> order =
                subject.head().files().stream().map(SourceFile::path).toList();
        findings.sort(Comparator.<Finding>comparingInt(finding -> order.indexOf(finding.path()))
                .thenComparingInt(Finding::line));
        return new LintReport(
                subject.files().size(),
                findings.stream()
                        .filter(finding -> finding.acceptedBecause().isEmpty())
                        .toList(),
                findings.stream()
                        .filter(finding -> finding.acceptedBecause().isPresent())
                        .toList(),
                subject.files().stream().flatMap(file -> file.unread().stream()).toList(),
                subject.change().map(Change::corrected).orElse(subject.files()).stream()
                        .flatMap(file -> Replacement.in(file.migration())
                                .map(declared -> new LintReport.Correction(file.path(), declared))
                                .stream())
                        .toList());
    }

    private List<Finding> findings(Rule rule) {
        // A statement can be reached in several ways, and a name used in it several times.
        Map<List<Object>, Objection> problems = new LinkedHashMap<>();
        rule.check(
                subject,
                problem -> problems.putIfAbsent(
                        List.of(problem.place().path(), problem.place().statements(), problem.subject()), problem));
        Map<Objection, String> reasons = new HashMap<>();
        // From the bottom up, so that an allowance inside a body goes to the statement below it.
        problems.values().stream()
                .sorted(Comparator.comparingInt(
                        problem -> -problem.place().position().line()))
                .forEach(problem -> accept(rule, problem.place()).ifPresent(reason -> reasons.put(problem, reason)));
        return problems.values().stream()
                .map(problem -> finding(rule.id(), problem, Optional.ofNullable(reasons.get(problem))))
                .toList();
    }

    /** Uses up the nearest allowance that fits. */
    private Optional<String> accept(Rule rule, Place place) {
        Optional<Allowance> allowance = unused.stream()
                .filter(candidate -> candidate.accepts(rule.id(), place))
                .reduce((earlier, later) ->
                        later.position().line() <= place.position().line() ? later : earlier);
        allowance.ifPresent(unused::remove);
        return allowance.map(Allowance::reason);
    }

    private Optional<Objection> fault(Allowance allowance) {
        Optional<Rule> rule = Rules.withId(allowance.rule());
        String what;
        String instead;
        if (!subject.files().contains(allowance.file())
                || (allowance.rule().equals(Allowance.UNCHECKED)
                        && !allowance.reason().isEmpty())
                || isForTheDeploy(allowance)) {
            return Optional.empty();
        } else if (rule.isEmpty() && !allowance.rule().equals(Allowance.UNCHECKED)) {
            what = "There is no rule called '%s'.".formatted(allowance.rule());
            instead = "use the id that the finding shows in square brackets.";
        } else if (allowance.reason().isEmpty()) {
            what = "This allowance gives no reason.";
            instead = "say after the id why the risk is acceptable.";
        } else if (canBeJudged(allowance, rule.orElseThrow())) {
            what = "The statement below has no %s finding left to accept.".formatted(allowance.rule());
            instead = "remove the allowance, or move it directly above the statement that it is meant for.";
        } else {
            return Optional.empty();
        }
        return Optional.of(new Objection(
                new Place(allowance.file().path(), allowance.position(), List.of()),
                allowance.rule(),
                what,
                "It accepts nothing, and tells a reviewer that something has been weighed.",
                instead));
    }

    /** Only the database knows whether such a statement meets something that no migration made. */
    private boolean isForTheDeploy(Allowance allowance) {
        return UnmanagedLosses.heeds(allowance.rule())
                && !allowance.reason().isEmpty()
                && subject.steps().stream()
                        .filter(step -> step.file().equals(allowance.file())
                                && allowance
                                        .statement()
                                        .equals(Optional.of(step.action().piece()))
                                && (step.is(Create.Mode.OR_REPLACE) || step.statement() instanceof Command.Drop))
                        .anyMatch(step -> step.was()
                                .filter(was -> was.kind().depth() == 3 && !was.is(ObjectKind.SEQUENCE))
                                .filter(was -> !step.before().isWorkTable(was)
                                        && !subject.end().isWorkTable(was))
                                .isEmpty());
    }

    /** A released file is frozen, so its allowance must not become an error when it is seen without its base. */
    private boolean canBeJudged(Allowance allowance, Rule rule) {
        boolean isAboutRepeatablesObject = subject.steps().stream()
                .filter(step -> step.file().equals(allowance.file())
                        && allowance
                                .statement()
                                .equals(Optional.of(step.action().piece())))
                .anyMatch(step -> step.target().isPresent()
                        && step.was().isEmpty()
                        && !step.is(Create.Mode.PLAIN)
                        && !step.is(Create.Mode.IF_NOT_EXISTS)
                        && !allowance.file().isRepeatable());
        return subject.change().filter(Change::isProposal).isPresent()
                || switch (rule.basis()) {
                    case HISTORY -> !isAboutRepeatablesObject;
                    case END_STATE -> allowance.file().isRepeatable();
                    case CHANGE -> false;
                };
    }

    private Finding finding(String rule, Objection problem, Optional<String> reason) {
        Place place = problem.place();
        List<String> identity = List.of(rule, place.path(), problem.subject());
        String seed = identity + " " + occurrences.merge(identity, 1, Integer::sum);
        String fingerprint = UUID.nameUUIDFromBytes(seed.getBytes(StandardCharsets.UTF_8))
                .toString()
                .replace("-", "");
        return new Finding(
                rule,
                place.path(),
                place.position().line(),
                place.position().column(),
                problem.what(),
                subject.head().files().stream()
                        .filter(file -> file.path().equals(place.path())
                                && !file.pieces().isEmpty()
                                && !holdsCredential(file))
                        .findFirst()
                        .flatMap(file -> file.line(place.position().line()))
                        .map(String::strip),
                problem.consequence(),
                problem.instead(),
                fingerprint,
                reason.or(() -> Optional.of(LintReport.RECORDED)
                        .filter(why -> subject.head().setup().recorded().contains(fingerprint))));
    }
}
