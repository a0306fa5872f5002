package dev.firn.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.failure.Failure;
import dev.firn.project.Project;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlMapper;

/**
 * What a release's {@code init} writes, which a project keeps as the base of its next upgrade.
 *
 * @param ci the service that its pipeline is for
 * @param files all but the carried jar. A versioned file has the number that it got in this project
 */
public record MergeBase(String version, boolean isEmpty, String ci, SortedMap<String, byte[]> files) {
    public static final String PATH = ".mvn/firn.base";

    private static final String OPTIONS = "init.toml";

    /** The releases that left no base in their projects. This list is complete. */
    private static final List<String> UNRECORDED = List.of("0.1.0", "0.2.0", "0.2.0-empty");

    /** The one that the project keeps, or else that of the release with which it shares the most files. */
    public static MergeBase of(Path project) throws IOException {
        if (Files.exists(project.resolve(PATH))) {
            try {
                return read(Files.readAllBytes(project.resolve(PATH)));
            } catch (IOException | JacksonException damaged) {
                throw Failure.badInput(
                                "no-merge-base",
                                PATH + " is damaged, so your edits cannot be told from Firn's files.",
                                "Restore it from the commit of the last `firn init` or `firn upgrade`.")
                        .causedBy(damaged);
            }
        }
        ProjectFiles ours = new ProjectFiles(project);
        List<MergeBase> releases = new ArrayList<>();
        for (String name : UNRECORDED) {
            try (InputStream zip = MergeBase.class.getResourceAsStream(name + ".zip")) {
                releases.add(read(zip.readAllBytes()));
            }
        }
        return releases.stream()
                .filter(release -> release.hasItsHistoryIn(ours))
                .max(Comparator.comparingLong(release -> release.files.keySet().stream()
                        .filter(path -> release.isUntouchedIn(ours, path))
                        .count()))
                .orElseThrow(() -> Failure.badInput(
                        "no-merge-base",
                        project + " has no " + PATH + ", and its migrations are not those of an earlier `firn init`.",
                        "Name a project that `firn init` wrote with --project, or restore that file from git."));
    }

    /** Whether most of its versioned files are there, and no later release has written to the project. */
    private boolean hasItsHistoryIn(ProjectFiles ours) {
        List<String> versioned =
                files.keySet().stream().filter(ProjectFiles::isVersioned).toList();
        return versioned.stream().filter(path -> isUntouchedIn(ours, path)).count() * 2 > versioned.size()
                && !ours.has(Project.FEED_PLACEHOLDERS);
    }

    private boolean isUntouchedIn(ProjectFiles ours, String path) {
        return ours.find(path, files.keySet())
                .map(ours::text)
                .filter(text(path)::equals)
                .isPresent();
    }

    private static MergeBase read(byte[] zip) throws IOException {
        SortedMap<String, byte[]> files = Archive.unpack(zip);
        byte[] options = files.remove(OPTIONS);
        if (options == null) {
            throw new IOException("it lacks " + OPTIONS);
        }
        JsonNode toml = new TomlMapper().readTree(options);
        return new MergeBase(
                toml.required("version").asString(),
                toml.required("empty").asBoolean(),
                toml.required("ci").asString(),
                files);
    }

    public byte[] packed() throws IOException {
        SortedMap<String, byte[]> all = new TreeMap<>(files);
        all.put(
                OPTIONS,
                "version = \"%s\"\nempty = %s\nci = \"%s\"\n"
                        .formatted(version, isEmpty, ci)
                        .getBytes(UTF_8));
        return Archive.pack(all);
    }

    /** Empty if it has no such file. */
    String text(String path) {
        return ProjectFiles.plain(files.getOrDefault(path, new byte[0]));
    }
}
