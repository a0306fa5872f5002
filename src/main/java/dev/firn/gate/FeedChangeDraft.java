package dev.firn.gate;

import dev.firn.failure.Failure;
import dev.firn.feed.DeclaredFeeds;
import dev.firn.feed.FeedChange;
import dev.firn.feed.FileEdits;
import dev.firn.feed.NextMigration;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.review.base.Base;
import dev.firn.review.base.Git;
import dev.firn.review.base.Throwaway;
import dev.firn.review.graph.Downstream;
import dev.firn.review.lint.Finding;
import dev.firn.review.lint.Linter;
import dev.firn.review.lint.loss.LossRules;
import dev.firn.review.model.Change;
import dev.firn.review.model.Checkout;
import dev.firn.review.rehearsal.Declarations;
import dev.firn.review.schemafolder.Allowances;
import dev.firn.schema.Id;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What {@code firn new sql} would write, with the comments that the gate asks of it. It is written and judged in a copy
 * of the project, so a refusal leaves nothing behind.
 */
public final class FeedChangeDraft {
    /** A rehearsal's faults of these stages concern what the branch says of itself, and not what it does. */
    private static final List<String> FORMAL = List.of("declaration: ", "unchecked: ");

    private final Project project;
    private final Project copy;
    private final String environmentName;
    private final Throwaway scratch;
    private final Map<String, String> texts = new LinkedHashMap<>();

    /** The first migration of each change that does more than add, by its path. */
    private final Map<String, FeedChange> alterations = new LinkedHashMap<>();

    private final List<FeedChange> changes;
    private final List<String> warnings = new ArrayList<>();

    /** @param first edits to the declarations that belong to the change */
    public FeedChangeDraft(Project project, String environmentName, FileEdits first, Throwaway scratch)
            throws IOException {
        this.project = project;
        this.environmentName = environmentName;
        this.scratch = scratch;
        copy = Project.at(scratch.folder("draft")).withVariables(project.variables());
        try (Stream<Path> entries = Files.list(project.root())) {
            entries.filter(entry -> String.valueOf(entry.getFileName())
                            .matches("migrations|env|samples|.*\\.(toml|conf)|pom\\.xml"))
                    .forEach(this::take);
        }
        take(project.root().resolve("src/test/sql"));
        first.texts().forEach(this::put);
        // Before an environment is read, since a merge may have left a conflict in the generated placeholders.
        generate();
        environment().locations().stream()
                .filter(location -> location.startsWith(copy.root()) && !Files.exists(location))
                .forEach(location -> take(project.root().resolve(copy.display(location))));
        Checkout before = Checkout.read(environment());
        changes = FeedChange.all(project, DeclaredFeeds.of(copy), before.files(), before.fromEmpty(), before.home());
        for (FeedChange change : changes) {
            change.migrations().forEach((name, sql) -> {
                String path = copy.display(NextMigration.path(environment(), name));
                put(path, sql);
                if (!change.onlyAdds() && !alterations.containsValue(change)) {
                    alterations.put(path, change);
                }
            });
        }
        if (!changes.isEmpty()) {
            // Added columns are ordered by their migrations.
            generate();
            changes.forEach(
                    change -> change.madeUpFiles(DeclaredFeeds.of(copy)).texts().forEach(this::put));
        }
        if (!alterations.isEmpty()) {
            lint(before.other(copy, environment().migrations()));
        }
    }

