package dev.firn.local.stage;

import dev.firn.local.account.Administration;
import dev.firn.local.api.EngineException;
import dev.firn.local.session.Access;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.OptionRules;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Staging;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * A stage and a prefix within it. An internal stage is the folder {@code stages/<id>} of the state folder, and
 * {@code s3://bucket} is the folder {@code buckets/bucket}.
 *
 * @param root that folder
 * @param address what stands before a file's name in LIST
 * @param prefix what the names of the files meant start with; it need not end at a slash
 */
record StageFolder(Entry entry, Path root, String address, String prefix) {
    private static final Pattern BUCKET_URL =
            Pattern.compile("(?i:s3|s3gov|s3china|gcs|azure)://([a-zA-Z0-9][a-zA-Z0-9._-]*)(?:/(.*))?");

    /** For a statement that needs READ or WRITE on an internal stage. An external one takes USAGE for both. */
    static StageFolder at(Context context, Staging.Location location, String privilege) {
        if (location.owner() == Staging.Owner.TABLE) {
            return of(
                    context,
                    context.access().require(context.require(ObjectKind.TABLE, location.stage()), Access.OWNERSHIP),
                    location.path());
        }
        if (location.owner() == Staging.Owner.USER) {
            Name name = Name.of("~");
            String folder =
                    "user-" + UUID.nameUUIDFromBytes(context.settings().user().getBytes(StandardCharsets.UTF_8));
            return new StageFolder(
                    Entry.of(0, Administration.creation(ObjectKind.STAGE, name), name, "", context.now(), ""),
                    context.store().folder().resolve("stages").resolve(folder),
                    "",
                    location.path());
        }
        Entry stage = context.require(ObjectKind.STAGE, location.stage());
        stage.options()
                .text("STORAGE_INTEGRATION")
                .flatMap(name -> context.stored(ObjectKind.STORAGE_INTEGRATION, Name.parse(name)))
                .filter(integration -> !context.accessOf(stage.owner()).holds(integration, "USAGE"))
                .ifPresent(integration -> context.access().require(integration, "USAGE"));
        return of(
                context,
                context.access().require(stage, stage.options().has("URL") ? "USAGE" : privilege),
                location.path());
    }

    static StageFolder of(Context context, Entry entry, String path) {
        Path state = context.store().folder();
        Optional<String> url = entry.options().text("URL");
        if (url.isEmpty()) {
            String address =
                    entry.kind() == ObjectKind.TABLE ? "" : entry.name().last().toLowerCase(Locale.ROOT) + "/";
            return new StageFolder(entry, state.resolve("stages").resolve(Long.toString(entry.id())), address, path);
        }
        Matcher parts = BUCKET_URL.matcher(url.get());
        if (!parts.matches()) {
            throw url.get().matches("(?i)s3compat://.*")
                    ? EngineException.unsupported("S3-compatible storage")
                    : OptionRules.invalid("URL", url.get());
        }
        String base = parts.group(2) == null ? "" : parts.group(2);
        return new StageFolder(
                entry,
                state.resolve("buckets").resolve(parts.group(1)),
                url.get().substring(0, parts.start(1)).toLowerCase(Locale.ROOT) + parts.group(1) + "/",
                path.isEmpty() ? base : asFolder(base) + path);
    }

    /** The test of the PATTERN option, which has to match the whole text. */
    static Predicate<String> pattern(Options options) {
        try {
            return options.text("PATTERN")
                    .map(pattern -> Pattern.compile(pattern).asMatchPredicate())
                    .orElse(name -> true);
        } catch (PatternSyntaxException invalid) {
            throw new EngineException(
                    100_048,
                    "2201B",
                    "Invalid regular expression: '" + invalid.getPattern() + "', " + invalid.getDescription());
        }
    }

    static String asFolder(String path) {
        return path.isEmpty() || path.endsWith("/") ? path : path + "/";
    }

    /** Tells this stage's files from those of the same name elsewhere. Two stages may share a bucket. */
    String location() {
        return isExternal() ? address : "stages/" + root.getFileName() + "/";
    }

    boolean isExternal() {
        return entry.options().has("URL");
    }

    boolean isEncryptedByClient() {
        return !isExternal()
                && entry.options()
                        .value("ENCRYPTION")
                        .flatMap(encryption -> encryption.options().text("TYPE"))
                        .filter("SNOWFLAKE_SSE"::equalsIgnoreCase)
                        .isEmpty();
    }

    /** Where a name lies on disk. An object store takes dots and backslashes literally, which a folder cannot. */
    Path path(String name) {
        try {
            if (!Pattern.compile("(^|/)\\.{1,2}(/|$)|^/|//|\\\\").matcher(name).find()) {
                Path path = root.resolve(name);
                if (path.startsWith(root)) {
                    return path;
                }
            }
        } catch (InvalidPathException invalid) {
            throw Errors.refused("The stage path '" + name + "' cannot be a file name here: " + invalid.getReason());
        }
        throw EngineException.unsupported(
                "the stage path '" + name + "', with its dots, doubled slashes or backslashes");
    }

    /** The folder in which the prefix ends. */
    String folder() {
        return prefix.substring(0, prefix.lastIndexOf('/') + 1);
    }

    /** The files under the prefix, by name. */
    List<FileInStage> files() {
        Path start = path(folder());
        List<FileInStage> files = new ArrayList<>();
        if (!Files.isDirectory(start)) {
            return files;
        }
        try (Stream<Path> paths = Files.walk(start, FileVisitOption.FOLLOW_LINKS)) {
            for (Path path : paths.filter(Files::isRegularFile).toList()) {
                String name = root.relativize(path).toString().replace(File.separatorChar, '/');
                if (name.startsWith(prefix)) {
                    files.add(FileInStage.of(name, address + name, path));
                }
            }
        } catch (IOException | UncheckedIOException problem) {
            throw failure(problem);
        }
        files.sort(Comparator.comparing(FileInStage::name));
        return files;
    }

    /** The full name of an entry of the FILES option. On an external stage no slash is put in between. */
    String nameOf(String listed) {
        return (isExternal() ? prefix : asFolder(prefix)) + listed;
    }

    Optional<FileInStage> file(String name) {
        try {
            Path path = path(name);
            return Files.isRegularFile(path)
                    ? Optional.of(FileInStage.of(name, address + name, path))
                    : Optional.empty();
        } catch (IOException problem) {
            throw failure(problem);
        }
    }

    EngineException failure(Exception problem) {
        return EngineException.storage(
                "Cannot work on the files of the stage " + entry.name() + " in " + root + ": " + problem.getMessage(),
                problem);
    }
}
