package dev.firn.sqltest;

import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An environment whose database is FIRN_TEST, which is made for each file and dropped after it. On an account it is
 * created without OR REPLACE, so a database of that name which is already there stops the tests and is left alone.
 */
final class Sandbox implements TestSite, AutoCloseable {
    private static final String DATABASE = "FIRN_TEST";

    private final Environment environment;
    private final Warehouse owner;
    private final Map<String, Warehouse> sessions = new HashMap<>();
    private boolean created;

    /** Locally, each folder is an engine of its own. */
    Sandbox(String environmentName, Path folder) throws IOException {
        copy(Path.of("env"), folder);
        Path settings = folder.resolve("env").resolve(environmentName + ".toml");
        if (Project.at(folder).environment(environmentName).isLocal()) {
            // The files create what they need, as the administrator of a trial account would.
            Files.writeString(folder.resolve("env/bootstrap.sql"), """
                    create database firn;
                    create warehouse firn_local_deploy;
                    create role firn_local_operator;
                    create role firn_local_reader;
                    """);
            Files.writeString(settings, Files.readString(settings).replace("FIRN_LOCAL_DEPLOYER", "ACCOUNTADMIN"));
        }
        owner = Warehouse.connect(Project.at(folder).environment(environmentName));
        Files.writeString(
                settings, Files.readString(settings).replaceAll("(?m)^db = .*$", "db = \"" + DATABASE + "\""));
        environment = Project.at(folder).environment(environmentName);
        if (!DATABASE.equals(environment.connectionProperties().get("db"))) {
            throw new IllegalStateException(environment.fileName() + " needs a line db = \"...\" to replace");
        }
        owner.execute("create warehouse if not exists test_wh warehouse_size = xsmall auto_suspend = 60");
    }

    private static void copy(Path tree, Path into) throws IOException {
        try (Stream<Path> files = Files.walk(tree)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path target = into.resolve(file);
                Files.createDirectories(target.getParent());
                Files.copy(file, target);
            }
        }
    }

    @Override
    public Environment environment() {
        return environment;
    }

    @Override
    public void migrate() {
        throw new TestFailure("the engine's tests know no project: put this one under src/test/sql");
    }

    @Override
    public String background(String session) {
        try {
            return session(session)
                    .queryOne("select system$duckdb_sql() as translation")
                    .optionalText("translation")
                    .map(sql -> "\n\nDuckDB was given:\n" + sql)
                    .orElse("");
        } catch (WarehouseException notTheLocalEngine) {
            return "";
        }
    }

    void run(EngineFile file, Path scratch) throws IOException {
        try {
            owner.execute("create database " + DATABASE);
            created = true;
            RecordRunner.run(SqlFile.parse(file.name(), file.text()), this, scratch);
        } finally {
            dropDatabase();
        }
    }

    @Override
    public Warehouse session(String name) {
        return sessions.computeIfAbsent(name, unused -> {
            Warehouse session = Warehouse.connect(environment);
            session.execute("use schema " + DATABASE + ".public");
            session.execute("use warehouse test_wh");
            return session;
        });
    }

    private void dropDatabase() {
        sessions.values().forEach(Warehouse::close);
        sessions.clear();
        if (created) {
            created = false;
            owner.execute("drop database if exists " + DATABASE);
        }
    }

    @Override
    public void close() {
        owner.close();
    }
}
