package dev.firn.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.failure.Failure;
import dev.firn.feed.DeclaredFeeds;
import dev.firn.project.Project;
import dev.firn.review.base.Git;
import dev.firn.review.base.Throwaway;
import dev.firn.review.model.Setup;
import java.io.IOException;
import java.lang.module.ModuleDescriptor.Version;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes a project from the release that wrote it to this one. Whatever it refuses, it refuses before it writes. */
public final class Upgrade {
    public static final String JAR = ".mvn/firn.jar";

    private static final int MOST_NAMED = 5;

    private final Project project;
    private final Git git;
    private final MergeBase base;
    private final UpgradeReport report = new UpgradeReport();

    public Upgrade(Project project) throws IOException {
        this.project = project;
        git = new Git(project.root());
        if (Files.exists(project.root().resolve("src/main/java/dev/firn/cli/Firn.java"))) {
            throw Failure.badInput(
                    "usage",
                    project.root() + " is a checkout of Firn itself, which git upgrades.",
                    "Name a project that `firn init` wrote with --project.");
        }
        base = MergeBase.of(project.root());
    }

    public MergeBase base() {
        return base;
    }

    /** The release is what this program's {@code init} would write, with the project's options. */
    public UpgradeReport to(MergeBase release, byte[] jar) throws IOException {
        if (Version.parse(base.version()).compareTo(Version.parse(release.version())) > 0) {
            throw Failure.badInput(
                    "usage",
                    "the project is from Firn %s, and this is the older %s."
                            .formatted(base.version(), release.version()),
                    "Use the project's own ./firn, or upgrade with a newer one.");
        }
        requireCommitted();
        ProjectFiles ours = new ProjectFiles(project.root());
        CommandEdits commands = new CommandEdits(base, ours);
        try (Throwaway scratch = new Throwaway()) {
            TextMerge merge = new TextMerge(scratch, base.version(), release.version());
            UpgradePlan plan = new UpgradePlan(ours, report);
            MergeBase next = new ProjectMerge(ours, base, release, commands, merge, plan).decide();
            plan.putArchive(MergeBase.PATH, next.packed());
            plan.putArchive(JAR, jar);
            requireTracked(plan.overwritten());
            if (ours.has(Setup.BASELINE) && plan.removesFiles()) {
                report.note(Setup.BASELINE + " knows a finding by its file's path, and files have moved."
                        + " If lint reports old findings, run `firn lint --write-baseline`.");
            }
            plan.write(project, scratch.folder("drafts"));
            try {
                mergeRulesOfOwnFeeds(commands, merge, scratch);
                generate();
            } catch (Failure unreadable) {
                report.fault("The feeds' SQL is not generated yet: " + unreadable.diagnosis());
                ours.migrations().stream()
                        .flatMap(path -> ownFeedOfRules(commands, path).stream())
                        .forEach(feed -> report.note(
                                "The rules of %s are left as they were. Before its columns next change, have its parsed_ view select from bronze.cast_%1$s: `firn docs upgrading`."
                                        .formatted(feed)));
            }
        }
        return report;
    }

    /** This release's rules for a feed follow from its declaration, so they wait until that is merged. */
    private void mergeRulesOfOwnFeeds(CommandEdits commands, TextMerge merge, Throwaway scratch) throws IOException {
        ProjectFiles merged = new ProjectFiles(project.root());
        UpgradePlan plan = new UpgradePlan(merged, report);
        DeclaredFeeds feeds = DeclaredFeeds.of(project);
        for (String path : merged.migrations()) {
            Optional<String> feed = ownFeedOfRules(commands, path);
            if (feed.isPresent()) {
                String rules = ProjectFiles.plain(feeds.initialRules(feed.get()).getBytes(UTF_8));
                plan.put(path, path, merge.of(path, merged.text(path), commands.applyTo(path, ""), rules));
            }
        }
        plan.write(project, scratch.folder("rules"));
    }

    private Optional<String> ownFeedOfRules(CommandEdits commands, String path) {
        return commands.feedOfRules(path)
                .filter(name -> !base.files().containsKey(DeclaredFeeds.FOLDER + "/" + name + "/feed.toml"));
    }

    private void generate() {
        Map<String, String> texts = DeclaredFeeds.of(project).generated().texts();
        texts.forEach((path, text) -> {
            if (!Files.exists(project.root().resolve(path))) {
                report.record(path, "added");
            } else if (!Project.text(project.root().resolve(path)).equals(text)) {
                report.record(path, "changed");
            }
        });
        DeclaredFeeds.of(project).generated().rewrite().write();
    }

    private void requireCommitted() {
        List<String> changed = git.output(
                        "", "--no-optional-locks", "status", "--porcelain", "--untracked-files=normal", "--", ".")
                .map(status -> new String(status, UTF_8).lines().toList())
                .orElseThrow(() -> Failure.badInput(
                        "uncommitted",
                        project.root() + " is not in a git repository, so nothing could undo an upgrade.",
                        "Commit the project first: `git init`, `git add .`, `git commit`."));
        if (!changed.isEmpty()) {
            throw Failure.badInput(
                    "uncommitted",
                    "the project has uncommitted changes, so git could not undo an upgrade:\n" + some(changed),
                    "Commit them, or set them aside with `git stash --include-untracked`.");
        }
    }

    private void requireTracked(List<String> paths) {
        git.output(String.join("\n", paths), "check-ignore", "--stdin").ifPresent(ignored -> {
            throw Failure.badInput(
                    "uncommitted",
                    "git ignores files that the upgrade would change, so it could not undo that:\n"
                            + some(new String(ignored, UTF_8).lines().toList()),
                    "Commit them, with `git add --force`.");
        });
    }

    private static String some(List<String> lines) {
        String more = lines.size() > MOST_NAMED ? "\nand " + (lines.size() - MOST_NAMED) + " more" : "";
        return (String.join("\n", lines.stream().limit(MOST_NAMED).toList()) + more)
                .indent(2)
                .stripTrailing();
    }
}
