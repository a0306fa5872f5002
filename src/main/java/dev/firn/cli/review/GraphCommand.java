package dev.firn.cli.review;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.review.base.Base;
import dev.firn.review.base.Throwaway;
import dev.firn.review.graph.Lineage;
import dev.firn.review.model.Checkout;
import dev.firn.review.model.Id;
import dev.firn.review.plan.Planner;
import dev.firn.review.report.PlainText;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "graph",
        description = "Print the lineage from stage to export as a Mermaid flowchart. Needs no database.",
        footer = {"  firn graph > lineage.mmd", "  firn graph --base origin/main"})
final class GraphCommand extends Subcommand {
    @Option(names = "--base", paramLabel = "GIT_REF", description = "Mark the objects that have changed since then.")
    private @Nullable String ref;

    @Option(names = "--all", description = "Include the ledgers, work tables and checks.")
    private boolean all;

    @Override
    protected Exit run() {
        Checkout checkout;
        Set<Id> changed = Set.of();
        if (ref == null) {
            checkout = Checkout.read(environment());
        } else {
            try (Throwaway scratch = new Throwaway()) {
                Base base = Base.atRef(environment(), ref, scratch);
                checkout = base.change().head();
                changed = Planner.changedObjects(base).keySet();
            }
        }
        // A statement that could not be read may hold an edge that the picture lacks.
        checkout.files().stream()
                .flatMap(file -> file.unread().stream())
                .forEach(unread -> warn(PlainText.printable(unread.toString())));
        out().print((all ? Lineage.ofEverything(checkout) : Lineage.ofPipeline(checkout)).mermaid(changed));
        return Exit.OK;
    }

    @Override
    protected final boolean judgesProject() {
        return true;
    }
}
