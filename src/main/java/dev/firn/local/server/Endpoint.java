package dev.firn.local.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Where a server listens, and the secret that it asks for. */
public record Endpoint(int port, String secret) {
    /** The connection property that carries the secret when the password does not, as with a key pair. */
    public static final String SECRET = "FIRN_SECRET";

    /** The connection property that has the database and the warehouse created if they are missing. */
    public static final String PROVISION = "FIRN_PROVISION";

    /** The connection property with the script that sets the account up, {@link #packed}. */
    public static final String BOOTSTRAP = "FIRN_BOOTSTRAP";

    /** The connection property with the client's process id; its session ends when that process does. */
    public static final String CLIENT_PROCESS = "FIRN_CLIENT_PROCESS";

    private static final int LONGEST_SCRIPT = 16_000_000;

    /** A URL for the stock driver, without credentials. Its options keep the driver from calling any other host. */
    public String url() {
        return "jdbc:snowflake://127.0.0.1:" + port + "/?ssl=off&account=local&disablePlatformDetection=true"
                + "&disableOCSPChecks=true&CLIENT_OUT_OF_BAND_TELEMETRY_ENABLED=false";
    }

    /** Snowflake's driver URL-encodes every connection property for each statement, which takes long on a script as it is. */
    public static String packed(String script) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream packing = new GZIPOutputStream(bytes)) {
            packing.write(script.getBytes(UTF_8));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.toByteArray());
    }

    static String unpacked(String property) {
        try (InputStream text = new GZIPInputStream(
                new ByteArrayInputStream(Base64.getUrlDecoder().decode(property)))) {
            return new String(text.readNBytes(LONGEST_SCRIPT), UTF_8);
        } catch (IOException damaged) {
            throw new IllegalArgumentException(BOOTSTRAP + " is not a packed script", damaged);
        }
    }

    @Override
    public String toString() {
        return "127.0.0.1:" + port;
    }
}
