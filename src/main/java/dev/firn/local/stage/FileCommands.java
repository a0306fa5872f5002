package dev.firn.local.stage;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.session.Context;
import dev.firn.local.session.Listing;
import dev.firn.local.session.OptionRules;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Staging;
import java.io.IOException;
import java.nio.file.Files;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** PUT, GET, LIST and REMOVE. The first two only tell the client where to copy. */
final class FileCommands {
    private static final OptionRules PUT = new OptionRules("PUT")
            .flags("AUTO_COMPRESS OVERWRITE")
            .numbers("PARALLEL", 1, 99)
            .words("SOURCE_COMPRESSION", "AUTO_DETECT|GZIP|BZ2|BROTLI|ZSTD|DEFLATE|RAW_DEFLATE|NONE");
    private static final OptionRules GET =
            new OptionRules("GET").numbers("PARALLEL", 1, 99).texts("PATTERN");
    private static final OptionRules LIST = new OptionRules("LIST or REMOVE").texts("PATTERN");

    private FileCommands() {}

    static Result put(Context context, Staging.Put put) {
        Options options = put.options();
        PUT.check(options);
        StageFolder stage = internal(context, put.to(), "WRITE");
        Result.Transfer transfer = new Result.Transfer(
                put.local(),
                stage.path(stage.prefix()),
                List.of(),
                options.flag("AUTO_COMPRESS", true),
                options.text("SOURCE_COMPRESSION").orElse("auto_detect").toLowerCase(Locale.ROOT),
                options.flag("OVERWRITE", false));
        try {
            Files.createDirectories(transfer.folder());
        } catch (IOException problem) {
            throw stage.failure(problem);
        }
        return new Result(Result.Kind.PUT, List.of(), List.of(), transfer);
    }

    static Result get(Context context, Staging.Get get) {
        GET.check(get.options());
        StageFolder stage = internal(context, get.from(), "READ");
        List<String> names =
                matching(stage, get.options()).stream().map(FileInStage::name).toList();
        Result.Transfer transfer = new Result.Transfer(get.local(), stage.root(), names, false, "none", true);
        return new Result(Result.Kind.GET, List.of(), List.of(), transfer);
    }

    static Result list(Context context, Staging.ListFiles list) {
        LIST.check(list.options());
        StageFolder stage = StageFolder.at(context, list.location(), "READ");
        return new Listing<FileInStage>()
                .text("name", FileInStage::url)
                .number("size", FileInStage::size)
                .text("md5", stage.isEncryptedByClient() ? FileInStage::md5OfUpload : FileInStage::md5)
                .text(
                        "last_modified",
                        file -> DateTimeFormatter.RFC_1123_DATE_TIME.format(
                                file.modified(context).atOffset(ZoneOffset.UTC)))
                .of(matching(stage, list.options()).stream());
    }

    static Result remove(Context context, Staging.Remove remove) {
        LIST.check(remove.options());
        List<FileInStage> files = matching(StageFolder.at(context, remove.location(), "WRITE"), remove.options());
        for (FileInStage file : files) {
            try {
                Files.deleteIfExists(file.path());
            } catch (IOException problem) {
                throw file.unreadable(problem);
            }
        }
        return new Listing<FileInStage>()
                .text("name", FileInStage::url)
                .text("result", file -> "removed")
                .of(files.stream());
    }

    static List<FileInStage> matching(StageFolder stage, Options options) {
        Predicate<String> pattern = StageFolder.pattern(options);
        return stage.files().stream().filter(file -> pattern.test(file.name())).toList();
    }

    private static StageFolder internal(Context context, Staging.Location location, String privilege) {
        StageFolder stage = StageFolder.at(context, location, privilege);
        if (stage.isExternal()) {
            throw new EngineException(
                    91_003,
                    "22000",
                    "Failure using stage area. Cause: [GET and PUT commands are not supported with external stage]");
        }
        return stage;
    }
}
