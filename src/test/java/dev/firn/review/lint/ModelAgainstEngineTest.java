package dev.firn.review.lint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.deploy.Deployed;
import dev.firn.local.api.Engine;
import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.api.Session;
import dev.firn.local.engine.LocalEngine;
import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.review.model.Change;
import dev.firn.review.model.Checkout;
import dev.firn.review.model.Setup;
import dev.firn.schema.Id;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.flywaydb.core.api.MigrationVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Replays the same histories through lint's model and the engine. They must build the same, and refuse the same. */
class ModelAgainstEngineTest {
    private static final Set<String> REFUSALS =
            Set.of("alter-refused", "or-alter-refused", "create-refused", "column-narrowed");
    private static final Map<String, List<String>> WORDS = Map.of(
            "@t", List.of("t", "u", "w"),
            "@c", List.of("a", "b", "c", "d"),
            "@y", List.of("number(10, 2)", "number(12, 2)", "number(12, 4)", "varchar(9)", "varchar(20)", "date"),
            "@d", List.of("", "", "", "default null", "default current_date()"),
            "@m", List.of("", "or replace", "or alter", "or alter"));
    private static final List<String> FORMS = List.of(
            "create @m table @t (a number(10, 2), b varchar(9))",
            "create @m table @t (a number(10, 2), b @y)",
            "create @m table @t (a number(10, 2), b varchar(9) default 'x', d date)",
            "create @m table @t (b varchar(9), a number(10, 2))",
            "create table if not exists @t (c date, d date) cluster by (c)",
            "create or replace table @t clone t",
            "drop table if exists @t",
            "alter table @t add column @c date @d",
            "alter table @t add column if not exists @c date @d",
            "alter table @t drop column @c",
            "alter table @t rename column @c to @c",
            "alter table @t alter column @c set data type @y",
            "alter table @t alter column @c set default null",
            "alter table @t swap with u",
            "alter table t rename to w",
            "create or replace view v_@c copy grants as select * from @t",
            "create or replace view v_@c as select a, b::varchar(5) as short from @t",
            "create or replace stream s_@c on table @t",
            "create or replace function f(n @y) returns int as $$ 1 $$",
            "create or replace function f(n @y, m int default 0) returns int as $$ 1 $$",
            "grant select on table @t to role reader",
            "grant select on all views in schema lab to role reader",
            "revoke select on all tables in schema lab from role reader",
            "grant insert on future tables in schema lab to role reader");

    @TempDir
    Path folder;

    @Test
    void seededHistoriesBuildAndRefuseTheSame() {
        int refused = 0;
        try (Engine engine = LocalEngine.open(folder)) {
            for (int seed = 0; seed < 5; seed++) {
                try (Session session = session(engine, "DB" + seed)) {
                    refused += replay(session, new Random(seed), "DB" + seed);
                }
            }
        }
        assertThat(refused).as("statements that both refuse").isGreaterThan(30);
    }

    @Test
    void theShippedMigrationsBuildTheSame() {
        Environment environment = Deployed.copyInto(folder);
        try (Engine engine = LocalEngine.open(environment.stateFolder().orElseThrow());
                Session session = session(engine, environment.database())) {
            assertSame(Checkout.read(environment).objects(), session, environment.database(), "the shipped project");
        }
    }

    private static int replay(Session session, Random random, String database) {
        List<SourceFile> files = new ArrayList<>(List.of(file(1, "create schema lab")));
        session.run("create schema lab");
        session.run("create role if not exists reader");
        Namespace home = new Namespace(database, Name.of("LAB"));
        int refused = 0;
        for (int version = 2; version < 70; version++) {
            String sql = Pattern.compile("@\\w")
                    .matcher(pick(FORMS, random))
                    .replaceAll(word -> pick(WORDS.get(word.group()), random));
            Checkout base = Checkout.of(List.copyOf(files), home, Setup.OURS);
            files.add(file(version, sql));
            Checkout head = Checkout.of(List.copyOf(files), home, Setup.OURS);
            List<Finding> errors =
                    Linter.lint(Change.between(base, head, List.of())).findings();
            String history = files.stream().map(file -> file.migration().sql()).collect(Collectors.joining(";\n"));
            try {
                session.run(sql);
                assertThat(errors)
                        .as(history)
                        .noneMatch(finding -> REFUSALS.contains(finding.rule())
                                && !finding.rule().equals("column-narrowed"));
                assertSame(head.objects(), session, database, history);
            } catch (EngineException refusal) {
                assertThat(errors).as(history + "\n" + refusal.getMessage()).isNotEmpty();
                refused += errors.stream().anyMatch(finding -> REFUSALS.contains(finding.rule())) ? 1 : 0;
                files.remove(files.size() - 1);
            }
        }
        return refused;
    }

