package dev.firn.cli.project;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.cli.schema.FolderUpdate;
import dev.firn.failure.Failure;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.review.schemafolder.SchemaFolder;
import dev.firn.upgrade.ExpectedDifferences;
import dev.firn.upgrade.MergeBase;
import dev.firn.upgrade.Upgrade;
import dev.firn.upgrade.UpgradeReport;
import dev.firn.upgrade.UpgradeSteps;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "upgrade",
        description =
                "Bring a project that `firn init` wrote up to this program, keeping your edits. Nothing is deployed.",
        footer = "  firn upgrade --project ../orders")
public final class UpgradeCommand extends Subcommand {
    @Option(
            names = "--ci",
            paramLabel = "SERVICE",
            description = "Change the project's pipeline to one for gitlab or github.")
    private @Nullable CiService ci;

    @Option(
            names = "--no-rehearsal",
            description = "Do not try it on the local engine, and so write no firn:expect declarations.")
    private boolean skipsRehearsal;

    @Override
    protected Exit run() throws IOException {
        Project project = Project.at(projectFolder());
        Upgrade upgrade = new Upgrade(project);
        MergeBase base = upgrade.base();
        Skeleton skeleton = new Skeleton(base.isEmpty(), ci == null ? CiService.named(base.ci()) : ci);
        MergeBase release = skeleton.release();
        UpgradeReport report = upgrade.to(release, skeleton.jar());
        if (report.changedNothing() && !report.needsResolving()) {
            out().println("The project is up to date with Firn " + release.version() + ".");
            return Exit.OK;
        }
        if (!report.needsResolving()) {
            writeSchema(project, base, report);
        }
        if (!report.needsResolving() && !skipsRehearsal) {
            ExpectedDifferences.declare(project, release.version(), report, err()::println);
        }

        UpgradeSteps.since(base.version(), Manual.pages().getOrDefault(Manual.CHANGELOG, ""))
                .forEach(steps -> out().println(steps + "\n"));
        out().printf(
                        "## From %s to %s\n\nFiles: %s. Each that begins \"Written by firn new sql\" follows from your declarations alone.\n",
                        base.version(), release.version(), report.counts());
        report.remarks().forEach(out()::println);
        report.problems().forEach(out()::println);
        out().println();
        if (report.needsResolving()) {
            out().println(
                            "Next: resolve that, then run `./firn new sql` and `./firn schema`. `firn docs upgrading` helps.");
        }
        out().println((report.needsResolving() ? "Then" : "Next:")
                + " run `./firn check --base HEAD`, and commit. To undo it all: `git stash --include-untracked`.");
        return report.needsResolving() ? Exit.FINDING : Exit.OK;
    }

    /** A project gets the folder from the release that brought it. If its owner removes it, it stays away. */
    private static void writeSchema(Project project, MergeBase base, UpgradeReport report) {
        try {
            Environment local = project.environment("local");
            if (SchemaFolder.isKept(local)) {
                FolderUpdate.after(local);
            } else if (!base.files().containsKey(Project.FEED_PLACEHOLDERS)
                    && !project.root().resolve(SchemaFolder.NAME).toFile().exists()) {
                SchemaFolder schema = new SchemaFolder(local);
                FolderUpdate.write(project, schema, schema.outOfDate());
            }
        } catch (Failure unreadable) {
            report.fault(SchemaFolder.NAME + "/ is not written yet: " + unreadable.diagnosis());
        }
    }
}
