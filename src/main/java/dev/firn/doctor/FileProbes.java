package dev.firn.doctor;

import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What loading and exporting assume of PUT, COPY and the files' metadata. */
final class FileProbes {
    private static final String LOADS = "put-and-copy";
    private static final String FORMAT = " file_format = (type = csv skip_header = 1) on_error = skip_file";
    private static final String COPY = """
            copy into rows_in (n, record, arrived_at)
            from (select $1, metadata$file_row_number, metadata$file_last_modified from @files) files = ('good.csv')""" + FORMAT;

    private FileProbes() {}

    static void run(Checklist list, Bench bench) {
        list.require(
                        LOADS,
                        "A file can be staged from here, and COPY answers with its name and its count of rows.",
                        "`firn load`")
                .after(Bench.SCHEMA)
                .otherwise(
                        "PUT goes straight to the account's cloud storage. Let this machine reach the hosts that `select system$allowlist()` lists.")
                .tryBy(() -> {
                    bench.run(
                            "create stage files; create table rows_in (n int, record int, arrived_at timestamp_ntz); create stream new_rows on table rows_in");
                    put(bench, "good.csv", "n\n10\n20\n");
                    Row result = bench.warehouse().queryOne(COPY);
                    return Answer.holdsIf(
                            result.has("file")
                                    && result.has("rows_loaded")
                                    && result.text("file").endsWith("good.csv")
                                    && result.number("rows_loaded") == 2,
                            "COPY answered with the columns " + result.columns() + ", and not as expected.");
                });
        list.require(
                        "row-numbers",
                        "METADATA$FILE_ROW_NUMBER counts from the first record below the header.",
                        "The line that a rejected row names")
                .after(LOADS)
                .tryBy(bench.expect("1 2", "select record from rows_in order by n"));
        list.require(
                        "modified-is-utc",
                        "METADATA$FILE_LAST_MODIFIED is in UTC.",
                        "Which of two files is the later, and the backfill's time limit")
                .after(LOADS)
                .tryBy(
                        bench.expect(
                                "0",
                                "select round(datediff(minute, max(arrived_at), sysdate()) / 15)::int * 15 as minutes_behind from rows_in"));
        list.note(
                        "same-bytes-load-once",
                        "The same bytes, staged again under the same name, are not loaded again.",
                        "Nothing: the merge makes a second load harmless")
                .after(LOADS)
                .tryBy(() -> {
                    put(bench, "good.csv", "n\n10\n20\n");
                    return Answer.expecting("2", bench.run(COPY + "; select count(*) from rows_in"));
                });
        list.require(
                        "bad-file-is-skipped",
                        "ON_ERROR = SKIP_FILE leaves all of a bad file out of a table that has a stream.",
                        "A damaged file from a pipe not being half loaded")
                .after(LOADS)
                .tryBy(() -> {
                    put(bench, "bad.csv", "n\n30\nthirty\n");
                    return Answer.expecting(
                            "0",
                            bench.run("copy into rows_in (n) from @files files = ('bad.csv')" + FORMAT
                                    + "; select count(*) from new_rows where n = 30"));
                });
        list.require(
                        "unload-keeps-order",
                        "An unload to one file keeps the query's order.",
                        "The header being an export's first line")
                .after(LOADS)
                .tryBy(() -> Answer.expecting(
                        "c,3 b,2 a,1",
                        unloaded(
                                bench,
                                "ordered.csv",
                                "select column1, column2 from values ('a', 1), ('c', 3), ('b', 2) order by 2 desc",
                                "")));
        list.note(
                        "unload-writes-null-as-nothing",
                        "With quoted fields and an empty NULL_IF, an unload writes NULL as nothing.",
                        "An export telling NULL from empty text")
                .after(LOADS)
                .tryBy(() -> Answer.expecting(
                        "1,,2",
                        unloaded(
                                bench,
                                "null.csv",
                                "select 1, null::varchar, 2",
                                "field_optionally_enclosed_by = '\"' null_if = ()")));
    }

    private static void put(Bench bench, String name, String text) {
        try {
            Path file = Files.writeString(bench.folder().resolve(name), text);
            bench.run("put " + url(file) + " @files auto_compress = false overwrite = true");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The lines of the file, with spaces between. */
    private static String unloaded(Bench bench, String name, String query, String format) {
        bench.run(
                "copy into @files/%s from (%s) file_format = (type = csv compression = none %s) single = true; get @files/%s %s"
                        .formatted(name, query, format, name, url(bench.folder())));
        try {
            return String.join(" ", Files.readAllLines(bench.folder().resolve(name)));
        } catch (IOException e) {
            return "no file";
        }
    }

    private static String url(Path path) {
        return Quoting.literal("file://" + path.toAbsolutePath().toString().replace(File.separatorChar, '/'));
    }
}
