package dev.firn.local.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.sql.DataType;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import net.snowflake.client.api.connection.SnowflakeConnection;
import net.snowflake.client.api.driver.SnowflakeDriver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalServerTest {
    private final ScriptedEngine engine = new ScriptedEngine();
    private final List<SignIn> signIns = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    private LocalServer server;

    @BeforeEach
    void start() throws Exception {
        server = LocalServer.start(engine, folder, 0, signIns::add);
    }

    @AfterEach
    void stop() throws Exception {
        server.close();
    }

    @Test
    void everyTypeReachesTheDriver() throws Exception {
        List<DataType> types = List.of(
                DataType.number(38, 2),
                DataType.FLOAT,
                DataType.TEXT,
                DataType.BOOLEAN,
                DataType.DATE,
                DataType.TIME,
                DataType.TIMESTAMP_NTZ,
                DataType.TIMESTAMP_LTZ,
                DataType.TIMESTAMP_TZ,
                DataType.NULL);
        List<Object> row = Result.row(
                new BigDecimal("-123456789012345678901234567890.10"),
                Double.NEGATIVE_INFINITY,
                "é😀\"\n",
                true,
                LocalDate.parse("1969-07-20"),
                LocalTime.parse("09:30:01"),
                LocalDateTime.parse("1969-12-31T23:59:59.250"),
                Instant.parse("2026-03-01T09:00:00.123456Z"),
                OffsetDateTime.parse("2026-03-01T09:00:00-05:30"),
                null);
        engine.answer = (sql, binds) -> new Result(
                Result.Kind.QUERY,
                types.stream().map(type -> new Result.Column("C", type)).toList(),
                List.of(row));

        try (Connection connection = connect();
                ResultSet rows = connection.createStatement().executeQuery("select")) {
            assertThat(rows.next()).isTrue();
            assertThat(List.of(rows.getObject(1), rows.getObject(2), rows.getObject(3), rows.getObject(4)))
                    .isEqualTo(row.subList(0, 4));
            assertThat(List.of(rows.getString(5), rows.getString(6), rows.getString(7), rows.getString(9)))
                    .containsExactly(
                            "1969-07-20", "09:30:01", "1969-12-31 23:59:59.250", "2026-03-01 09:00:00.000 -0530");
            assertThat(rows.getTimestamp(8).toInstant()).isEqualTo(row.get(7));
            assertThat(rows.getObject(10)).isNull();
        }
    }

    @Test
    void bindsArriveAsValuesAndABatchRunsOncePerRow() throws Exception {
        List<List<?>> received = new ArrayList<>();
        engine.answer = (sql, binds) -> {
            received.add(binds);
            return new Result(
                    Result.Kind.INSERT,
                    List.of(new Result.Column("number of rows inserted", DataType.INTEGER)),
                    List.of(Result.row(BigDecimal.ONE)));
        };
        Instant instant = Instant.parse("1969-03-01T09:00:00.5Z");
        try (Connection connection = connect();
                PreparedStatement insert = connection.prepareStatement("insert into t values (?, ?, ?, ?, ?, ?)")) {
            for (String text : Arrays.asList("it's", null)) {
                insert.setString(1, text);
                insert.setLong(2, 7);
                insert.setDouble(3, 0.5);
                insert.setBoolean(4, true);
                insert.setDate(5, Date.valueOf("1969-03-01"));
                insert.setTimestamp(6, Timestamp.from(instant));
                insert.addBatch();
            }
            assertThat(insert.executeBatch()).containsExactly(1, 1);
        }
        LocalDate date = LocalDate.parse("1969-03-01");
        assertThat(received)
                .containsExactly(
                        Result.row("it's", new BigDecimal(7), 0.5, true, date, instant),
                        Result.row(null, new BigDecimal(7), 0.5, true, date, instant));
    }

    @Test
    void anErrorKeepsItsCodeAndState() throws Exception {
        engine.answer = (sql, binds) -> {
            throw EngineException.compilation(2003, "42S02", "No such table.");
        };
        try (Connection connection = connect()) {
            assertThatThrownBy(() -> connection.createStatement().execute("select"))
                    .isInstanceOfSatisfying(SQLException.class, problem -> {
                        assertThat(problem.getErrorCode()).isEqualTo(2003);
                        assertThat(problem.getSQLState()).isEqualTo("42S02");
                    })
                    .hasMessage("SQL compilation error:\nNo such table.");
        }
    }

    @Test
    void anOversizedRequestOrResultIsAClearErrorAndTheSessionGoesOn() throws Exception {
        try (Connection connection = connect()) {
            String huge = "select '" + "x".repeat(LocalServer.MAX_REQUEST_BYTES) + "'";
            assertThatThrownBy(() -> connection.createStatement().execute(huge))
                    .hasMessageContaining("request exceeds the 16 MB");
            engine.answer = (sql, binds) -> new Result(
                    Result.Kind.QUERY,
                    List.of(new Result.Column("C", DataType.TEXT)),
                    Collections.nCopies(100_000, Result.row("x".repeat(1000))));
            assertThatThrownBy(() -> connection.createStatement().execute("select"))
                    .hasMessageContaining("100000 rows")
                    .hasMessageContaining("Add a LIMIT");
        }
    }

    @Test
    void aWrongSecretOpensNoSession() {
        assertThatThrownBy(() -> connect(Map.of("password", "guess")))
                .hasMessageContaining("Incorrect username or password");
        assertThat(engine.openSessions).hasValue(0);
    }

    @Test
    void aKeyPairOrAnIdentityTokenSignsInOnlyTogetherWithTheSecret() throws Exception {
        Object key = KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate();
        String secret = server.endpoint().secret();
        assertThatThrownBy(() -> connect(Map.of("privateKey", key))).isInstanceOf(SQLException.class);

        connect(Map.of("privateKey", key, Endpoint.SECRET, secret)).close();
        connect(Map.of("authenticator", "oauth", "token", "abc", Endpoint.SECRET, secret))
                .close();

        assertThat(signIns).extracting(SignIn::authenticator).containsExactly("SNOWFLAKE_JWT", "OAUTH");
        assertThat(signIns.get(1).token()).isEqualTo("abc");
        assertThat(signIns.get(1).parameters()).doesNotContainKey(Endpoint.SECRET);
    }

    @Test
    void refusesAForeignHostALargeAnonymousBodyAndMalformedJson() throws Exception {
        String own = server.endpoint().toString();
        assertThat(post("shop.example", "{}")).contains("403");
        assertThat(post(own, " ".repeat(LocalServer.MAX_ANONYMOUS_BYTES + 1))).contains("413");
        assertThat(post(own, "{\"data\":")).contains("400");
        assertThat(post(own, "{}")).contains("200");
    }

    @Test
    void putSkipsAStagedNameAndOtherSessionsSeeTheFileAtOnce() throws Exception {
        Path source = Files.writeString(folder.resolve("a b.csv"), "1,2\n");
        Path stage = folder.resolve("stage");
        answerPut(source.toString(), stage, false);
        try (Connection connection = connect();
                Connection other = connect()) {
            assertThat(put(connection, source)).isEqualTo("UPLOADED");
            other.createStatement().execute("select");
            byte[] staged = Files.readAllBytes(stage.resolve("a b.csv.gz"));

            Files.writeString(source, "3,4,5\n");
            assertThat(put(connection, source)).isEqualTo("SKIPPED");
            connection.createStatement().execute("select");
            assertThat(stage.resolve("a b.csv.gz")).hasBinaryContent(staged);
        }
        assertThat(folder.resolve("uploads")).isEmptyDirectory();
    }

    @Test
    void aStreamedUploadIsStagedByTheNextStatement() throws Exception {
        Path stage = folder.resolve("stage");
        answerPut("/tmp/placeholder", stage, true);
        try (Connection connection = connect()) {
            connection
                    .unwrap(SnowflakeConnection.class)
                    .uploadStream("@s", "a.csv", new ByteArrayInputStream("1,2\n".getBytes(UTF_8)));
            connection.createStatement().execute("select");
            assertThat(stage.resolve("a.csv.gz")).exists();
        }
    }

    @Test
    void afterACrashWholeUploadsAreStagedAndHalfOnesAreNot() throws Exception {
        Path sources = Files.createDirectory(folder.resolve("in"));
        Files.writeString(sources.resolve("whole.csv"), "1,2\n");
        Files.writeString(sources.resolve("half.csv"), "1,2\n3,4\n");
        Path stage = folder.resolve("stage");
        PendingPut dead = new Uploads(folder.resolve("uploads"))
                .begin(new Result.Transfer(sources + "/*.csv", stage, List.of(), false, "none", false));
        Files.writeString(dead.inbox().resolve("whole.csv"), "1,2\n");
        Files.writeString(dead.inbox().resolve("half.csv"), "1,2\n");

        server.tidy();

        assertThat(stage.toFile().list()).containsExactly("whole.csv");
        assertThat(folder.resolve("uploads")).isEmptyDirectory();
    }

    @Test
    void aFileThatCannotBeStagedFailsOneStatementAndNoMore() throws Exception {
        Path source = Files.writeString(folder.resolve("a.csv"), "1,2\n");
        Files.createDirectories(folder.resolve("stage/a.csv.gz/taken"));
        answerPut(source.toString(), folder.resolve("stage"), true);
        try (Connection connection = connect()) {
            put(connection, source);
            assertThatThrownBy(() -> connection.createStatement().execute("select"))
                    .hasMessageContaining("Cannot write to the local stage");
            connection.createStatement().execute("select");
        }
        assertThat(folder.resolve("uploads")).isEmptyDirectory();
    }

    private void answerPut(String local, Path stage, boolean overwrite) {
        Result.Transfer transfer = new Result.Transfer(local, stage, List.of(), true, "auto_detect", overwrite);
        engine.answer = (sql, binds) -> sql.startsWith("put")
                ? new Result(Result.Kind.PUT, List.of(), List.of(), transfer)
                : Result.status(Result.Kind.DDL, "done");
    }

    private static String put(Connection connection, Path file) throws SQLException {
        try (ResultSet rows = connection.createStatement().executeQuery("put 'file://" + file + "' @s")) {
            rows.next();
            return rows.getString("status");
        }
    }

    private Connection connect() throws SQLException {
        return connect(Map.of("password", server.endpoint().secret()));
    }

    private Connection connect(Map<String, Object> credentials) throws SQLException {
        Properties properties = new Properties();
        properties.put("user", "tester");
        properties.putAll(credentials);
        return new SnowflakeDriver().connect(server.endpoint().url(), properties);
    }

    private String post(String host, String body) throws Exception {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), server.endpoint().port())) {
            String request = "POST " + Protocol.LOGIN + " HTTP/1.1\r\nHost: " + host + "\r\nContent-Length: "
                    + body.length() + "\r\n\r\n" + body;
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        }
    }
}
