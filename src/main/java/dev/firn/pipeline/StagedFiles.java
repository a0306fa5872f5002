package dev.firn.pipeline;

import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The copies and originals that loads have left in one feed's folders of the stage. Bronze needs none of them. */
public final class StagedFiles {
    /** How a load's copy of a file and its original both begin: the time, the place in the load and the content. */
    private static final Pattern STAMP = Pattern.compile("(?<=/)[0-9]{8}T[0-9]{9}_[0-9]+_[0-9a-f]{12}_");

    private final Warehouse warehouse;
    private final List<String> paths = new ArrayList<>();

    /** The folders are written as {@code @stage/folder/}. */
    public StagedFiles(Warehouse warehouse, List<String> folders) {
        this.warehouse = warehouse;
        for (String folder : folders) {
            String stage = folder.substring(0, folder.indexOf('/'));
            for (Row file : warehouse.query("list " + Quoting.literal(folder))) {
                paths.add(stage + file.text("name").substring(file.text("name").indexOf('/')));
            }
        }
    }

    /** The staged paths of these files of Bronze, and of their originals. */
    public List<String> of(Collection<String> sourceFiles) {
        Set<String> identities = sourceFiles.stream().map(StagedFiles::identity).collect(Collectors.toSet());
        return paths.stream()
                .filter(path -> identities.contains(identity(path.substring(path.indexOf('/') + 1))))
                .toList();
    }

    /** Those that are none of these files. */
    public List<String> otherThan(Collection<String> sourceFiles) {
        Set<String> known = Set.copyOf(of(sourceFiles));
        return paths.stream().filter(path -> !known.contains(path)).toList();
    }

    /** Whether {@code firn load} staged it, rather than a person. */
    public static boolean isFromLoad(String path) {
        return stamp(path).isPresent();
    }

    /** REMOVE takes a prefix, so a file whose name only begins another's is told apart by a pattern. */
    public void remove(String path) {
        String name = path.substring(path.lastIndexOf('/') + 1).replaceAll("[^\\p{L}\\p{N}_/ -]", ".");
        warehouse.execute("remove %s pattern = %s".formatted(Quoting.literal(path), Quoting.literal(".*" + name)));
    }

    /** What a file of Bronze, its staged copy and its original have in common. */
    public static String identity(String sourceFile) {
        return stamp(sourceFile).orElse(sourceFile);
    }

    private static Optional<String> stamp(String path) {
        return STAMP.matcher(path).results().map(MatchResult::group).findFirst();
    }
}
