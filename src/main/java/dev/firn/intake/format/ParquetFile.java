package dev.firn.intake.format;

import dev.firn.intake.Limits;
import dev.firn.intake.Progress;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A Parquet file, which DuckDB streams as one text for each record. */
record ParquetFile(Path path, long size, List<ParquetColumn> columns, long rows) {
    private static final String MEMORY = "512MB";

    /** With its type as DuckDB writes it. */
    record ParquetColumn(String name, String type) {
        /** In a type's text, FLOAT itself and not a member of that name, which would be quoted. */
        private static final String FLOAT = "(?<![^ (])FLOAT(?![^,)\\[])";

        String sql() {
            return '"' + name.replace("\"", "\"\"") + '"';
        }

        String value() {
            if (type.equals("BLOB")) {
                // Older writers do not mark their text as text.
                return "coalesce(try(decode(" + sql() + ")), " + sql() + "::varchar)";
            }
            // By way of text, so that the float 19.99 does not become 19.989999771118164.
            return type.equals(type.replaceAll(FLOAT, ""))
                    ? sql()
                    : sql() + "::" + type.replaceAll(FLOAT, "VARCHAR") + "::" + type.replaceAll(FLOAT, "DOUBLE");
        }
    }

    static ParquetFile describe(Path path) throws IOException {
        List<ParquetColumn> columns = new ArrayList<>();
        try (Connection connection = connect(false);
                Statement statement = connection.createStatement()) {
            try (ResultSet found = statement.executeQuery("describe select * from " + source(path))) {
                while (found.next()) {
                    columns.add(new ParquetColumn(found.getString(1), found.getString(2)));
                }
            }
            try (ResultSet count = statement.executeQuery("select count(*) from " + source(path))) {
                return new ParquetFile(path, Files.size(path), columns, count.next() ? count.getLong(1) : 0);
            }
        } catch (SQLException failure) {
            throw refusal(path, failure);
        }
    }

    RowSource asRows(RecordShape shape) throws IOException {
        return FlatParquetRows.suits(this)
                ? new FlatParquetRows(this)
                : new NestedRows(path, new ParquetRecords(this), shape);
    }

    private static Connection connect(boolean streams) throws IOException {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "jdbc_stream_results",
                String.valueOf(streams),
                "autoinstall_known_extensions",
                "false",
                "memory_limit",
                MEMORY,
                "temp_directory",
                ""));
        try {
            return DriverManager.getConnection("jdbc:duckdb:", settings);
        } catch (SQLException failure) {
            throw new IOException("DuckDB, which reads Parquet, did not start: " + failure.getMessage(), failure);
        }
    }

    private static String source(Path path) {
        // DuckDB reads a path as a pattern.
        return "read_parquet('"
                + path.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]").replace("'", "''")
                + "', hive_partitioning = false)";
    }

    private static RefusedFileException refusal(Path path, SQLException failure) {
        if (String.valueOf(failure.getMessage()).contains("Out of Memory Error")) {
            return Limits.exceeded(
                    path.toString(),
                    "A batch of its records unpacks to more than " + MEMORY,
                    "export it without its longest columns, or load it as plain CSV.");
        }
        return new RefusedFileException(
                path.toString(),
                "damaged-parquet",
                "It cannot be read as Parquet: "
                        + Text.printable(String.valueOf(failure.getMessage())
                                .lines()
                                .findFirst()
                                .orElse("")),
                "download or export the file again.");
    }

    /**
     * Starts a pass.
     *
     * @param text a DuckDB expression that is never null
     * @param leftOut how many characters of each record it leaves out, which count towards the file's expansion
     */
    TextCursor open(String text, int leftOut, Progress progress) throws IOException {
        return new TextCursor(this, text, leftOut, progress);
    }

    static final class TextCursor implements Closeable {
        private static final int ROWS_A_REPORT = 4096;

        /** No record within the limit is longer, even with every character escaped. A longer one stays in DuckDB. */
        private static final int MOST_BYTES = 8 * Limits.ROW_CHARACTERS;

        private final Connection connection = connect(true);
        private final ParquetFile file;
        private final String text;
        private final int leftOut;
        private final Progress progress;
        private @Nullable ResultSet records;
        private long number;
        private long characters;
        private long reported;

        private TextCursor(ParquetFile file, String text, int leftOut, Progress progress) throws IOException {
            this.file = file;
            this.text = text;
            this.leftOut = leftOut;
            this.progress = progress;
        }

        /** Null at the end. */
        @Nullable
        String next() {
            try {
                if (records == null) {
                    Statement statement = connection.createStatement();
                    statement.execute("set TimeZone = 'UTC'");
                    records = statement.executeQuery(
                            "select case when strlen(line) <= " + MOST_BYTES + " then line end from " + lines());
                }
                if (!records.next()) {
                    return null;
                }
                String found = records.getString(1);
                if (found == null) {
                    throw JsonTrees.tooLarge(file.path + ":" + (number + 1));
                }
                characters += found.length() + leftOut;
                Limits.checkExpansion(file.path, file.size, characters, Limits.PACKED_EXPANSION);
                if (++number % ROWS_A_REPORT == 0 || number == file.rows) {
                    long reached = Math.round((double) number / file.rows * file.size);
                    progress.advance(reached - reported);
                    reported = reached;
                }
                return found;
            } catch (SQLException failure) {
                throw refusal(file.path, cause(failure));
            }
        }

        private String lines() {
            return "(select " + text + " as line from " + source(file.path) + ")";
        }

        /** The driver does not say why a stream of rows broke off, but does for a result that it takes whole. */
        private SQLException cause(SQLException failure) {
            try (Connection whole = connect(false);
                    Statement statement = whole.createStatement();
                    ResultSet longest = statement.executeQuery("select max(strlen(line)) from " + lines())) {
                longest.next();
                return failure;
            } catch (SQLException cause) {
                return cause;
            } catch (IOException unavailable) {
                return failure;
            }
        }

        /** Of the last record, from one. */
        long number() {
            return number;
        }

        String place() {
            return file.path + ":" + number;
        }

        @Override
        public void close() throws IOException {
            try {
                connection.close();
            } catch (SQLException failure) {
                throw new IOException(failure);
            }
        }
    }
}
