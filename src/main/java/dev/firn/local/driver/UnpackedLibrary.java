package dev.firn.local.driver;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** DuckDB unpacks its 70 MB library at every start and deletes it at exit, so each kill would leave a copy behind. */
final class UnpackedLibrary {
    private static final Path MAPPED_FILES = Path.of("/proc/self/maps");
    private static final Pattern TEMPORARY_COPY = Pattern.compile("(?m) (/.*/libduckdb_java[0-9]+\\.so)$");

    private UnpackedLibrary() {}

    /** Deletes this process's copy now, which a loaded library survives. Only Linux says which file it is. */
    static boolean unlink() {
        try {
            Matcher copy = TEMPORARY_COPY.matcher(Files.readString(MAPPED_FILES, StandardCharsets.UTF_8));
            return copy.find() && new File(copy.group(1)).delete();
        } catch (IOException notLinux) {
            return false;
        }
    }
}
