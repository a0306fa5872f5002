package dev.firn.local.stage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Context;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.UUID;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.GZIPInputStream;

/**
 * A file on a stage.
 *
 * @param name its path from the root of the internal stage or of the bucket, as METADATA$FILENAME has it
 * @param url as LIST and the result of COPY have it
 * @param written by the machine's clock
 */
record FileInStage(String name, String url, Path path, long size, Instant written) {
    static FileInStage of(String name, String url, Path path) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        Instant written = attributes.lastModifiedTime().toInstant().truncatedTo(ChronoUnit.MICROS);
        return new FileInStage(name, url, path, attributes.size(), written);
    }

    /** When it was written, by the account's clock. */
    Instant modified(Context context) {
        return FileTimes.onAccountClock(context, written);
    }

    /** The content as UTF-8, unpacked. */
    InputStream open(StagedFormat format) throws IOException {
        InputStream stream = new BufferedInputStream(Files.newInputStream(path));
        try {
            stream.mark(4);
            String magic = new String(stream.readNBytes(4), ISO_8859_1);
            stream.reset();
            boolean detects = format.compression().equals("AUTO");
            if (detects && magic.matches("BZh[1-9]|\\x28\\xB5\\x2F\\xFD")) {
                throw new UnreadableFileException("The local engine unpacks gzip only; Snowflake may read this file.");
            }
            if (format.compression().equals("GZIP") || (detects && magic.matches("(?s)\\x1F\\x8B.*"))) {
                stream = new GZIPInputStream(stream, Input.WINDOW);
            }
        } catch (IOException problem) {
            stream.close();
            throw problem;
        }
        return format.charset().equals(UTF_8) ? stream : new AsUtf8(stream, format.charset());
    }

    /** Tells a changed file from one that was only written again. A CRC is taken at the speed of memory. */
    String contentKey() {
        try (CheckedInputStream stream = new CheckedInputStream(Files.newInputStream(path), new CRC32C())) {
            byte[] buffer = new byte[Input.WINDOW];
            long length = 0;
            for (int count = 0; count >= 0; count = stream.read(buffer)) {
                length += count;
            }
            return "%08x%012x".formatted(stream.getChecksum().getValue(), length);
        } catch (IOException problem) {
            throw unreadable(problem);
        }
    }

    /**
     * A client encrypts each upload with a random key, so its digest tells uploads apart and says nothing of the content.
     * https://docs.snowflake.com/en/sql-reference/sql/list#output
     */
    String md5OfUpload() {
        return UUID.nameUUIDFromBytes((name + " " + size + " " + written).getBytes(UTF_8))
                .toString()
                .replace("-", "");
    }

    String md5() {
        try (DigestInputStream stream =
                new DigestInputStream(Files.newInputStream(path), MessageDigest.getInstance("MD5"))) {
            stream.transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(stream.getMessageDigest().digest());
        } catch (IOException | NoSuchAlgorithmException problem) {
            throw unreadable(problem);
        }
    }

    EngineException unreadable(Exception problem) {
        return EngineException.storage("Cannot work on the staged file " + path + ": " + problem.getMessage(), problem);
    }
}
