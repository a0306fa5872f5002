package dev.firn.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.project.ProjectException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;

class SignInDriverTest {
    @Test
    void withNothingSetItListsTheWays() {
        refused(Map.of("SNOWFLAKE_TOKEN", " "))
                .hasMessageContainingAll("SNOWFLAKE_PRIVATE_KEY_FILE", "SNOWFLAKE_TOKEN", "externalbrowser");
    }

    @Test
    void missingKeyIsNamedByItsFullPath() {
        refused(Map.of("SNOWFLAKE_PRIVATE_KEY_FILE", "keys/missing.p8"))
                .hasMessageContaining(
                        Path.of("keys/missing.p8").toAbsolutePath().toString());
    }

    @Test
    void keyInPlaceOfItsPathIsNotRepeated() {
        refused(Map.of("SNOWFLAKE_PRIVATE_KEY_FILE", "-----BEGIN PRIVATE KEY-----\nsecret"))
                .hasMessageContaining("type File")
                .hasMessageNotContaining("secret");
    }

    @Test
    void addressInPlaceOfTheAccountIsNamed() {
        String url = "jdbc:snowflake://%s.snowflakecomputing.com";

        for (String account : List.of("org-a.snowflakecomputing.com", "https://org-a")) {
            assertThatThrownBy(() -> SignInDriver.checkAccount(url.formatted(account)))
                    .hasMessageContaining("SNOWFLAKE_ACCOUNT");
        }
        assertThatCode(() -> SignInDriver.checkAccount(url.formatted("xy12345.eu-west-1")))
                .doesNotThrowAnyException();
    }

    @Test
    void twoWaysAtOnceAreRefused() {
        refused(Map.of("SNOWFLAKE_PRIVATE_KEY_FILE", "pom.xml", "SNOWFLAKE_TOKEN", "secret"))
                .hasMessageContaining("SNOWFLAKE_PRIVATE_KEY_FILE and SNOWFLAKE_TOKEN")
                .hasMessageNotContaining("secret");
    }

    /** The driver sends such a token to Snowflake's own hosts only, so no test can go further than this. */
    @Test
    void gitLabsTokenSignsInAsAWorkloadIdentity() {
        assertThat(signIn(Map.of("SNOWFLAKE_TOKEN", "a.b.c")))
                .containsEntry("authenticator", "WORKLOAD_IDENTITY")
                .containsEntry("workloadIdentityProvider", "OIDC")
                .containsEntry("token", "a.b.c");
    }

    @Test
    void personSignsInThroughTheBrowserUnderTheirOwnNameAndRole() {
        refused(Map.of("SNOWFLAKE_AUTHENTICATOR", "externalbrowser")).hasMessageContaining("SNOWFLAKE_USER");
        assertThat(signIn(Map.of(
                        "SNOWFLAKE_AUTHENTICATOR", "EXTERNALBROWSER", "SNOWFLAKE_USER", "U1", "FIRN_ROLE", "R1")))
                .containsEntry("authenticator", "externalbrowser")
                .containsEntry("user", "U1")
                .containsEntry("role", "R1")
                .containsEntry("disablePlatformDetection", "true");
    }

    private static Properties signIn(Map<String, String> variables) {
        return new SignInDriver(variables).signIn(new Properties());
    }

    private static AbstractThrowableAssert<?, ?> refused(Map<String, String> variables) {
        return assertThatThrownBy(() -> signIn(variables)).isInstanceOf(ProjectException.class);
    }

    @Test
    void bothBrowserFlowsKeepTheirTokenForTheNextLogin() {
        for (String flow : List.of("externalbrowser", "oauth_authorization_code")) {
            assertThat(signIn(Map.of("SNOWFLAKE_AUTHENTICATOR", flow, "SNOWFLAKE_USER", "U1")))
                    .containsEntry("authenticator", flow)
                    .containsEntry("CLIENT_STORE_TEMPORARY_CREDENTIAL", "true");
        }
    }

    @Test
    void sessionCommitsStaysAliveAndNeverAsksForArrow() {
        Properties configured = new Properties();
        configured.put("jdbc_query_result_format", "ARROW");
        configured.put("timezone", "Europe/Oslo");
        assertThat(new SignInDriver(Map.of("SNOWFLAKE_TOKEN", "a.b.c")).signIn(configured))
                .containsEntry("AUTOCOMMIT", "true")
                .containsEntry("CLIENT_SESSION_KEEP_ALIVE", "true")
                .containsEntry("JDBC_QUERY_RESULT_FORMAT", "JSON")
                .doesNotContainKeys("jdbc_query_result_format", "TIMEZONE");
    }
}
