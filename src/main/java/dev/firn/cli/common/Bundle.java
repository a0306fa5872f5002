package dev.firn.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.failure.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** The copy of the shipped project that the build puts on the class path. */
public record Bundle(SortedMap<String, byte[]> files) {
    private static final String ROOT = "dev/firn/bundle/";
    private static final String LANDMARK = ROOT + "env/common.toml";

    public static Bundle read() throws IOException {
        return new Bundle(classPathFiles(ROOT));
    }

    /** Firn's version, which the build writes into a resource. */
    public static String version() throws IOException {
        Properties build = new Properties();
        try (InputStream resource = Bundle.class.getResourceAsStream("/dev/firn/cli/version.properties")) {
            build.load(resource);
        }
        return build.getProperty("version");
    }

    /** The files below a folder of the jar, or the folder of classes, that holds the bundle. */
    public static SortedMap<String, byte[]> classPathFiles(String prefix) throws IOException {
        URL landmark = Bundle.class.getResource("/" + LANDMARK);
        if (landmark == null) {
            throw Failure.badInput("usage", "this build carries no project.", "Name one with --project DIR.");
        }
        if (landmark.openConnection() instanceof JarURLConnection connection) {
            try (FileSystem jar = FileSystems.newFileSystem(
                    Path.of(URI.create(connection.getJarFileURL().toString())))) {
                return readFolder(jar.getPath(prefix));
            }
        }
        return readFolder(Path.of(URI.create(landmark.toString().replace(LANDMARK, prefix))));
    }

    private static SortedMap<String, byte[]> readFolder(Path root) throws IOException {
        SortedMap<String, byte[]> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.filter(Files::isRegularFile).toList()) {
                files.put(root.relativize(path).toString().replace('\\', '/'), Files.readAllBytes(path));
            }
        }
        return files;
    }

    /** Differs between builds whose files differ. */
    public String fingerprint() {
        CRC32 checksum = new CRC32();
        files.forEach((name, content) -> {
            checksum.update(name.getBytes(UTF_8));
            checksum.update(content);
        });
        return Long.toHexString(checksum.getValue());
    }

    /** Each file appears whole or not at all, so that this can be repeated after a kill or beside another process. */
    public static void write(Map<String, byte[]> files, Path folder) throws IOException {
        Files.createDirectories(folder);
        Path draft = folder.resolve(".draft-" + ProcessHandle.current().pid());
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Path target = folder.resolve(file.getKey());
            if (!Files.exists(target) || !Arrays.equals(Files.readAllBytes(target), file.getValue())) {
                Files.createDirectories(target.getParent());
                Files.move(Files.write(draft, file.getValue()), target, StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }
}
