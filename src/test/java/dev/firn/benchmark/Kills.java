package dev.firn.benchmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.firn.failure.Failure;
import dev.firn.project.Project;
import dev.firn.warehouse.Rows;
import dev.firn.warehouse.Warehouse;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Kills commands at seeded moments, repeats each, and compares the warehouse with that of an unkilled run. The system
 * properties {@code firn.kills}, {@code firn.kills.seed} and {@code firn.kills.only} choose how many, when and of what.
 */
final class Kills {
    private static final int KILLED = 137;
    private static final int LINES_SHOWN = 10;
    private static final long POLL_MILLIS = 4;

    /** Commands print nothing when start-up is over, but they load this class with the answer to their first query. */
    private static final String FIRST_ANSWER = Rows.class.getName() + " ";

    private final KillCase target;
    private final Path copy;
    private final Path log;
    private final Path classLog;
    private int hits;
    private int afterWriting;
    private int faults;

    private Kills(KillCase target, Path folder) {
        this.target = target;
        this.copy = folder.resolve("copy");
        this.log = folder.resolve("log");
        this.classLog = folder.resolve("classes");
    }

    static void measure(Path parent) throws IOException, InterruptedException {
        Path folder = Files.createDirectory(parent.toAbsolutePath().resolve("kills"));
        int total = Integer.getInteger("firn.kills", 200);
        Random random = new Random(Long.getLong("firn.kills.seed", 1));
        int shares = 0;
        int hits = 0;
        int faults = 0;
        for (KillCase target : KillCase.prepare(folder)) {
            int wanted = total * (shares + target.share()) / 100 - total * shares / 100;
            shares += target.share();
            Random moments = new Random(random.nextLong());
            if (!target.name().contains(System.getProperty("firn.kills.only", ""))) {
                continue;
            }
            Kills kills = new Kills(target, folder);
            kills.run(wanted, moments);
            hits += kills.hits;
            faults += kills.faults;
            Report.fact(
                    "`kill -9` during " + target.name(),
                    Report.format("%d kills, %d after its first write", kills.hits, kills.afterWriting),
                    kills.faults + " differ");
        }
        Report.row(
                "Killed and repeated, against an unkilled run", hits + " kills", faults + " differ", "0", faults == 0);
    }

    private void run(int wanted, Random random) throws IOException, InterruptedException {
        Process unkilled = start();
        long began = processorTime(unkilled);
        long ended = began;
        while (!unkilled.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
            ended = Math.max(ended, processorTime(unkilled));
        }
        if (unkilled.waitFor() != 0) {
            throw new IllegalStateException(target.name() + " failed:\n" + Files.readString(log));
        }
        List<String> expected;
        try (Warehouse warehouse = connect()) {
            expected = Snapshot.of(warehouse);
        }
        while (hits < wanted) {
            double fraction = random.nextDouble();
            Process process = start();
            long untouched = lastWrite();
            long moment = processorTime(process) + (long) (fraction * (ended - began));
            while (process.isAlive() && processorTime(process) < moment) {
                Thread.sleep(POLL_MILLIS);
            }
            // One that has already ended is not counted.
            if (process.destroyForcibly().waitFor() == KILLED) {
                hits++;
                afterWriting += lastWrite() > untouched ? 1 : 0;
                judge(expected, fraction);
            }
        }
    }

    /** The clock of the kills, since it says how far a command has come however busy the machine is. */
    private static long processorTime(Process process) {
        return process.info().totalCpuDuration().map(Duration::toNanos).orElse(0L);
    }

    private void judge(List<String> expected, double fraction) {
        List<String> differences;
        try (Warehouse warehouse = connect()) {
            KillCase.firn(copy, target.command().toArray(String[]::new));
            differences = Snapshot.differences(expected, Snapshot.of(warehouse));
        } catch (IllegalStateException | Failure failed) {
            differences = List.of(failed.getMessage());
        }
        if (!differences.isEmpty()) {
            faults++;
            System.err.println(Report.format("%s, killed %.0f%% of the way:", target.name(), 100 * fraction));
            differences.stream().limit(LINES_SHOWN).forEach(System.err::println);
        }
    }

    private Warehouse connect() {
        return Warehouse.connect(Project.at(copy).environment("local"));
    }

    /** Starts the command on a new copy, and returns when its work begins. */
    private Process start() throws IOException {
        if (Files.exists(copy)) {
            try (Stream<Path> paths = Files.walk(copy)) {
                paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            }
        }
        KillCase.copy(target.project(), copy);
        List<String> command = new ArrayList<>(List.of("./firn", "--project", copy.toString()));
        command.addAll(target.command());
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        Files.writeString(classLog, "");
        builder.environment().put("FIRN_JAVA_OPTIONS", "-Xlog:class+load:file=" + classLog + ":none:filecount=0");
        Process process = builder.start();
        if (target.worksAtOpening()) {
            while (process.isAlive() && !Files.exists(copy.resolve(".firn/holder"))) {
                LockSupport.parkNanos(1_000_000);
            }
        } else {
            awaitFirstAnswer(process);
        }
        return process;
    }

    private void awaitFirstAnswer(Process process) throws IOException {
        try (InputStream classes = Files.newInputStream(classLog)) {
            String seen = "";
            while (process.isAlive() && !seen.contains(FIRST_ANSWER)) {
                LockSupport.parkNanos(2_000_000);
                seen = seen.substring(seen.lastIndexOf('\n') + 1) + new String(classes.readAllBytes(), ISO_8859_1);
            }
        }
    }

    /** Of the database, its log, the format's mark and the staged files. */
    private long lastWrite() {
        return Stream.of("warehouse.duckdb", "warehouse.duckdb.wal", "format", "uploads")
                .mapToLong(name -> copy.resolve(".firn").resolve(name).toFile().lastModified())
                .max()
                .orElseThrow();
    }
}
