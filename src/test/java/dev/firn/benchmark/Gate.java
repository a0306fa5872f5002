package dev.firn.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Times the gate on a change of one line that passes it, each command as a new process and as CI runs it. */
final class Gate {
    private static final Rewrite SUMMARY =
            new Rewrite("5_gold/R__410_gold_daily_order_summary.sql", "count(*)::", "count(1)::");
    private static final Rewrite REVENUE =
            new Rewrite("5_gold/R__400_gold_daily_revenue.sql", "count(*)::", "count(1)::");
    private static final Rewrite RULE = new Rewrite(
            "3_rules/R__180_typed_orders.sql", "has_lines or lacks_statuses", "lacks_statuses or has_lines");

    private record Rewrite(String file, String from, String to) {}

    private record Round(double deploy, double cached, double afresh) {}

    private Gate() {}

    static void measure(Path folder) throws IOException, InterruptedException {
        Path project = committedProject(folder.resolve("gate"));
        // Another change fills the cache, which must hold nothing of those that are timed.
        double rehearsal = timed(project, REVENUE, "rehearse");
        List<Round> rounds = new ArrayList<>();
        // A machine's speed drifts, so they take turns.
        for (int round = 0; round < 5; round++) {
            rounds.add(new Round(
                    Timed.firn(committedProject(folder.resolve("gate-" + round)), "migrate")
                            .seconds(),
                    timed(project, SUMMARY, "check"),
                    timed(project, SUMMARY, "check", "--no-cache")));
        }
        double deploy = Timed.median(rounds, Round::deploy);
        double afresh = Timed.median(rounds, Round::afresh);
        double cached = Timed.median(rounds, Round::cached);
        double ofRule = timed(project, RULE, "check");
        Report.ratio("`check` on a change of one line in Gold, against a first `migrate`", afresh, deploy, 2);
        Report.ratio("The same with the base in the cache", cached, deploy, 1);
        Report.ratio("The same on a parsing rule, which most tests depend on", ofRule, deploy, 1);
        Report.fact("`rehearse` alone, with nothing in the cache", Report.time(rehearsal), "");
    }

    private static double timed(Path project, Rewrite rewrite, String... command)
            throws IOException, InterruptedException {
        Path file = project.resolve("migrations/repeatable/" + rewrite.file());
        String text = Files.readString(file);
        if (!text.contains(rewrite.from())) {
            throw new IllegalStateException("The edit no longer fits " + file);
        }
        Files.writeString(file, text.replace(rewrite.from(), rewrite.to()));
        double seconds = Timed.firn(
                        project,
                        Stream.concat(Stream.of(command), Stream.of("--base", "HEAD", "--env", "prod"))
                                .toArray(String[]::new))
                .seconds();
        Files.writeString(file, text);
        return seconds;
    }

    /** A project from {@code firn init}, as the only commit of a new repository. */
    static Path committedProject(Path folder) throws IOException, InterruptedException {
        Path project = folder.toAbsolutePath();
        InProcess.require("init", project.toString());
        for (String command : List.of(
                "init --quiet",
                "add --all",
                "-c user.name=benchmark -c user.email=benchmark@example.invalid commit --quiet --message=Base")) {
            List<String> words = Stream.concat(Stream.of("git"), Stream.of(command.split(" ", -1)))
                    .toList();
            if (new ProcessBuilder(words)
                            .directory(project.toFile())
                            .inheritIO()
                            .start()
                            .waitFor()
                    != 0) {
                throw new IllegalStateException("git " + command + " failed");
            }
        }
        return project;
    }
}
