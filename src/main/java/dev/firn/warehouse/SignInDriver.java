package dev.firn.warehouse;

import dev.firn.project.ProjectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import net.snowflake.client.api.driver.SnowflakeDriver;

/**
 * The stock Snowflake driver, with credentials taken from environment variables.
 *
 * <p>A driver is the only code of ours that Flyway's Maven plugin calls before it connects, so this is where a
 * missing key can be named in time. It also keeps secrets out of Flyway's configuration, which debug logs print.
 */
public final class SignInDriver extends SnowflakeDriver {
    private static final String KEY_FILE = "SNOWFLAKE_PRIVATE_KEY_FILE";
    private static final String TOKEN = "SNOWFLAKE_TOKEN";
    private static final String AUTHENTICATOR = "SNOWFLAKE_AUTHENTICATOR";
    private static final String BROWSER = "externalbrowser";

    private final Map<String, String> variables;

    public SignInDriver() {
        this(System.getenv());
    }

    SignInDriver(Map<String, String> variables) {
        this.variables = variables;
    }

    @Override
    public Connection connect(String url, Properties configured) throws SQLException {
        checkAccount(url);
        return super.connect(url, signIn(configured));
    }

    /** With an address in place of the identifier, the driver would spend minutes on a host that does not exist. */
    static void checkAccount(String url) {
        if (url.matches(
                "(?i)jdbc:snowflake://(https?://.*|[^/]*\\.snowflakecomputing\\.com/?\\.snowflakecomputing\\.com.*)")) {
            throw new ProjectException("SNOWFLAKE_ACCOUNT holds a web address.\n"
                    + "Set it to the account identifier alone, such as myorg-myaccount.");
        }
    }

    /** What every session of ours has, whichever driver opens it. */
    static void addSessionDefaults(Properties properties) {
        properties.putIfAbsent("TIMEZONE", "UTC");
        // Arrow results need JVM flags on Java 17.
        properties.putIfAbsent("JDBC_QUERY_RESULT_FORMAT", "JSON");
        // Otherwise each login probes the cloud providers' metadata addresses.
        properties.putIfAbsent("disablePlatformDetection", "true");
    }

    Properties signIn(Properties configured) {
        Properties properties = new Properties();
        properties.putAll(configured);
        addSessionDefaults(properties);
        variable("SNOWFLAKE_USER").ifPresent(user -> properties.put("user", user));
        variable("FIRN_ROLE").ifPresent(role -> properties.put("role", role));
        List<String> ways = List.of(KEY_FILE, TOKEN, AUTHENTICATOR).stream()
                .filter(name -> variable(name).isPresent())
                .filter(name -> !name.equals(AUTHENTICATOR) || BROWSER.equalsIgnoreCase(variables.get(name)))
                .toList();
        if (ways.isEmpty()) {
            throw new ProjectException("""
                    no way to sign in to Snowflake is set. Set one of these environment variables:
                    %s to the path of a private key,
                    %s to GitLab's ID token, or
                    %s to %s, with SNOWFLAKE_USER, to sign in as a person.\
                    """.formatted(KEY_FILE, TOKEN, AUTHENTICATOR, BROWSER));
        }
        if (ways.size() > 1) {
            throw new ProjectException(
                    String.join(" and ", ways) + " each choose a way to sign in.\nUnset all but one of them.");
        }
        switch (ways.get(0)) {
            case KEY_FILE -> byKey(properties);
            case TOKEN -> byToken(properties);
            default -> byBrowser(properties);
        }
        return properties;
    }

    private void byKey(Properties properties) {
        String value = variable(KEY_FILE).orElseThrow();
        if (value.contains("PRIVATE KEY") || value.lines().count() > 1 || value.length() > 1024) {
            throw new ProjectException(KEY_FILE + " holds what looks like a key, not the path of one.\n"
                    + "Put the key in a file; in GitLab, give the variable the type File.");
        }
        Path file = Path.of(value).toAbsolutePath();
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new ProjectException(
                    "the key file %s is missing or cannot be read.\nCorrect %s.".formatted(file, KEY_FILE));
        }
        properties.put("authenticator", "SNOWFLAKE_JWT");
        properties.put("private_key_file", file.toString());
        variable("PRIVATE_KEY_PASSPHRASE").ifPresent(passphrase -> properties.put("private_key_pwd", passphrase));
    }

    // https://docs.snowflake.com/en/user-guide/workload-identity-federation
    private void byToken(Properties properties) {
        properties.put("authenticator", "WORKLOAD_IDENTITY");
        properties.put("workloadIdentityProvider", "OIDC");
        properties.put("token", variable(TOKEN).orElseThrow());
    }

    private void byBrowser(Properties properties) {
        if (variable("SNOWFLAKE_USER").isEmpty()) {
            throw new ProjectException(
                    "browser sign-in needs SNOWFLAKE_USER, which is not set.\nSet it to your login name.");
        }
        properties.put("authenticator", BROWSER);
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(variables.get(name)).filter(value -> !value.isBlank());
    }
}
