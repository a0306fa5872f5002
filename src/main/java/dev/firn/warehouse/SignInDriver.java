package dev.firn.warehouse;

import dev.firn.project.ProjectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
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
    private static final String RESULT_FORMAT = "JDBC_QUERY_RESULT_FORMAT";
    private static final List<String> BROWSER = List.of("externalbrowser", "oauth_authorization_code");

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
            throw new ProjectException(
                    "sign-in",
                    "SNOWFLAKE_ACCOUNT holds a web address.",
                    "Set it to the account identifier alone, such as myorg-myaccount.");
        }
    }

    /** What every session of ours has, whichever driver opens it. */
    static void addSessionDefaults(Properties properties) {
        setUnlessGiven(properties, "TIMEZONE", "UTC");
        // An account or a user can turn this off, and then the lock and the history would never be committed.
        setUnlessGiven(properties, "AUTOCOMMIT", "true");
        // Flyway's connection for the history is idle during a migration, and an idle session ends after four hours.
        setUnlessGiven(properties, "CLIENT_SESSION_KEEP_ALIVE", "true");
        // Otherwise each login probes the cloud providers' metadata addresses.
        setUnlessGiven(properties, "disablePlatformDetection", "true");
        // Arrow results need a JVM flag on Java 17, which no way of starting passes.
        properties.keySet().removeIf(name -> RESULT_FORMAT.equalsIgnoreCase(name.toString()));
        properties.put(RESULT_FORMAT, "JSON");
    }

    /** Snowflake's own limit is twelve hours. This one outlasts the five minutes after which it ends an idle holder. */
    static void limitLockWait(Properties properties, Map<String, String> variables) {
        String seconds = variables.getOrDefault("FIRN_WAIT_SECONDS", "900");
        if (!seconds.matches("[0-9]{1,9}")) {
            throw new ProjectException(
                    "invalid-environment", "FIRN_WAIT_SECONDS is " + seconds + ".", "Set it to a whole number.");
        }
        setUnlessGiven(properties, "LOCK_TIMEOUT", seconds);
    }

    /** The driver ignores the case of a property's name. */
    private static void setUnlessGiven(Properties properties, String name, String value) {
        if (properties.stringPropertyNames().stream().noneMatch(name::equalsIgnoreCase)) {
            properties.put(name, value);
        }
    }

    Properties signIn(Properties configured) {
        Properties properties = new Properties();
        properties.putAll(configured);
        addSessionDefaults(properties);
        limitLockWait(properties, variables);
        variable("SNOWFLAKE_USER").ifPresent(user -> properties.put("user", user));
        variable("FIRN_ROLE").ifPresent(role -> properties.put("role", role));
        List<String> ways = List.of(KEY_FILE, TOKEN, AUTHENTICATOR).stream()
                .filter(name -> variable(name).isPresent())
                .filter(name -> !name.equals(AUTHENTICATOR) || BROWSER.contains(authenticator()))
                .toList();
        if (ways.isEmpty()) {
            throw new ProjectException("sign-in", "no way to sign in to Snowflake is set.", """
                    Set one of these environment variables:
                    %s to the path of a private key,
                    %s to GitLab's ID token, or
                    %s to %s, with SNOWFLAKE_USER, to sign in as a person.\
                    """.formatted(
                            KEY_FILE, TOKEN, AUTHENTICATOR, String.join(" or ", BROWSER)));
        }
        if (ways.size() > 1) {
            throw new ProjectException(
                    "sign-in",
                    String.join(" and ", ways) + " each choose a way to sign in.",
                    "Unset all but one of them.");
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
            throw new ProjectException(
                    "sign-in",
                    KEY_FILE + " holds what looks like a key, not the path of one.",
                    "Put the key in a file; in GitLab, give the variable the type File.");
        }
        Path file = Path.of(value).toAbsolutePath();
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new ProjectException(
                    "sign-in",
                    "the key file %s is missing or cannot be read.".formatted(file),
                    "Correct %s.".formatted(KEY_FILE));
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
                    "sign-in", "browser sign-in needs SNOWFLAKE_USER, which is not set.", "Set it to your login name.");
        }
        properties.put("authenticator", authenticator());
        // A deploy signs in several times. The driver keeps the first one's token on Linux only if it is told to.
        setUnlessGiven(properties, "CLIENT_STORE_TEMPORARY_CREDENTIAL", "true");
    }

    private String authenticator() {
        return variable(AUTHENTICATOR).orElse("").strip().toLowerCase(Locale.ROOT);
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(variables.get(name)).filter(value -> !value.isBlank());
    }
}
