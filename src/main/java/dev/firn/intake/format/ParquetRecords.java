package dev.firn.intake.format;

import dev.firn.intake.Limits;
import dev.firn.intake.Progress;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import dev.firn.intake.format.RecordSource.NestedRecord;
import dev.firn.intake.format.RecordSource.RecordCursor;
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
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;

/** Parquet, which DuckDB streams as JSON: that keeps each digit of a decimal, and gives times in ISO form. */
record ParquetRecords(Path file) implements RecordSource {
    /** In a type's text, FLOAT itself and not a member of that name, which would be quoted. */
    private static final String FLOAT = "(?<![^ (])FLOAT(?![^,)\\[])";

    @Override
    public String form() {
        return "Parquet records";
    }

    @Override
    public RecordCursor open(Progress progress) throws IOException {
        long size = Files.size(file);
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "jdbc_stream_results", "true",
                "autoinstall_known_extensions", "false",
                "memory_limit", "512MB",
                "temp_directory", ""));
        Connection connection;
        try {
            connection = DriverManager.getConnection("jdbc:duckdb:", settings);
        } catch (SQLException failure) {
            throw new IOException("DuckDB, which reads Parquet, did not start: " + failure.getMessage(), failure);
        }
        return new RecordCursor() {
            private @Nullable ResultSet records;
            private long number;
            private long characters;

            @Override
            public @Nullable NestedRecord next() {
                try {
                    if (records == null) {
                        records = query(connection.createStatement());
                    }
                    if (!records.next()) {
                        progress.advance(size);
                        return null;
                    }
                    number++;
                    return parse(records.getString(1));
                } catch (SQLException failure) {
                    throw new RefusedFileException(
                            file.toString(),
                            "damaged-parquet",
                            "It cannot be read as Parquet: "
                                    + Text.printable(String.valueOf(failure.getMessage())
                                            .lines()
                                            .findFirst()
                                            .orElse("")),
                            "download or export the file again.");
                }
            }

            private NestedRecord parse(String json) {
                characters += json.length();
                Limits.checkExpansion(file, size, characters, Limits.PARQUET_EXPANSION);
                try (JsonParser parser = JsonTrees.PARSERS.createParser(ObjectReadContext.empty(), json)) {
                    parser.nextToken();
                    return new NestedRecord(0, JsonTrees.read(parser, text -> {}));
                } catch (JacksonException failure) {
                    throw JsonTrees.refusal(file + ":" + number, failure);
                }
            }

            @Override
            public void close() throws IOException {
                try {
                    connection.close();
                } catch (SQLException failure) {
                    throw new IOException(failure);
                }
            }
        };
    }

    private ResultSet query(Statement statement) throws SQLException {
        // DuckDB reads a path as a pattern.
        String path =
                file.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]").replace("'", "''");
        String source = "read_parquet('" + path + "', hive_partitioning = false)";
        statement.execute("set TimeZone = 'UTC'");
        List<String> members = new ArrayList<>();
        try (ResultSet columns = statement.executeQuery("describe select * from " + source)) {
            while (columns.next()) {
                String name = '"' + columns.getString(1).replace("\"", "\"\"") + '"';
                String type = columns.getString(2);
                // By way of text, so that the float 19.99 does not become 19.989999771118164.
                String value = type.equals(type.replaceAll(FLOAT, ""))
                        ? name
                        : name + "::" + type.replaceAll(FLOAT, "VARCHAR") + "::" + type.replaceAll(FLOAT, "DOUBLE");
                // Older writers do not mark their text as text.
                String text = "coalesce(try(decode(" + name + ")), " + name + "::varchar)";
                members.add(name + " := " + (type.equals("BLOB") ? text : value));
            }
        }
        return statement.executeQuery(
                "select to_json(struct_pack(" + String.join(", ", members) + "))::varchar from " + source);
    }
}
