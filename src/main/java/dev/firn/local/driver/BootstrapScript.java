package dev.firn.local.driver;

import dev.firn.local.server.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.sql.SQLException;
import java.util.Properties;

/** The connection properties that have a local warehouse set up as an administrator would set up an account. */
final class BootstrapScript {
    /** The path of the script. The names of the other properties start with this one's. */
    static final String PATH = "bootstrap";

    /** Edits to make first, as {@code old -> new}, separated by commas. */
    private static final String EDITS = "bootstrapEdits";

    /** The environment variable that replaces the role, for a program such as Maven that cannot choose by itself. */
    private static final String ROLE_VARIABLE = "bootstrapRoleVariable";

    private BootstrapScript() {}

    /** What to tell the server; nothing if no script is named. */
    static Properties properties(Properties given) throws SQLException {
        Properties properties = new Properties();
        String path = given.getProperty(PATH, "");
        if (!path.isEmpty()) {
            properties.setProperty(
                    Endpoint.BOOTSTRAP, Endpoint.packed(edited(read(path), given.getProperty(EDITS, "")) + "\n"));
            String role = System.getenv().getOrDefault(given.getProperty(ROLE_VARIABLE, "FIRN_ROLE"), "");
            if (!role.isBlank()) {
                properties.setProperty("role", role);
            }
        }
        return properties;
    }

    private static String read(String path) throws SQLException {
        try {
            return Files.readString(LocalDriver.inProject(path)).replaceFirst("^\uFEFF", "");
        } catch (IOException | InvalidPathException problem) {
            throw new SQLException(
                    "Cannot read the bootstrap script " + path + " as UTF-8 text ("
                            + problem.getClass().getSimpleName()
                            + "). Restore it, or remove `bootstrap` from the environment's file to enforce no privileges.",
                    "08001",
                    problem);
        }
    }

    private static String edited(String script, String edits) throws SQLException {
        String text = script;
        for (String edit : edits.isBlank() ? new String[0] : edits.split(",", -1)) {
            String[] sides = edit.split("->", -1);
            if (sides.length != 2 || sides[0].isBlank()) {
                throw new SQLException(
                        EDITS + " takes pairs such as `old -> new`, separated by commas, not `" + edit + "`.", "08001");
            }
            text = text.replace(sides[0].strip(), sides[1].strip());
        }
        return text;
    }
}
