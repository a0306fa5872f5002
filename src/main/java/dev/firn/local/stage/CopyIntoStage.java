package dev.firn.local.stage;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.computed.Operations;
import dev.firn.local.query.Translator;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Listing;
import dev.firn.local.session.OptionRules;
import dev.firn.local.store.Duck;
import dev.firn.sql.DataType;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Staging;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/**
 * One COPY INTO a stage. Files are written aside and moved into place, so a reader never sees half of one.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/copy-into-location">COPY INTO a location</a>
 */
final class CopyIntoStage {
    private static final long USUAL_FILE_SIZE = 16L << 20;
    private static final OptionRules RULES = new OptionRules("COPY INTO a stage")
            .anything(FileFormats.OPTION)
            .flags("OVERWRITE SINGLE HEADER")
            .numbers("MAX_FILE_SIZE", 1, 5L << 30);

    private final Context context;
    private final Options options;
    private final StageFolder stage;
    private final StagedFormat format;
    private final boolean single;
    private final long maxFileSize;
    private long inputBytes;
    private long outputBytes;

    private CopyIntoStage(Context context, Staging.Unload statement) {
        RULES.check(statement.options());
        this.context = context;
        this.options = statement.options();
        this.stage = StageFolder.at(context, statement.to(), "WRITE");
        this.format = FileFormats.inForce(context, options, stage);
        this.single = options.flag("SINGLE", false);
        this.maxFileSize = options.number("MAX_FILE_SIZE", USUAL_FILE_SIZE);
    }

    static Result run(Context context, Staging.Unload statement, ScratchFolder scratch) {
        CopyIntoStage unload = new CopyIntoStage(context, statement);
        Path folder = scratch.next(context);
        try {
            return context.changeRows(() -> unload.run(statement, folder));
        } finally {
            ScratchFolder.delete(folder);
        }
    }

    private Result run(Staging.Unload statement, Path folder) {
        Translator translator = new Translator(context);
        DuckQuery rows = translator.query(statement.rows());
        if (!options.flag("OVERWRITE", false) && !stage.files().isEmpty()) {
            throw new EngineException(
                    1030,
                    "22023",
                    "Files already existing at the unload destination: @"
                            + stage.entry().name() + "/" + statement.to().path()
                            + ". Use overwrite option to force unloading.");
        }
        try {
            Files.createDirectories(folder);
            long count = format.type().equals("PARQUET")
                    ? writeParquet(rows, folder)
                    : write(
                            format.holdsDocuments()
                                    ? documents(rows)
                                    : new UnloadedLines(translator, format).query(rows),
                            folder);
            // With no rows there is no file, so an earlier one stays.
            if (count > 0) {
                publish(folder);
            }
            translator.consume();
            return new Listing<Long>()
                    .number("rows_unloaded", unloaded -> unloaded)
                    .number("input_bytes", unloaded -> inputBytes)
                    .number("output_bytes", unloaded -> outputBytes)
                    .of(Result.Kind.UNLOAD, Stream.of(count));
        } catch (IOException problem) {
            throw stage.failure(problem);
        }
    }

    private static String documents(DuckQuery rows) {
        if (rows.columns().size() != 1 || !rows.columns().get(0).type().semiStructured()) {
            throw Errors.refused("Unloading as JSON takes one column, of type VARIANT, OBJECT or ARRAY.");
        }
        return "select coalesce(" + Operations.call("TO_JSON", "c0") + ", 'null') from (" + rows.sql() + ")";
    }

    private long writeParquet(DuckQuery rows, Path folder) {
        StringJoiner list = new StringJoiner(", ");
        for (int index = 0; index < rows.columns().size(); index++) {
            DataType type = rows.columns().get(index).type();
            if (type.is(DataType.Kind.TIMESTAMP_LTZ) || type.is(DataType.Kind.TIMESTAMP_TZ)) {
                throw Errors.refused("TIMESTAMP_TZ and TIMESTAMP_LTZ cannot be unloaded to Parquet.");
            }
            list.add((type.semiStructured()
                            ? Operations.call("TO_JSON", "c" + index)
                            : type.is(DataType.Kind.BINARY) ? "unhex(c" + index + ")" : "c" + index)
                    + " as "
                    + Duck.identifier(
                            options.flag("HEADER", false)
                                    ? rows.columns().get(index).name()
                                    : "_COL_" + index));
        }
        return context.transaction()
                .number("copy (select " + list + " from (" + rows.sql() + ")) to "
                        + Duck.literal(folder.resolve("data_0.csv").toString())
                        + " (format parquet, return_files true)");
    }

    private long write(String lines, Path folder) {
        if (!List.of("\n", "\r\n").contains(format.recordDelimiter())) {
            throw EngineException.unsupported("unloading with a RECORD_DELIMITER other than a line break");
        }
        String sql = "copy (%s) to %s (format csv, quote '', escape '', header %b, new_line '%s', return_files true%s)"
                .formatted(
                        lines,
                        Duck.literal((single ? folder.resolve("data_0.csv") : folder).toString()),
                        options.flag("HEADER", false) && !format.holdsDocuments(),
                        format.recordDelimiter().equals("\n") ? "\\n" : "\\r\\n",
                        single ? "" : ", file_size_bytes " + maxFileSize);
        return context.transaction().number(sql);
    }

    private void publish(Path folder) throws IOException {
        List<Path> parts = new ArrayList<>();
        for (int index = 0; Files.exists(folder.resolve("data_" + index + ".csv")); index++) {
            parts.add(packed(folder.resolve("data_" + index + ".csv")));
        }
        if (single && outputBytes > maxFileSize) {
            throw new EngineException(
                    100_103, "22000", "Max file size (" + maxFileSize + ") exceeded for unload single file mode.");
        }
        for (int index = 0; index < parts.size(); index++) {
            Path target = stage.path(name(index));
            Files.createDirectories(target.getParent());
            Files.move(parts.get(index), target, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private Path packed(Path plain) throws IOException {
        Path part = compresses() ? plain.resolveSibling(plain.getFileName() + ".gz") : plain;
        if (compresses()) {
            try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(part), Input.WINDOW)) {
                Files.copy(plain, out);
            }
        }
        inputBytes += Files.size(plain);
        outputBytes += Files.size(part);
        return part;
    }

    /** A single file has exactly the name given, with no extension added. */
    private String name(int index) {
        String stem = stage.prefix().equals(stage.folder()) ? stage.prefix() + "data" : stage.prefix();
        String extension = format.options()
                .text("FILE_EXTENSION")
                .filter(given -> !given.equalsIgnoreCase("NONE"))
                .orElse(
                        format.type().equals("PARQUET")
                                ? "snappy.parquet"
                                : format.type().toLowerCase(Locale.ROOT) + (compresses() ? ".gz" : ""));
        return single ? stem : stem + "_0_0_" + index + "." + extension.replaceFirst("^\\.", "");
    }

    private boolean compresses() {
        return !format.compression().equals("NONE") && !format.type().equals("PARQUET");
    }
}
