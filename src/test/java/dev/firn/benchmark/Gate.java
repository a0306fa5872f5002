package dev.firn.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Times the gate on a change of one line that passes it, each command as a new process. */
final class Gate {
    private Gate() {}

    static void measure(Path folder) throws IOException, InterruptedException {
        Path project = committedProject(folder.resolve("gate"));
        double before = Timed.firn(project, "migrate").seconds();
        Path file = project.resolve("migrations/repeatable/5_gold/R__410_gold_daily_order_summary.sql");
        String text = Files.readString(file);
        if (!text.contains("count(*)::")) {
            throw new IllegalStateException("The edit no longer fits " + file);
        }
        Files.writeString(file, text.replace("count(*)::", "count(1)::"));
        double afresh =
                Timed.firn(project, "check", "--base", "HEAD", "--no-cache").seconds();
        // This one fills the cache.
        double rehearsal = Timed.firn(project, "rehearse", "--base", "HEAD").seconds();
        double cached = Timed.firn(project, "check", "--base", "HEAD").seconds();
        // A machine's speed drifts, so a first deploy is timed on either side.
        double after = Timed.firn(committedProject(folder.resolve("gate-again")), "migrate")
                .seconds();
        Report.ratio("`check` on a change of one line, against a first `migrate`", afresh, (before + after) / 2, 2);
        Report.ratio("The same with the base in the cache", cached, (before + after) / 2, 1);
        Report.fact("`rehearse` alone, which leaves out the tests", Report.time(rehearsal), "");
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
