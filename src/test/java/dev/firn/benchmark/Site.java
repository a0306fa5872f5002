package dev.firn.benchmark;

import dev.firn.project.Environment;
import dev.firn.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A project of its own, deployed locally and holding the customers, with the shop whose orders it receives. */
record Site(Path folder, long rows, OrderFiles shop) {
    static Site deploy(Path parent, long rows) throws IOException, InterruptedException {
        Site site = new Site(Files.createTempDirectory(parent, "site"), rows, new OrderFiles(rows));
        Timed.firn(site.folder, "init", site.folder.toString());
        Timed.firn(site.folder, "migrate");
        Timed.firn(
                site.folder,
                "load",
                "--feed",
                "customers",
                OrderFiles.writeCustomers(site.customers()).toString());
        Timed.firn(site.folder, "run");
        return site;
    }

    Path customers() {
        return folder.resolve("customers.csv");
    }

    Environment environment() {
        return Project.at(folder).environment("local");
    }

    /** Such as 10M. */
    String size() {
        return rows % 1_000_000 == 0 ? rows / 1_000_000 + "M" : Report.format("%,d", rows);
    }
}
