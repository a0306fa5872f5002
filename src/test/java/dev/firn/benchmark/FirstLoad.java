package dev.firn.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** One large file through {@code firn load} and {@code firn run}, and through the baseline, each as a new process. */
record FirstLoad(Site site, Timed load, Timed run, Timed baseline) {
    static FirstLoad measure(Path folder, long rows) throws IOException, InterruptedException, SQLException {
        Site site = Site.deploy(folder, rows);
        Path orders = site.shop().write(site.folder().resolve("orders.csv"), rows, OrderFiles.SCATTERED);
        Path database = site.folder().resolve("baseline.duckdb");
        Timed.baseline(
                database.toString(),
                "create schema bronze; create schema silver; create schema gold",
                "create table silver.customers as from read_csv(" + literal(site.customers()) + ")");

        Timed baseline = Timed.baseline(
                database.toString(),
                "set memory_limit = " + literal(System.getenv().getOrDefault("FIRN_MEMORY_LIMIT", "1GB")),
                "set variable orders_file = " + literal(orders),
                "@benchmark/baseline.sql");
        Timed load = Timed.firn(site.folder(), "load", orders.toString());
        Timed run = Timed.firn(site.folder(), "run");

        StateFile.requireSameTables(site, database);
        Files.delete(orders);
        Files.delete(database);
        return new FirstLoad(site, load, run, baseline);
    }

    private static String literal(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }

    double seconds() {
        return load.seconds() + run.seconds();
    }

    void report(FirstLoad small) {
        Report.ratio(
                "`load` + `run`, " + site.size() + " rows, against the baseline", seconds(), baseline.seconds(), 1.5);
        Report.fact("Of which `load`, and `run`", Report.time(load.seconds()) + ", " + Report.time(run.seconds()), "");
        Report.ratio("The same at " + small.site.size() + " rows", small.seconds(), small.baseline.seconds());
        Report.ratio(
                "`load` + `run`, " + site.size() + " against " + small.site.size() + " rows",
                seconds(),
                small.seconds(),
                12);
        long peak = Math.max(load.peakBytes(), run.peakBytes());
        if (peak == 0) {
            Report.fact("Peak memory", "not measured: it needs Linux", "");
            return;
        }
        Report.row(
                "Peak memory at " + site.size() + " rows",
                Report.format(
                        "`load` %.2f GB, `run` %.2f GB, baseline %.2f GB",
                        load.peakBytes() / 1e9, run.peakBytes() / 1e9, baseline.peakBytes() / 1e9),
                Report.format("%.2f GB", peak / 1e9),
                "2 GB",
                peak < 2e9);
    }
}
