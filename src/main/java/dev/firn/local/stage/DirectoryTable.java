package dev.firn.local.stage;

import dev.firn.local.api.Result;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Listing;
import dev.firn.local.session.OptionRules;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Stored;
import dev.firn.sql.DataType;
import dev.firn.sql.tree.Options;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The files that a stage had when it was last refreshed. See https://docs.snowflake.com/en/user-guide/data-load-dirtables */
@Stored("directory(files)")
record DirectoryTable(List<Registered> files) {
    private static final OptionRules REFRESH = new OptionRules("ALTER STAGE ... REFRESH").texts("SUBPATH");

    /** A file, by its path from the stage's own folder. */
    @Stored("registered_file(path, size, modified, md5)")
    record Registered(String path, long size, Instant modified, String md5) {}

    static boolean has(Entry stage, String option, boolean otherwise) {
        return stage.options()
                .value("DIRECTORY")
                .map(value ->
                        value.options().flag("ENABLE", false) && value.options().flag(option, otherwise))
                .orElse(false);
    }

    static DirectoryTable now(Context context, Entry stage) {
        StageFolder folder = StageFolder.of(context, stage, "");
        return new DirectoryTable(folder.files().stream()
                .map(file -> new Registered(
                        file.name().substring(folder.prefix().length()).replaceFirst("^/", ""),
                        file.size(),
                        file.modified(context),
                        file.md5()))
                .toList());
    }

    static List<Registered> of(Context context, Entry stage) {
        if (!has(stage, "ENABLE", false)) {
            throw Errors.refused("DIRECTORY is not enabled for the stage " + stage.name() + ".");
        }
        return (has(stage, "AUTO_REFRESH", false)
                        ? now(context, stage)
                        : stage.find(DirectoryTable.class).orElse(new DirectoryTable(List.of())))
                .files();
    }

    static Result refresh(Context context, Entry stage, Options options) {
        REFRESH.check(options);
        Predicate<Registered> meant =
                file -> file.path().startsWith(options.text("SUBPATH").orElse(""));
        List<Registered> before = of(context, stage);
        List<Registered> after = Stream.concat(
                        before.stream().filter(meant.negate()),
                        now(context, stage).files().stream().filter(meant))
                .sorted(Comparator.comparing(Registered::path))
                .toList();
        context.transaction().save(stage.with(new DirectoryTable(after)));
        Set<Registered> unchanged = new HashSet<>(before);
        unchanged.retainAll(new HashSet<>(after));
        SortedMap<String, String> changes = new TreeMap<>();
        before.stream()
                .filter(file -> !unchanged.contains(file))
                .forEach(file -> changes.put(file.path(), "UNREGISTERED"));
        after.stream()
                .filter(file -> !unchanged.contains(file))
                .forEach(file -> changes.merge(file.path(), "REGISTERED_NEW", (gone, come) -> "REGISTERED_UPDATE"));
        return new Listing<Map.Entry<String, String>>()
                .text("file", Map.Entry::getKey)
                .text("status", Map.Entry::getValue)
                .of(changes.entrySet().stream());
    }

    static Result rows(Context context, Entry stage) {
        return listing(context, stage, (Registered file) -> file).of(of(context, stage).stream());
    }

    /** The columns of a directory table, for rows that each tell of a file. */
    static <T> Listing<T> listing(Context context, Entry stage, Function<T, Registered> file) {
        return new Listing<T>()
                .text("RELATIVE_PATH", row -> file.apply(row).path())
                .number("SIZE", row -> file.apply(row).size())
                .column(
                        "LAST_MODIFIED",
                        DataType.TIMESTAMP_TZ,
                        row -> file.apply(row)
                                .modified()
                                .atZone(context.settings().zone())
                                .toOffsetDateTime())
                .text("MD5", row -> file.apply(row).md5())
                .text("ETAG", row -> file.apply(row).md5())
                .text(
                        "FILE_URL",
                        row -> "https://local.invalid/api/files/"
                                + String.join("/", stage.name().parts()) + "/"
                                + file.apply(row).path());
    }
}
