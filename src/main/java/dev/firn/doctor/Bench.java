package dev.firn.doctor;

import static java.util.stream.Collectors.joining;

import dev.firn.project.Environment;
import dev.firn.sql.Name;
import dev.firn.sql.Quoting;
import dev.firn.sql.Script;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.ScratchSchemas;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The probes' session, and a schema and a folder to work in. Both are removed at the end, or at an interrupt. */
final class Bench implements AutoCloseable {
    /** The id of the probe that creates the schema. */
    static final String SCHEMA = "scratch-schema";

    private static final String MARK = "Made by firn doctor, and safe to drop";

    /** Far longer than a check takes, so that an older schema is one that a killed check left. */
    private static final Duration ABANDONED = Duration.ofHours(1);

    private final Environment environment;
    private final Name schema = Name.of(
            ScratchSchemas.PREFIX + UUID.randomUUID().toString().substring(0, 8).toUpperCase(Locale.ROOT));
    private final Name copy = Name.of(schema.last() + "_CLONE");
    private final Consumer<String> warnings;
    private final Thread onInterrupt = new Thread(this::interrupt);
    private volatile @Nullable Warehouse warehouse;
    private volatile @Nullable Path folder;
    private volatile boolean created;
    private volatile boolean cloned;
    private volatile boolean interrupted;

    Bench(Environment environment, Consumer<String> warnings) {
        this.environment = environment;
        this.warnings = warnings;
        Runtime.getRuntime().addShutdownHook(onInterrupt);
    }

    Environment environment() {
        return environment;
    }

    /** Signs in at the first call. */
    Warehouse warehouse() {
        if (warehouse == null) {
            warehouse = Warehouse.connect(environment);
        }
        return warehouse;
    }

    Name schema() {
        return schema;
    }

    Duration poll() {
        return environment.deploySettings().poll();
    }

    void createSchema() {
        Instant before = warehouse().now().minus(ABANDONED);
        String listing = "show schemas like '" + ScratchSchemas.PREFIX + "%' in database "
                + warehouse().database().sql();
        for (Row left : warehouse().query(listing)) {
            if (left.optionalText("comment").equals(Optional.of(MARK))
                    && left.instant("created_on").isBefore(before)) {
                drop(warehouse(), Name.of(left.text("name")));
            }
        }
        created = true;
        run("create schema {schema} with managed access comment = '" + MARK + "'; use schema {schema}");
    }

    /**
     * Runs statements, in which {schema} and {warehouse} stand for the scratch schema and the session's warehouse.
     *
     * @return the last one's rows as text, with commas between cells and spaces between rows
     */
    String run(String script) {
        String sql = script.replace("{schema}", schema.sql());
        if (sql.contains("{warehouse}")) {
            sql = sql.replace("{warehouse}", Quoting.identifier(run("select current_warehouse()")));
        }
        List<Row> rows = List.of();
        for (Script.Piece statement : Script.split(sql)) {
            rows = warehouse().query(statement.text());
        }
        return rows.stream()
                .map(row -> row.columns().stream()
                        .map(column -> row.optionalText(column).orElse("NULL"))
                        .collect(joining(",")))
                .collect(joining(" "));
    }

    /** The same in a clone of the scratch schema, which goes when that does. */
    String runInClone(String script) {
        try {
            cloned = true;
            run("create schema %1$s clone {schema} comment = '%2$s'; use schema %1$s".formatted(copy.sql(), MARK));
            return run(script);
        } finally {
            run("use schema {schema}");
        }
    }

    /** Holds if the script's last statement gives these rows. */
    Supplier<Answer> expect(String rows, String script) {
        return () -> Answer.expecting(rows, run(script));
    }

    /** Holds if the script runs. */
    Supplier<Answer> accept(String script) {
        return () -> {
            run(script);
            return Answer.HOLDS;
        };
    }

    /** Whether the warehouse refuses the script. */
    boolean refuses(String script) {
        try {
            run(script);
            return false;
        } catch (WarehouseException refused) {
            if (refused.isConnectionFailure()) {
                throw refused;
            }
            return true;
        }
    }

    void pause(Duration time) {
        LockSupport.parkNanos(time.toNanos());
    }

    Path folder() {
        try {
            if (folder == null) {
                folder = Files.createTempDirectory("firn-doctor");
            }
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** After an interrupt the schema is being dropped, so whatever a probe then finds is not the account's doing. */
    void stopIfInterrupted() {
        while (interrupted) {
            LockSupport.park();
        }
    }

    private void interrupt() {
        interrupted = true;
        remove();
    }

    @Override
    public void close() {
        stopIfInterrupted();
        try {
            remove();
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
        } finally {
            if (warehouse != null) {
                warehouse.close();
            }
        }
    }

    /** From a session of its own, since the probes' may be busy or lost. */
    private synchronized void remove() {
        Path files = folder;
        if (files != null) {
            Stream.ofNullable(files.toFile().listFiles()).flatMap(Stream::of).forEach(File::delete);
            var unused = files.toFile().delete();
        }
        if (created) {
            created = false;
            try (Warehouse own = Warehouse.connect(environment)) {
                drop(own, schema);
                if (cloned) {
                    drop(own, copy);
                }
            } catch (WarehouseException e) {
                warnLeft(schema, e);
            }
        }
    }

    private void drop(Warehouse session, Name name) {
        try {
            session.execute("drop schema if exists " + name.sql());
        } catch (WarehouseException e) {
            warnLeft(name, e);
        }
    }

    private void warnLeft(Name name, WarehouseException cause) {
        warnings.accept(
                "the scratch schema could not be removed: %s\nRun `drop schema %s`, or leave it to a later check."
                        .formatted(cause.getMessage(), name.display()));
    }
}
