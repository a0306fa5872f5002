package dev.firn.project;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.flywaydb.core.api.callback.Callback;

/** The classes that a project's own deploys run. A deploy that would leave one out is refused. */
public final class ProjectCode {
    private static final String REMEDY = "deploy with the project's own build, such as `mvn compile flyway:migrate`.";
    private static final List<String> COMPILED =
            List.of("target/classes/", "build/classes/java/main/", "build/classes/kotlin/main/");
    private static final Pattern IN_POM = Pattern.compile("<(?:flyway\\.)?callbacks?>([^<]+)<");
    private static final Pattern IN_GRADLE = Pattern.compile("\\bcallbacks\\s*=\\s*\\w*[\\[(]([^\\])]*)");
    private static final Pattern CLASS_NAME = Pattern.compile("(?<![\\w.{])\\w+(\\.[\\w$]+)+");
    private static final Pattern MIGRATION = Pattern.compile("(V[0-9_]+|R)__\\w+\\.(java|kt)");

    private static final Pattern IMPLEMENTATION =
            Pattern.compile("(extends|implements|\\s:)\\s+([\\w.]+,\\s*)*(Base)?(Callback|JavaMigration)\\b");
    private static final Pattern IN_BUILD = Pattern.compile(
            "(?s)<flyway\\.(?!version)[^>]+>[^<]*|flyway-maven-plugin</artifactId>.*?</plugin>|\\nflyway\\s*\\{.*?\\n}");

    private ProjectCode() {}

    /** Those that Flyway's configuration or the build names, and those in {@code db/callback}, without Firn's own. */
    public static List<Callback> callbacks(Environment environment) {
        Project project = environment.project();
        List<String> names = new ArrayList<>(environment.callbackNames());
        for (Path source : sources(project)) {
            String file = source.getFileName().toString();
            if (MIGRATION.matcher(file).matches()) {
                throw new ProjectException(
                        "java-migration",
                        "%s is a migration in code, which `firn migrate` would leave out. Nothing was applied."
                                .formatted(project.display(source)),
                        "Instead, " + REMEDY);
            } else if (source.resolveSibling("").endsWith("db/callback")
                    && read(source).contains("Callback")) {
                names.add("db.callback." + file.replaceFirst("\\.\\w+$", ""));
            }
        }
        String pom = read(project.root().resolve("pom.xml")).replaceAll("(?s)<!--.*?-->", "");
        String gradle = read(project.root().resolve("build.gradle"))
                + read(project.root().resolve("build.gradle.kts"));
        Stream.concat(IN_POM.matcher(pom).results(), IN_GRADLE.matcher(gradle).results())
                .flatMap(setting -> CLASS_NAME.matcher(setting.group(1)).results())
                .forEach(name -> names.add(name.group()));
        names.removeIf(name -> name.isBlank() || name.equals(Environment.CALLBACK));
        if (names.isEmpty()) {
            return List.of();
        }
        ClassLoader loader = loader(project);
        return names.stream().distinct().map(name -> create(loader, name)).toList();
    }

    /** The sources of its Java migrations and callbacks. */
    public static List<Path> flywaySources(Project project) {
        return sources(project).stream()
                .filter(source ->
                        MIGRATION.matcher(source.getFileName().toString()).matches()
                                || (IMPLEMENTATION.matcher(read(source)).find()
                                        && !source.endsWith("dev/firn/deploy/FirnCallback.java")))
                .toList();
    }

    /** What its Maven or Gradle build tells Flyway, by the build's file, without comments and layout. */
    public static Map<String, String> buildSettings(Project project) {
        Map<String, String> settings = new TreeMap<>();
        for (String file : List.of("pom.xml", "build.gradle", "build.gradle.kts")) {
            settings.put(
                    file,
                    IN_BUILD.matcher(read(project.root().resolve(file)).replaceAll("(?s)<!--.*?-->", ""))
                            .results()
                            .map(part -> part.group().replaceAll("<version>[^<]*</version>|\\s+", ""))
                            .collect(Collectors.joining()));
        }
        return settings;
    }

    private static Callback create(ClassLoader loader, String name) {
        try {
            return loader.loadClass(name)
                    .asSubclass(Callback.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | LinkageError | ClassCastException problem) {
            throw new ProjectException(
                    "callback-missing",
                    "the project's callback %s cannot be loaded (%s), so nothing was applied.".formatted(name, problem),
                    "Compile it into %s, or %s".formatted(COMPILED.get(0), REMEDY));
        }
    }

    private static ClassLoader loader(Project project) {
        List<URL> folders = new ArrayList<>();
        try {
            for (String folder : COMPILED) {
                folders.add(project.root().resolve(folder).toUri().toURL());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new URLClassLoader(folders.toArray(URL[]::new), ProjectCode.class.getClassLoader());
    }

    private static List<Path> sources(Project project) {
        Path main = project.root().resolve("src/main");
        try (Stream<Path> files = Files.isDirectory(main) ? Files.walk(main) : Stream.empty()) {
            return files.filter(file -> file.toString().matches(".*\\.(java|kt)"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String read(Path file) {
        try {
            return Files.isRegularFile(file) ? new String(Files.readAllBytes(file), StandardCharsets.UTF_8) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
