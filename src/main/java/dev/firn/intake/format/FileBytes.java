package dev.firn.intake.format;

import dev.firn.intake.Limits;
import dev.firn.intake.Progress;
import dev.firn.intake.RefusedFileException;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** A file's bytes as they are read from the disk, and unpacked if they are gzip. */
final class FileBytes extends FilterInputStream {
    private final Path file;
    private final Progress progress;
    private long consumed;

    private FileBytes(Path file, Progress progress) throws IOException {
        super(Files.newInputStream(file));
        this.file = file;
        this.progress = progress;
    }

    static InputStream open(Path file, boolean gzip, Progress progress) throws IOException {
        FileBytes bytes = new FileBytes(file, progress);
        try {
            return gzip ? new Unpacked(bytes) : bytes;
        } catch (EOFException | ZipException damage) {
            bytes.close();
            throw bytes.damaged(damage);
        }
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int read = in.read(buffer, offset, length);
        if (read > 0) {
            consumed += read;
            progress.advance(read);
        }
        return read;
    }

    private RefusedFileException damaged(IOException damage) {
        return new RefusedFileException(
                file.toString(),
                "damaged-gzip",
                damage instanceof EOFException
                        ? "The gzip data is truncated, so rows are missing."
                        : "The gzip data is damaged: " + damage.getMessage() + ".",
                "download or compress the file again.");
    }

    private static final class Unpacked extends GZIPInputStream {
        private final FileBytes packed;
        private long produced;

        Unpacked(FileBytes packed) throws IOException {
            super(packed, 1 << 16);
            this.packed = packed;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int read;
            try {
                read = super.read(buffer, offset, length);
            } catch (EOFException | ZipException damage) {
                throw packed.damaged(damage);
            }
            produced += Math.max(read, 0);
            Limits.checkExpansion(packed.file, packed.consumed, produced, Limits.EXPANSION);
            return read;
        }
    }
}
