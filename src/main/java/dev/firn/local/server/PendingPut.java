package dev.firn.local.server;

import dev.firn.local.api.Result;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * One PUT. The driver copies into an inbox, and a file moves on to the stage only once it is whole, so that a killed
 * client or a full disk leaves no half file there. A manifest beside the inbox has the sizes of the sources.
 */
final class PendingPut {
    private static final String GZIP = ".gz";
    private static final String SIZE = "size.";

    private final Path folder;
    private final Properties manifest;

    private PendingPut(Path folder, Properties manifest) {
        this.folder = folder;
        this.manifest = manifest;
    }

    static PendingPut begin(Path folder, Result.Transfer transfer) throws IOException {
        PendingPut upload = new PendingPut(folder, new Properties());
        Files.createDirectories(upload.inbox());
        Path stage = transfer.folder().toAbsolutePath();
        upload.manifest.setProperty("stage", folder.relativize(stage).toString());
        upload.manifest.setProperty("overwrite", Boolean.toString(transfer.overwrite()));
        List<File> sources = sources(transfer.local());
        sources.forEach(source -> upload.manifest.setProperty(SIZE + source.getName(), Long.toString(source.length())));
        try (OutputStream out = Files.newOutputStream(folder.resolve("manifest"))) {
            upload.manifest.store(out, null);
        }
        // The driver reports SKIPPED for a name that it finds at the destination.
        for (File staged : transfer.overwrite() ? List.<File>of() : filesIn(stage.toFile())) {
            if (sources.isEmpty() || upload.hasSource(staged.getName())) {
                Files.createFile(upload.inbox().resolve(staged.getName()));
            }
        }
        return upload;
    }

    /** An upload that an earlier process left behind. */
    static PendingPut recover(Path folder) throws IOException {
        Properties manifest = new Properties();
        if (Files.exists(folder.resolve("manifest"))) {
            try (InputStream in = Files.newInputStream(folder.resolve("manifest"))) {
                manifest.load(in);
            }
        }
        return new PendingPut(folder, manifest);
    }

    Path inbox() {
        return folder.resolve("files");
    }

    /** Moves whole files to the stage. A streamed file has no source to compare with, so it waits for the client. */
    void publish(boolean clientFinished) throws IOException {
        for (File file : filesIn(inbox().toFile())) {
            Path target = folder.resolve(manifest.getProperty("stage", ""))
                    .resolve(file.getName())
                    .normalize();
            boolean wanted = Boolean.parseBoolean(manifest.getProperty("overwrite")) || !Files.exists(target);
            if (!wanted) {
                continue;
            }
            if (hasSource(file.getName()) ? isWhole(file) : clientFinished) {
                Files.createDirectories(target.getParent());
                Files.move(file.toPath(), target, StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }

    void discard() throws IOException {
        for (File file : filesIn(inbox().toFile())) {
            Files.delete(file.toPath());
        }
        for (Path path : List.of(inbox(), folder.resolve("manifest"), folder)) {
            Files.deleteIfExists(path);
        }
    }

    private boolean hasSource(String name) {
        return manifest.containsKey(SIZE + name) || manifest.containsKey(SIZE + withoutGzip(name));
    }

    private boolean isWhole(File file) throws IOException {
        if (Long.toString(file.length()).equals(manifest.getProperty(SIZE + file.getName()))) {
            return true;
        }
        String original = manifest.getProperty(SIZE + withoutGzip(file.getName()));
        if (original == null || !file.getName().endsWith(GZIP) || file.length() < Long.BYTES) {
            return false;
        }
        // A gzip file ends with the low four bytes of its original size.
        try (RandomAccessFile gzip = new RandomAccessFile(file, "r")) {
            gzip.seek(gzip.length() - Integer.BYTES);
            return Integer.reverseBytes(gzip.readInt()) == (int) Long.parseLong(original);
        }
    }

    private static String withoutGzip(String name) {
        return name.endsWith(GZIP) ? name.substring(0, name.length() - GZIP.length()) : name;
    }

    /** The files that the pattern may stand for. A relative one is read from the client's folder, which we lack. */
    private static List<File> sources(String pattern) {
        File file = new File(pattern);
        if (!file.isAbsolute()) {
            return List.of();
        }
        if (file.getName().contains("*") || file.getName().contains("?")) {
            return filesIn(file.getParentFile());
        }
        return file.isFile() ? List.of(file) : List.of();
    }

    private static List<File> filesIn(File directory) {
        File[] files = directory.listFiles(File::isFile);
        return files == null ? List.of() : Stream.of(files).toList();
    }
}
