package dev.firn.cli.pipeline;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.deploy.Deployer;
import dev.firn.failure.Failure;
import dev.firn.intake.Progress;
import dev.firn.intake.check.LoadRequest;
import dev.firn.intake.profile.Profiles;
import dev.firn.pipeline.Feed;
import dev.firn.pipeline.Runner;
import dev.firn.pipeline.Samples;
import dev.firn.pipeline.Samples.Sample;
import dev.firn.pipeline.Verification;
import dev.firn.pipeline.Verifier;
import dev.firn.pipeline.load.FeedLoader;
import dev.firn.pipeline.load.LoadReport;
import dev.firn.project.Environment;
import dev.firn.warehouse.Warehouse;
import java.nio.file.Files;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "demo",
        description = "Deploy locally, take the sample files through Bronze, Silver and Gold, and verify.",
        footer = "  firn demo")
final class DemoCommand extends Subcommand {
    @Override
    protected Exit run() {
        Environment environment = environment();
        if (!environment.isLocal()) {
            throw Failure.badInput(
                    "usage", "the demo loads made-up orders, so it runs only locally.", "Leave out --env.");
        }
        if (!Files.isDirectory(environment.project().samples())) {
            throw Failure.badInput(
                    "usage", "the project has no samples/ to load.", "`firn new feed` adds a feed with one.");
        }
        heading("Deploy");
        new Deployer(environment, err()::println).migrate();
        try (Warehouse warehouse = connect(environment)) {
            List<List<Sample>> steps = Samples.steps(environment.project().samples());
            List<String> retired = Feed.all(warehouse).stream()
                    .filter(Feed::isRetired)
                    .map(Feed::name)
                    .toList();
            for (int index = 0; index < steps.size(); index++) {
                heading("Load and run, %d of %d".formatted(index + 1, steps.size()));
                steps.get(index).stream()
                        .filter(sample -> !retired.contains(sample.feed()))
                        .forEach(sample -> load(warehouse, environment, sample));
                if (!new Runner(warehouse, environment)
                        .run(List.of(), step -> PipelineReports.print(out(), step))
                        .succeeded()) {
                    throw Failure.finding("step-failed", "a step failed.", "See `firn status`.");
                }
            }
            List<String> feeds = Feed.all(warehouse).stream().map(Feed::name).toList();
            if (feeds.contains("orders")) {
                showOrders(warehouse);
            } else {
                feeds.forEach(feed -> show(warehouse, "silver." + feed, "*", "1"));
            }

            heading("Verify");
            Verification verification = new Verifier(warehouse, environment).verify();
            PipelineReports.print(out(), verification);
            out().println("Next: `firn status`, `firn sql \"show tables in schema silver\"`, or `firn load` a file.");
            return verification.passed() ? Exit.OK : Exit.FINDING;
        }
    }

    private void load(Warehouse warehouse, Environment environment, Sample sample) {
        LoadReport report = new FeedLoader(warehouse, Progress.NONE)
                .load(
                        sample.feed(),
                        List.of(sample.path()),
                        LoadRequest.of(Profiles.ofProject(environment.project().root()), sample.feed()),
                        false);
        boolean isRepeat = report.files().get(0).status() == LoadReport.FileOutcome.ALREADY_LOADED;
        out().printf(
                        "%-9s  %s%s%n",
                        isRepeat ? "skipped" : "loaded",
                        environment.project().display(sample.path()),
                        isRepeat ? ", loaded before" : ", " + report.rows() + " rows");
    }

    private void showOrders(Warehouse warehouse) {
        show(warehouse, "gold.daily_revenue", "*", "order_date, channel");
        show(warehouse, "gold.daily_order_summary", "*", "order_date, status");
        show(warehouse, "gold.customer_totals", "*", "customer_id");
        show(warehouse, "gold.sku_sales", "*", "sku");
        show(
                warehouse,
                "silver.rejected_orders",
                "source_file, source_row, reason, order_id, quantity, unit_price",
                "source_file, source_row");
    }

    private void show(Warehouse warehouse, String table, String columns, String order) {
        heading(table);
        PipelineReports.print(
                out(), warehouse.run("select %s from %s order by %s limit 20".formatted(columns, table, order)));
    }

    private void heading(String title) {
        out().printf("%n== %s%n", title);
    }
}
