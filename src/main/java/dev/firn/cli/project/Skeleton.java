package dev.firn.cli.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.cli.common.Bundle;
import dev.firn.feed.DeclaredFeeds;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files that {@code firn init} writes: the bundled project, and what lets it build and deploy by itself. */
final class Skeleton {
    static final String LAUNCHER = "firn";

    private static final String OWN = "cli/skeleton/";

    /** What a project keeps without the orders pipeline. Its versioned migrations are numbered afresh, in this order. */
    private static final List<String> PLAIN_VERSIONS = List.of(
            "create_warehouse",
            "create_schemas",
            "create_stages",
            "create_file_ledgers",
            "add_loads_unread_columns",
            "create_silver_ledgers",
            "count_bronze_rows",
            "create_erasures",
            "create_ingestion_graph",
            "create_column_fills");

    private static final Pattern PLAIN_REPEATABLE =
            Pattern.compile("migrations/(repeatable/\\w+/R__(1[0-35-6]0|155|6[0-2][05]|900)_|s3/R__700_|alerts/).*");

    private final SortedMap<String, byte[]> program;
    private final SortedMap<String, byte[]> files;

    private Skeleton() throws IOException {
        program = Bundle.classPathFiles("dev/firn/");
        files = Bundle.read().files();
    }

    static SortedMap<String, byte[]> files(boolean isEmpty) throws IOException {
        Skeleton skeleton = new Skeleton();
        if (isEmpty) {
            skeleton.leaveOutOrders();
        }
        skeleton.addBuild(isEmpty);
        return skeleton.files;
    }

    private void leaveOutOrders() {
        SortedMap<String, byte[]> whole = new TreeMap<>(files);
        files.keySet()
                .removeIf(name -> name.matches("(migrations|samples|src|env/profiles)/.*")
                        && !PLAIN_REPEATABLE.matcher(name).matches());
        for (String description : PLAIN_VERSIONS) {
            String suffix = "__" + description + ".sql";
            byte[] shipped = whole.entrySet().stream()
                    .filter(file -> file.getKey().endsWith(suffix))
                    .findFirst()
                    .orElseThrow()
                    .getValue();
            files.put(
                    "migrations/versioned/V%03d%s".formatted(PLAIN_VERSIONS.indexOf(description) + 1, suffix),
                    new String(program.getOrDefault(OWN + description + ".sql", shipped), UTF_8)
                            .replaceAll("(?m)^-- firn:replaces-checksum .*\n", "")
                            .getBytes(UTF_8));
        }
        put(
                DeclaredFeeds.FOLDER + "/lists.toml",
                text(whole, DeclaredFeeds.FOLDER + "/lists.toml").replace("merge_orders", "merge_feeds"));
        // The settings that only the orders pipeline reads.
        files.replaceAll((name, content) -> name.matches("env/\\w+\\.toml")
                ? new String(content, UTF_8)
                        .replaceAll("(?m)^(marts_schedule|feed_silence_hours|currency|timezone|recluster) = .*\n", "")
                        .getBytes(UTF_8)
                : content);
    }

    private void addBuild(boolean isEmpty) throws IOException {
        String ours = text(files, "pom.xml");
        put(
                "pom.xml",
                text(program, OWN + "pom.xml")
                        .replace("@PROPERTIES@", inside("properties", ours))
                        .replace(
                                "@DEPENDENCIES@",
                                inside("dependencies", ours)
                                        .replaceAll("(?s) *<!--.*?-->\n| *<optional>true</optional>\n", "")
                                        .replaceAll(
                                                "(?s) *<dependency>((?!</dependency>).)*<scope>test</scope>\\s*</dependency>\n?",
                                                "")
                                        .replaceAll("\n+", "\n")
                                        .strip()));
        put(
                "README.md",
                text(program, OWN + "README.md")
                        .replace(
                                "@FIRST@",
                                isEmpty
                                        ? "./firn new feed payments --from payments.csv   # a feed for your file\n./firn migrate && ./firn load payments.csv --feed payments && ./firn run"
                                        : "./firn demo\n./firn load my-orders.csv && ./firn run"));
        // The job that tests Firn's own Java has nothing to do in a project of SQL.
        put(".gitlab-ci.yml", text(files, ".gitlab-ci.yml").replaceFirst("(?m)^test:\n( .*\n)+\n", ""));
        put(".gitignore", ".firn/\n.m2/\ntarget/\n*.p8\n");
        put(".gitattributes", "/firn text eol=lf\n");
        put(".mvn/jvm.config", text(files, ".mvn/jvm.config").replaceAll("(?m)^.*jdk\\.compiler.*\n", ""));
        files.put(".mvn/firn.jar", jar());
    }

    /** Firn's own classes, without its libraries, which Maven fetches. */
    private byte[] jar() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarOutputStream jar = new JarOutputStream(bytes)) {
            for (Map.Entry<String, byte[]> file : program.entrySet()) {
                jar.putNextEntry(new JarEntry("dev/firn/" + file.getKey()));
                jar.write(file.getValue());
            }
        }
        return bytes.toByteArray();
    }

    private static String inside(String element, String xml) {
        Matcher found =
                Pattern.compile("(?s)<%1$s>(.*?)</%1$s>".formatted(element)).matcher(xml);
        if (!found.find()) {
            throw new IllegalStateException("The bundled pom.xml has no " + element);
        }
        return found.group(1).strip();
    }

    private void put(String name, String text) {
        files.put(name, text.getBytes(UTF_8));
    }

    private static String text(Map<String, byte[]> from, String name) {
        return new String(Objects.requireNonNull(from.get(name), name), UTF_8);
    }
}
