package dev.firn.deploy;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.cli.Firn;
import dev.firn.cli.Outcome;
import dev.firn.local.api.Engine;
import dev.firn.local.engine.LocalEngine;
import dev.firn.local.server.LocalServer;
import dev.firn.local.server.SignIn;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.warehouse.DynamicTables;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Task;
import dev.firn.warehouse.Tasks;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.Signature;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped environments and migrations together. */
class EnvironmentsTest {
    @TempDir
    Path folder;

    @Test
    void addingAndEditingOneFileChangesTheLiveObjects() throws IOException {
        Deployed.copyInto(folder);
        String qa = Files.readString(folder.resolve("env/local.toml")).replace("environments.local", "environments.qa");
        Files.writeString(folder.resolve("env/qa.toml"), qa + """
                warehouse_size = "MEDIUM"
                warehouse_generation = "2"
                schedule = "7 MINUTES"
                target_lag = "3 HOURS"
                retention_days = "0"
                """);

        Outcome outcome = Outcome.firn(folder, "migrate", "--env", "qa");

        assertThat(outcome.exit()).as(outcome.err()).isZero();
        try (Warehouse warehouse = Warehouse.connect(Project.at(folder).environment("qa"))) {
            Row compute = warehouse.queryOne("show warehouses like 'firn_local_pipeline'");
            assertThat(compute.text("size")).isEqualToIgnoringCase("medium");
            assertThat(compute.text("generation")).isEqualTo("2");
            assertThat(warehouse
                            .queryOne("show tables like 'orders' in schema silver")
                            .number("retention_time"))
                    .isZero();
            assertThat(Tasks.list(warehouse, List.of()))
                    .allMatch(Task::started)
                    .anyMatch(task -> task.schedule().orElse("").equals("7 MINUTES"));
            assertThat(DynamicTables.list(warehouse, List.of()))
                    .isNotEmpty()
                    .allSatisfy(table -> assertThat(table.targetLag()).isEqualToIgnoringCase("3 hours"));
        }
    }

    @Test
    void devIsBootstrappedAndDeployedThroughTheStockDriver() throws Exception {
        Deployed.projectInto(folder);
        KeyPair pair = KeyPairGenerator.getInstance("RSA").generateKeyPair();
        String encoded =
                Base64.getMimeEncoder().encodeToString(pair.getPrivate().getEncoded());
        Path key = Files.writeString(
                Files.createTempFile(folder, "key", ".p8"),
                "-----BEGIN PRIVATE KEY-----\n" + encoded + "\n-----END PRIVATE KEY-----\n");
        List<SignIn> signIns = new CopyOnWriteArrayList<>();
        Path state = Files.createDirectory(folder.resolve("account"));
        try (Engine engine = LocalEngine.open(state);
                LocalServer server = LocalServer.start(engine, state, 0, signIns::add)) {
            String url = server.endpoint().url() + "&FIRN_SECRET="
                    + server.endpoint().secret();
            String bootstrap = Files.readString(folder.resolve("env/bootstrap.sql"));
            engine.connect(new Engine.Login(
                            "admin", "ACCOUNTADMIN", null, null, null, false, bootstrap + bootstrap, Map.of()))
                    .close();
            Map<String, String> variables = Map.of("FLYWAY_URL", url, "SNOWFLAKE_PRIVATE_KEY_FILE", key.toString());
            signIns.clear();

            String output = migrateDev(variables);

            assertThat(output)
                    .contains("migrations to dev.")
                    .doesNotContain(
                            encoded.substring(100, 130), server.endpoint().secret());
            assertThat(signIns).isNotEmpty().allSatisfy(signIn -> {
                assertThat(signIn.user()).isEqualTo("FIRN_DEV_CI");
                assertThat(signIn.parameters())
                        .containsEntry("TIMEZONE", "UTC")
                        .containsEntry("JDBC_QUERY_RESULT_FORMAT", "JSON")
                        .containsEntry("AUTOCOMMIT", "true")
                        .containsEntry("CLIENT_SESSION_KEEP_ALIVE", "true");
                assertThat(isSigned(signIn.token(), pair.getPublic())).isTrue();
            });
            Environment asOperator = Project.at(folder)
                    .withVariables(variables)
                    .environment("dev")
                    .asRole("FIRN_DEV_OPERATOR");
            try (Warehouse warehouse = Warehouse.connect(asOperator)) {
                // The user also holds the deployer's role.
                assertThatThrownBy(() -> warehouse.execute("delete from silver.orders"))
                        .hasMessageContaining("Insufficient privileges");
                assertThat(warehouse.database().last()).isEqualTo("FIRN_DEV");
                assertThat(Tasks.list(warehouse, List.of()))
                        .isNotEmpty()
                        .allMatch(task -> task.started() != task.isRoot());
            }
        }
    }

    /** In a process of its own, because Flyway has the driver read the real environment variables. */
    private String migrateDev(Map<String, String> variables) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Firn.class.getName(),
                        "migrate",
                        "--verbose",
                        "--env=dev",
                        "--project=" + folder)
                .redirectErrorStream(true);
        command.environment().keySet().removeIf(name -> name.matches("SNOWFLAKE_(?!DISABLE).*|FIRN_ROLE|FLYWAY_.*"));
        command.environment().putAll(variables);
        Process process = command.start();
        String output = String.join("\n", process.inputReader().lines().toList());
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    private static boolean isSigned(String jwt, PublicKey key) throws GeneralSecurityException {
        int dot = jwt.lastIndexOf('.');
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initVerify(key);
        signature.update(jwt.substring(0, dot).getBytes(US_ASCII));
        return signature.verify(Base64.getUrlDecoder().decode(jwt.substring(dot + 1)));
    }
}
