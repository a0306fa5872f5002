package dev.firn.feed;

import dev.firn.project.Project;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files in {@code migrations/versioned}, where two branches that were merged may each have taken the next number. */
public final class VersionedFiles {
    private static final Pattern NAME = Pattern.compile("V(\\d+)__(.+)\\.sql");

    /** Where a file may have been deployed from, the likeliest first. The last is for a merge that is committed. */
    private static final List<String> BASES = List.of("origin/HEAD", "main", "master", "HEAD", "HEAD^");

    private final Project project;
    private final MigrationFolders folders;
    private final List<Version> versions = new ArrayList<>();

    private record Version(Path file, String digits, String description) {
        BigInteger number() {
            return new BigInteger(digits);
        }

        String name() {
            return "V" + digits + "__" + description + ".sql";
        }
    }

    VersionedFiles(Project project, MigrationFolders folders) {
        this.project = project;
        this.folders = folders;
        folders.in("versioned").forEach(file -> {
            Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
            if (name.matches()) {
                versions.add(new Version(file, name.group(1), name.group(2)));
            }
        });
        versions.sort(Comparator.comparing(Version::number));
    }

    /** What the migration that adds a column is called. */
    static String addition(FeedDeclaration feed, String column) {
        return "add_" + feed.name() + "_" + column;
    }

    /**
     * With its added columns last and in the order of their migrations, wherever an edit or a merge has left their
     * lines. A load records how many columns its feed had, so one that is deployed later must come later.
     */
    FeedDeclaration inOrderOfAddition(FeedDeclaration feed) {
        List<String> all = versions.stream().map(Version::description).toList();
        // An earlier feed may have had its name.
        List<String> descriptions = all.subList(all.lastIndexOf("create_" + feed.name()) + 1, all.size());
        return feed.withColumns(feed.columns().stream()
                .sorted(Comparator.comparingInt(column -> column.names().stream()
                        .mapToInt(name -> descriptions.lastIndexOf(addition(feed, name)))
                        .max()
                        .orElseThrow()))
                .toList());
    }

    /**
     * Where two files share a number, those that the base has keep theirs, and the others follow them in their order.
     *
     * @param namesIn the names of the files that a git ref has; none if there is no such ref
     * @return a line about each file that was renamed
     */
    public List<String> renumber(Function<String, Set<String>> namesIn) throws IOException {
        for (int index = 1; index < versions.size(); index++) {
            Version first = versions.get(index - 1);
            if (first.number().equals(versions.get(index).number())) {
                List<Version> latest = versions.subList(index - 1, versions.size());
                List<String> twins = latest.stream()
                        .filter(version -> version.number().equals(first.number()))
                        .map(Version::name)
                        .toList();
                folders.find("versioned", first.name());
                for (String base : BASES) {
                    Set<String> released = namesIn.apply(base);
                    if (twins.stream().filter(released::contains).count() == 1) {
                        return renumber(latest, released, base);
                    }
                }
                throw Refusals.of(
                        String.join(" and ", twins) + " share a number, and git does not show which came first.",
                        "Give the next free number to the one that is not deployed, and try again.");
            }
        }
        return List.of();
    }

    private List<String> renumber(List<Version> latest, Set<String> released, String base) throws IOException {
        BigInteger number = latest.stream()
                .filter(version -> released.contains(version.name()))
                .map(Version::number)
                .reduce(BigInteger.ZERO, BigInteger::max);
        List<String> lines = new ArrayList<>();
        for (Version version :
                latest.stream().filter(each -> !released.contains(each.name())).toList()) {
            number = number.add(BigInteger.ONE);
            String name = "V" + NextMigration.padded(number, version.digits()) + "__" + version.description() + ".sql";
            Files.move(version.file(), version.file().resolveSibling(name));
            Path settings = version.file().resolveSibling(version.name() + ".conf");
            if (Files.exists(settings)) {
                Files.move(settings, settings.resolveSibling(name + ".conf"));
            }
            lines.add("renamed  %s to %s, after those of %s".formatted(project.display(version.file()), name, base));
        }
        return lines;
    }
}