    private static void assertSame(Schema model, Session session, String database, String history) {
        Set<String> expected = new TreeSet<>();
        for (String kind : List.of("table", "view", "dynamic table", "stream", "task", "stage", "pipe")) {
            rows(session, "show " + kind + "s in database " + database).stream()
                    .filter(row -> !"Y".equals(row.get("is_dynamic"))
                            && !row.get("schema_name").equals("INFORMATION_SCHEMA"))
                    .filter(row -> !row.get("name").matches("flyway_schema_history|DEPLOYS|DEPLOY_LOCK"))
                    .forEach(row -> expected.add(kind + " "
                            + Name.of(row.get("schema_name"), row.get("name")).display()));
        }
        assertThat(model.objects().stream()
                        .filter(object -> object.kind().isRelation()
                                || List.of("task", "stage", "pipe").contains(object.kindWords()))
                        .filter(object -> object.born().piece().snowflakeOnly().isEmpty())
                        .map(object -> object.kindWords() + " " + object))
                .as(history)
                .containsExactlyInAnyOrderElementsOf(expected);

        Map<Name, List<Map<String, String>>> columns =
                rows(session, "select * from information_schema.columns order by ordinal_position").stream()
                        .collect(Collectors.groupingBy(row -> Name.of(row.get("table_schema"), row.get("table_name"))));
        columns.forEach((name, built) -> model.find(Id.relation(name))
                .filter(object -> object.shape().complete())
                .ifPresent(object -> {
                    assertThat(object.shape().names())
                            .as(name + " after " + history)
                            .isEqualTo(built.stream()
                                    .map(row -> row.get("column_name"))
                                    .toList());
                    // The model need not know the types that a query gives.
                    if (object.is(ObjectKind.TABLE)
                            && object.shape().columns().stream()
                                    .noneMatch(column -> column.type().equals(DataType.NULL))) {
                        assertThat(object.shape().columns().stream()
                                        .map(column -> column.type().precision() + (column.notNull() ? " NO" : " YES")))
                                .as(name + " after " + history)
                                .isEqualTo(built.stream()
                                        .map(row -> row.getOrDefault(
                                                        "numeric_precision",
                                                        row.getOrDefault("character_maximum_length", "0"))
                                                + " " + row.get("is_nullable"))
                                        .toList());
                    }
                }));

        for (Map<String, String> stream : rows(session, "show streams in database " + database)) {
            if (stream.get("stale").equals("false") && stream.get("table_name").startsWith(database + ".")) {
                assertThat(model.streamSource(Id.relation(Name.of(stream.get("schema_name"), stream.get("name")))))
                        .as(history)
                        .contains(
                                Id.relation(Name.parse(stream.get("table_name")).tail(2)));
            }
        }
        String reader = database.startsWith("DB") ? "reader" : "firn_local_reader";
        assertThat(model.privileges().stream()
                        .filter(held -> held.grantee().equals("role " + reader)
                                && held.future().isEmpty()
                                && held.on().orElseThrow().family() == ObjectKind.TABLE)
                        .map(held -> held.name() + " " + held.subject()))
                .as(history)
                .containsExactlyInAnyOrderElementsOf(rows(session, "show grants to role " + reader).stream()
                        .filter(row -> row.get("granted_on").matches(".*(TABLE|VIEW)")
                                && row.get("name").startsWith(database + "."))
                        .map(row -> row.get("privilege") + " "
                                + Name.parse(row.get("name")).tail(2).display())
                        .toList());
    }

    /** Without the NULL cells. */
    private static List<Map<String, String>> rows(Session session, String sql) {
        Result result = session.run(sql);
        return result.rows().stream()
                .map(row -> IntStream.range(0, row.size())
                        .filter(index -> row.get(index) != null)
                        .boxed()
                        .collect(Collectors.toMap(
                                index -> result.columns().get(index).name().toLowerCase(Locale.ROOT),
                                index -> row.get(index).toString())))
                .toList();
    }

    private static Session session(Engine engine, String database) {
        return engine.connect(new Engine.Login("TESTER", "ACCOUNTADMIN", database, null, "WORK", true, null, Map.of()));
    }

    private static SourceFile file(int version, String sql) {
        return new SourceFile(
                "V" + version,
                new Migration(
                        Path.of("V" + version), Optional.of(MigrationVersion.fromVersion("" + version)), "", sql, sql));
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
