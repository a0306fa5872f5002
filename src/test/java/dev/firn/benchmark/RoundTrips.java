package dev.firn.benchmark;

import dev.firn.benchmark.StatementCounter.Count;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Counts the statements and logins of deploys and of an ingestion run. On Snowflake each is a round trip. */
final class RoundTrips {
    static final int MOST_FOR_INGESTION = 18;
    private static final int MANY_FEEDS = 20;

    private RoundTrips() {}

    static void measure(Path parent) throws IOException {
        Count stock;
        try (CountedSite site = new CountedSite(parent)) {
            // Only the callback makes the lock's table, so its grant goes to another.
            Path grants = site.folder.resolve("migrations/repeatable/setup/R__900_grants.sql");
            Files.writeString(grants, Files.readString(grants).replace("ops.deploy_lock", "ops.loads"));
            stock = site.deployWithoutCallback();
        }
        try (CountedSite site = new CountedSite(parent)) {
            Count first = site.deploy();
            double ratio = (double) first.statements() / stock.statements();
            Report.row(
                    "The first deploy, of %d files, against Flyway without the callback"
                            .formatted(site.environment().migrations().size()),
                    first + " against " + stock,
                    Report.format("%.2f×", ratio),
                    "1.1×",
                    ratio <= 1.1);
            measureLaterDeploys(site);
            measureIngestion(site);
        }
    }

    private static void measureLaterDeploys(CountedSite site) throws IOException {
        Count idle = site.deploy();
        Count bare = site.deployWithoutCallback();
        Count extra = new Count(idle.statements() - bare.statements(), idle.logins() - bare.logins(), 0);
        Report.row(
                "The same with nothing pending",
                idle + " against " + bare,
                extra + " more",
                "12 and 2 more",
                extra.statements() <= 12 && extra.logins() <= 2);
        Files.writeString(
                site.folder.resolve("migrations/repeatable/2_stream/R__320_merge_orders.sql"),
                "-- Edited.\n",
                StandardOpenOption.APPEND);
        Report.fact(
                "A deploy of an edit to the merge task's procedure",
                site.deploy().toString(),
                "");
    }

    private static void measureIngestion(CountedSite site) throws IOException {
        int withTwo = site.ingest(1);
        for (int feed = 3; feed <= MANY_FEEDS; feed++) {
            site.addFeed("source" + feed + "_rows");
        }
        site.deploy();
        int withMany = site.ingest(2);
        Report.row(
                "Statements of an ingestion run, with one feed waiting",
                "%d with 2 feeds, %d with %d".formatted(withTwo, withMany, MANY_FEEDS),
                String.valueOf(Math.max(withTwo, withMany)),
                String.valueOf(MOST_FOR_INGESTION),
                Math.max(withTwo, withMany) <= MOST_FOR_INGESTION);
    }
}
