package dev.firn.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** One large file through {@code firn load} and {@code firn run}, and through the baseline, each as a new process. */
record FirstLoad(FileKind kind, Site site, Timed load, Timed run, Timed baseline) {
    static FirstLoad measure(Path folder, FileKind kind, long rows)
            throws IOException, InterruptedException, SQLException {
        Site site = Site.deploy(folder, rows);
        Path orders = kind.write(site);
        Path database = site.folder().resolve("baseline.duckdb");

        // A machine's speed drifts, so the baseline is timed on either side.
        Timed before = baseline(kind, site, orders, database);
        Timed load = Timed.firn(site.folder(), kind.loadCommand(orders));
        Timed run = Timed.firn(site.folder(), "run");
        Files.delete(database);
        Timed after = baseline(kind, site, orders, database);

        StateFile.requireSameTables(site, database);
        Files.delete(orders);
        Files.delete(database);
        return new FirstLoad(
                kind,
                site,
                load,
                run,
                new Timed((before.seconds() + after.seconds()) / 2, Math.max(before.peakBytes(), after.peakBytes())));
    }

    private static Timed baseline(FileKind kind, Site site, Path orders, Path database)
            throws IOException, InterruptedException {
        Timed.baseline(
                database.toString(),
                "create schema bronze; create schema silver; create schema gold",
                "create table silver.customers as from read_csv(" + Baseline.literal(site.customers()) + ")");
        List<String> arguments = new ArrayList<>(List.of(
                database.toString(),
                "set memory_limit = " + Baseline.literal(System.getenv().getOrDefault("FIRN_MEMORY_LIMIT", "1GB")),
                "set variable orders_file = " + Baseline.literal(orders)));
        arguments.addAll(kind.scripts());
        return Timed.baseline(arguments.toArray(String[]::new));
    }

    double seconds() {
        return load.seconds() + run.seconds();
    }

    void reportGrowthFrom(FirstLoad small) {
        Report.ratio(
                "`load` + `run`, " + small.site.size() + " rows, against the baseline",
                small.seconds(),
                small.baseline.seconds());
        Report.ratio(
                "`load` + `run`, " + site.size() + " against " + small.site.size() + " rows",
                seconds(),
                small.seconds(),
                12);
    }

    void report() {
        Report.ratio(
                "`load` + `run`, " + site.size() + " " + kind.noun + ", against the baseline",
                seconds(),
                baseline.seconds(),
                kind.target);
        Report.fact("Of which `load`, and `run`", Report.time(load.seconds()) + ", " + Report.time(run.seconds()), "");
        long peak = Math.max(load.peakBytes(), run.peakBytes());
        if (peak == 0) {
            Report.fact("Peak memory", "not measured: it needs Linux", "");
            return;
        }
        Report.row(
                "Their peak memory",
                Report.format(
                        "`load` %.2f GB, `run` %.2f GB, baseline %.2f GB",
                        load.peakBytes() / 1e9, run.peakBytes() / 1e9, baseline.peakBytes() / 1e9),
                Report.format("%.2f GB", peak / 1e9),
                "2 GB",
                peak < 2e9);
    }
}
