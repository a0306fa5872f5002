package dev.firn.cli.review;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.review.base.Base;
import dev.firn.review.base.Throwaway;
import dev.firn.review.graph.Lineage;
import dev.firn.review.model.Checkout;
import dev.firn.review.plan.Planner;
import dev.firn.review.report.Document;
import dev.firn.review.report.Html;
import dev.firn.review.report.Mermaid;
import dev.firn.review.report.Picture;
import dev.firn.review.report.PlainText;
import dev.firn.schema.Id;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "graph",
        description = "Print the lineage from stage to export, as a Mermaid flowchart or a page. Needs no database.",
        footer = {"  firn graph > lineage.mmd", "  firn graph --base origin/main"})
final class GraphCommand extends Subcommand {
    @Option(names = "--base", paramLabel = "GIT_REF", description = "Mark the objects that have changed since then.")
    private @Nullable String ref;

    @Option(names = "--all", description = "Include the ledgers, work tables and checks.")
    private boolean all;

    enum GraphFormat {
        MERMAID,
        HTML
    }

    @Option(names = "--format", paramLabel = "FORMAT", description = "mermaid or html. Default: mermaid.")
    private GraphFormat format = GraphFormat.MERMAID;

    @Override
    protected Exit run() {
        Checkout checkout;
        Map<Id, Set<String>> changed = Map.of();
        if (ref == null) {
            checkout = Checkout.read(environment());
        } else {
            try (Throwaway scratch = new Throwaway()) {
                Base base = Base.atRef(environment(), ref, scratch);
                checkout = base.change().head();
                changed = Planner.changedObjects(base);
            }
        }
        // A statement that could not be read may hold an edge that the picture lacks.
        List<String> unread = checkout.files().stream()
                .flatMap(file -> file.unread().stream())
                .map(Object::toString)
                .toList();
        unread.forEach(statement -> warn(PlainText.printable(statement)));
        Picture picture = (all ? Lineage.ofEverything(checkout) : Lineage.ofPipeline(checkout)).ofChange(changed);
        Document page = new Document()
                .title("Lineage of " + environmentName())
                .diagram(ref == null ? "As the migrations have it" : "With the changes since " + ref, picture)
                .section("Not analysed")
                .bullets(unread);
        out().print(format == GraphFormat.HTML ? Html.render(page, Html.Verdict.NONE) : Mermaid.flowchart(picture));
        return Exit.OK;
    }

    @Override
    protected final boolean judgesProject() {
        return true;
    }
}
