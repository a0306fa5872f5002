package dev.firn.upgrade;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.firn.failure.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A project's files as their owner has them. Flyway goes by a migration's name, so that is followed to any folder. */
final class ProjectFiles {
    private static final Pattern VERSIONED = Pattern.compile("V(\\d+)[\\d._]*?__.+\\.sql");
    private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

    private final Path root;
    private final List<String> migrations;

    ProjectFiles(Path root) throws IOException {
        this.root = root;
        Path folder = root.resolve("migrations");
        try (Stream<Path> paths = Files.isDirectory(folder) ? Files.walk(folder) : Stream.empty()) {
            migrations = paths.filter(Files::isRegularFile)
                    .map(path -> root.relativize(path).toString().replace('\\', '/'))
                    .sorted()
                    .toList();
        }
    }

    List<String> migrations() {
        return migrations;
    }

    boolean has(String path) {
        return Files.isRegularFile(root.resolve(path));
    }

    /**
     * Where one of Firn's files is now. A migration may have been moved, or given another number.
     *
     * @param firns all of Firn's files, none of which is taken for another
     */
    Optional<String> find(String path, Collection<String> firns) {
        if (!isMigration(path)) {
            return Optional.of(path).filter(this::has);
        }
        List<String> renumbered = migrations.stream()
                .filter(each -> identity(each).equals(identity(path)))
                .filter(each -> firns.stream().noneMatch(other -> name(other).equals(name(each))))
                .toList();
        return named(name(path)).or(() -> renumbered.stream().findFirst().filter(only -> renumbered.size() == 1));
    }

    Optional<String> named(String name) {
        List<String> found =
                migrations.stream().filter(each -> name(each).equals(name)).toList();
        if (found.size() > 1) {
            throw Failure.badInput(
                    "usage",
                    "%s and %s have one name, so nothing was written.".formatted(found.get(0), found.get(1)),
                    "Remove one of the two.");
        }
        return found.stream().findFirst();
    }

    BigInteger highestVersion() {
        return migrations.stream().flatMap(path -> version(path).stream()).reduce(BigInteger.ZERO, BigInteger::max);
    }

    byte[] bytes(String path) {
        try {
            return Files.readAllBytes(root.resolve(path));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    String text(String path) {
        return plain(bytes(path));
    }

    /** A character a byte, so that any encoding survives a merge; with line feeds alone and no byte-order mark. */
    static String plain(byte[] content) {
        return new String(content, ISO_8859_1)
                .replaceFirst("^" + BYTE_ORDER_MARK, "")
                .replace("\r\n", "\n");
    }

    /** A plain text with the line ends and the byte-order mark of the content that it replaces. */
    static byte[] savedLike(byte[] content, String text) {
        String former = new String(content, ISO_8859_1);
        return ((former.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "")
                        + (former.contains("\r\n") ? text.replace("\n", "\r\n") : text))
                .getBytes(ISO_8859_1);
    }

    /** What one of Firn's files keeps from release to release: a migration's kind and description, or else the path. */
    static String identity(String path) {
        return isMigration(path) ? name(path).replaceFirst("^(V|R_)[\\d._]*_", "$1 ") : path;
    }

    static boolean isMigration(String path) {
        return path.startsWith("migrations/") && path.endsWith(".sql");
    }

    static boolean isVersioned(String path) {
        return version(path).isPresent();
    }

    /** The first part of a versioned file's version. */
    static Optional<BigInteger> version(String path) {
        Matcher name = VERSIONED.matcher(name(path));
        return name.matches() ? Optional.of(new BigInteger(name.group(1))) : Optional.empty();
    }

    static String name(String path) {
        return path.substring(folder(path).length());
    }

    /** With its last slash. */
    static String folder(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }
}
