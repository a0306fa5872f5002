package dev.firn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** The copy of migrations/, env/ and samples/ that the build puts on the class path. */
final class Bundle {
    private static final String ROOT = "dev/firn/bundle/";
    private static final String LANDMARK = "env/common.toml";

    private final SortedMap<String, byte[]> files = new TreeMap<>();

    private Bundle() {}

    static Bundle read() throws IOException {
        URL landmark = Bundle.class.getResource("/" + ROOT + LANDMARK);
        if (landmark == null) {
            throw new Failure(Exit.USAGE, "this build carries no project. Name one with --project DIR.");
        }
        Bundle bundle = new Bundle();
        if (landmark.openConnection() instanceof JarURLConnection connection) {
            bundle.readJar(connection.getJarFile());
        } else {
            bundle.readFolder(
                    Path.of(URI.create(landmark.toString())).resolve("../..").normalize());
        }
        return bundle;
    }

    List<String> topFolders() {
        return files.keySet().stream()
                .map(name -> name.substring(0, name.indexOf('/')))
                .distinct()
                .toList();
    }

    /** Differs between builds whose files differ. */
    String fingerprint() {
        CRC32 checksum = new CRC32();
        files.forEach((name, content) -> {
            checksum.update(name.getBytes(UTF_8));
            checksum.update(content);
        });
        return Long.toHexString(checksum.getValue());
    }

    /** Each file appears whole or not at all, so that this can be repeated after a kill or beside another process. */
    void writeTo(Path folder) throws IOException {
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

    private void readJar(JarFile jar) throws IOException {
        for (JarEntry entry :
                jar.stream().filter(entry -> entry.getName().startsWith(ROOT)).toList()) {
            if (!entry.isDirectory()) {
                try (InputStream content = jar.getInputStream(entry)) {
                    files.put(entry.getName().substring(ROOT.length()), content.readAllBytes());
                }
            }
        }
    }

    private void readFolder(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.filter(Files::isRegularFile).toList()) {
                files.put(root.relativize(path).toString().replace('\\', '/'), Files.readAllBytes(path));
            }
        }
    }
}