    /** A link becomes a file, so that nothing is ever written through one. */
    private void take(Path original) {
        if (Files.exists(original)) {
            FileEdits copies = new FileEdits(copy);
            try (Stream<Path> paths = Files.walk(original, FileVisitOption.FOLLOW_LINKS)) {
                paths.filter(Files::isRegularFile)
                        .forEach(file -> copies.copy(copy.root().resolve(project.display(file)), file));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
            copies.write();
        }
    }

    private Environment environment() {
        return copy.environment(environmentName);
    }

    private void generate() {
        DeclaredFeeds.of(copy).generated().rewrite().texts().forEach(this::put);
    }

    private void put(String path, String text) {
        texts.put(path, text);
        FileEdits edit = new FileEdits(copy);
        edit.put(copy.root().resolve(path), text);
        edit.write();
    }

    private String text(String path) {
        return Project.text(copy.root().resolve(path));
    }

    /** Accepts the losses that the declaration asks for, and refuses any other finding in the new files. */
    private void lint(Checkout head) {
        List<Finding> findings = Linter.lint(head).findings();
        alterations.forEach((path, change) -> {
            List<Finding> own = findings.stream()
                    .filter(finding -> finding.path().equals(path))
                    .toList();
            for (Finding finding : own) {
                if (!finding.rule().equals("fails-with-rows")
                        && LossRules.ALL.stream().noneMatch(rule -> rule.id().equals(finding.rule()))) {
                    throw Failure.badInput(
                            "refused",
                            "nothing was written, because lint would object [%s]. %s"
                                    .formatted(finding.rule(), finding.what()),
                            "Instead: " + finding.instead());
                }
            }
            List<String> narrower = change.narrowerReaders(head.objects());
            warnings.addAll(narrower);
            put(
                    path,
                    Allowances.add(text(path), own, "Follows feed.toml.")
                            + narrower.stream()
                                    .map(sentence -> "\n-- " + sentence.replace("${", "$ {") + "\n")
                                    .collect(Collectors.joining()));
        });
    }

    /** Rehearses against the gate's own base, and declares the differences that the feeds' changes reach. */
    public void rehearse(Consumer<String> progress) {
        if (alterations.isEmpty()) {
            return;
        }
        Base base;
        try {
            base = Base.atRef(project.environment(environmentName), new Git(project.root()).defaultBranch(), scratch);
        } catch (Failure noBase) {
            warnings.add("It was not rehearsed, so `firn check` may ask for firn:expect comments: "
                    + noBase.account().reason());
            return;
        }
        if (base.project().isEmpty()) {
            return;
        }
        Project earlier = base.project().get();
        alterations.forEach(
                (path, change) -> change.droppedPipe().ifPresent(pipe -> expectGone(pipe, earlier, version(path))));
        Checkout head = base.change().head().other(copy, environment().migrations());
        Declarations found = Declarations.find(
                environment(), Change.between(base.change().base(), head, List.of()), earlier, scratch, progress);
        List<String> faults = new ArrayList<>();
        found.faults().forEach(fault -> (FORMAL.stream().anyMatch(fault::startsWith) ? warnings : faults).add(fault));
        if (!faults.isEmpty()) {
            throw Failure.badInput(
                    "refused",
                    "nothing was written, because the change fails its rehearsal.\n" + String.join("\n", faults),
                    "To have it written all the same, and mend it by hand, add --no-rehearsal.");
        }
        List<String> open = new ArrayList<>(found.names());
        alterations.forEach((path, change) -> {
            List<Id> reached = new ArrayList<>(reach(change, base.change().base()));
            alterations.values().stream()
                    .filter(other -> !other.equals(change))
                    .forEach(other -> reached.removeAll(other.tables()));
            List<String> own = open.stream()
                    .filter(name -> reached.stream()
                            .anyMatch(id -> name.replaceAll(":.*", "").equals(id.toString())))
                    .toList();
            open.removeAll(own);
            if (!own.isEmpty()) {
                put(
                        path,
                        own.stream()
                                .map(name ->
                                        "-- firn:expect %s Follows feed.toml, in %s.\n".formatted(name, version(path)))
                                .collect(Collectors.joining("", text(path) + "\n", "")));
            }
        });
        open.forEach(name -> warnings.add(
                "The branch has another difference, for you to declare: -- firn:expect %s <reason>".formatted(name)));
    }

    /** Only some environments have a pipe, so each of those declares its end in its own file. */
    private void expectGone(Id pipe, Project earlier, String version) {
        for (String name : earlier.environmentNames()) {
            Environment environment = earlier.environment(name);
            if (copy.has(name)
                    && environment.migrations().stream()
                            .anyMatch(file -> file.source().contains("create pipe if not exists " + pipe))) {
                String path = environment.fileName();
                put(
                        path,
                        text(path).stripTrailing()
                                + "\n\n# firn:expect %s Follows feed.toml, in %s.\n".formatted(pipe, version));
            }
        }
    }

    /** It tells this change's declarations from an earlier one's, which excuse nothing. */
    private static String version(String path) {
        return path.replaceAll(".*/|__.*", "");
    }

    private static List<Id> reach(FeedChange change, Checkout base) {
        Map<Id, Set<String>> tables = change.tables().stream().collect(Collectors.toMap(id -> id, id -> Set.of()));
        return Stream.concat(
                        change.tables().stream(),
                        Downstream.of(base.objects(), tables).stream()
                                .map(each -> each.object().id()))
                .toList();
    }

    public List<FeedChange> changes() {
        return changes;
    }

    public List<String> warnings() {
        return warnings;
    }

    /** For the project itself. */
    public FileEdits edits() {
        FileEdits edits = new FileEdits(project);
        texts.forEach((path, text) -> edits.put(project.root().resolve(path), text));
        return edits;
    }
}
