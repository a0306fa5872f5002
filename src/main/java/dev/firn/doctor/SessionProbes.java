package dev.firn.doctor;

import dev.firn.project.Environment;
import dev.firn.warehouse.WarehouseException;
import java.util.function.Consumer;
import tools.jackson.databind.json.JsonMapper;

/** Signing in, and the session that results. */
final class SessionProbes {
    static final String SIGN_IN = "sign-in";
    static final String WAREHOUSE = "session-warehouse";
    static final String DATABASE = "session-database";

    private SessionProbes() {}

    /** The role that the environment asks for, as SQL. */
    static String role(Environment environment) {
        return setting(environment, "role");
    }

    static String setting(Environment environment, String property) {
        return environment.connectionProperties().getOrDefault(property, "<" + property + ">");
    }

    static void run(Checklist list, Bench bench, Consumer<String> warnings) {
        Environment environment = bench.environment();
        String role = role(environment);
        list.require(SIGN_IN, "The user can sign in as " + role + ".", "Every command")
                .otherwise("Check the account, the user and the key, and that env/bootstrap.sql has been run.")
                .mendedBy("grant role " + role + " to user <the user>;")
                .tryBy(() -> {
                    try {
                        bench.warehouse();
                        return Answer.HOLDS;
                    } catch (WarehouseException refused) {
                        // The driver's message can name the account and the user, so it stays out of the report.
                        warnings.accept(String.valueOf(refused.getMessage()));
                        return Answer.differs("The sign-in failed with error " + refused.errorCode() + ".");
                    }
                });
        String database = setting(environment, "db");
        list.require(DATABASE, "The role can use the database " + database + ".", "Every command")
                .after(SIGN_IN)
                .mendedBy(
                        "create database if not exists %s; grant ownership on database %s to role %s copy current grants;"
                                .formatted(database, database, role))
                .tryBy(() -> Answer.holdsIf(
                        !bench.run("select current_database()").equals("NULL"), "The session has no database."));
        String warehouse = setting(environment, "warehouse");
        list.require(
                        WAREHOUSE,
                        "The role can use the warehouse " + warehouse + ".",
                        "Flyway's history, the lock and every query")
                .after(SIGN_IN)
                .mendedBy("grant usage on warehouse %s to role %s;".formatted(warehouse, role))
                .tryBy(() -> Answer.holdsIf(
                        !bench.run("select current_warehouse()").equals("NULL"), "The session has no warehouse."));
        list.note(
                        "secondary-roles",
                        "The session has no secondary roles.",
                        "A job that signs in as the operator having only the operator's rights")
                .after(SIGN_IN)
                .mendedBy("alter user <the user> set default_secondary_roles = ();")
                .tryBy(() -> Answer.holdsIf(
                        JsonMapper.shared()
                                .readTree(bench.run("select current_secondary_roles()"))
                                .path("roles")
                                .asString("")
                                .isEmpty(),
                        "It also has the rights of the user's other roles."));
        list.require("utc", "The session's time zone is UTC.", "Times that the migrations and `firn sql` write")
                .after(SIGN_IN)
                .otherwise(
                        "Remove TIMEZONE from the jdbcProperties in " + environment.fileName() + ", or set it to UTC.")
                .tryBy(() -> Answer.expecting("UTC", parameter(bench, "TIMEZONE")));
        list.require("autocommit", "Each statement commits by itself.", "The deploy lock and Flyway's history")
                .after(SIGN_IN)
                .mendedBy("alter user <the user> set autocommit = true;")
                .tryBy(() -> Answer.expecting("true", parameter(bench, "AUTOCOMMIT")));
        list.require(
                        Bench.SCHEMA,
                        "The role can create a managed access schema.",
                        "The migrations' schemas, and the probes that follow")
                .after(DATABASE, WAREHOUSE)
                .mendedBy("grant create schema on database %s to role %s;".formatted(database, role))
                .tryBy(() -> {
                    bench.createSchema();
                    return Answer.HOLDS;
                });
    }

    private static String parameter(Bench bench, String name) {
        return bench.warehouse().queryOne("show parameters like '" + name + "'").text("value");
    }
}
