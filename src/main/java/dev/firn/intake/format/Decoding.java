package dev.firn.intake.format;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.intake.Occurrences;
import dev.firn.intake.Progress;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mozilla.universalchardet.UniversalDetector;

/**
 * Bytes as text. The detector is trusted on Unicode. Among code pages it is only quoted, since a table has too few
 * words for it: it takes "Größe" for Greek.
 */
final class Decoding {
    private static final Charset WESTERN = Charset.forName("windows-1252");

    /** A noncharacter in place of forbidden bytes, so that the row which holds them can be named. */
    private static final String UNDECODABLE = "\uffff";

    /** What UTF-8 and other scripts look like in Windows-1252: Ã©, â‚¬, or four accented letters in a row. */
    private static final Pattern MISREAD = Pattern.compile(
            "[\u00c2-\u00c5][\u00a0-\u00bf\u0152-\u2122]|[\u00e2\u00ef][\u00a0-\u00bf\u0152-\u2122]{2}|[^\\x00-\\x7f\u00a0]{4}");

    private final Path file;
    private final boolean gzip;
    private final @Nullable String detected;
    private final Charset charset;
    private final boolean assumed;
    private final Occurrences affected = new Occurrences();

    Decoding(Path file, boolean gzip, byte[] head, @Nullable Charset declared) throws IOException {
        this.file = file;
        this.gzip = gzip;
        if (declared != null && UniversalDetector.detectCharsetFromBOM(head) == null) {
            detected = null;
            charset = declared;
        } else {
            try (InputStream bytes = FileBytes.open(file, gzip, Progress.NONE)) {
                detected = detect(bytes);
            }
            charset = charset(String.valueOf(detected), head);
        }
        assumed = declared == null && charset.equals(WESTERN);
    }

    /** Beyond the start, a block of ASCII tells the detector nothing, and it would be slow to find that out. */
    private static @Nullable String detect(InputStream bytes) throws IOException {
        UniversalDetector detector = new UniversalDetector();
        byte[] block = new byte[1 << 16];
        LongBuffer words = ByteBuffer.wrap(block).asLongBuffer();
        boolean follows = true;
        for (int length; !detector.isDone() && (length = bytes.readNBytes(block, 0, block.length)) > 0; ) {
            long bits = 0;
            for (int word = 0; word < words.limit(); word++) {
                bits |= words.get(word);
            }
            if (follows || (bits & 0x8080_8080_8080_8080L) != 0) {
                detector.handleData(block, 0, length);
            }
            // A character may have been cut in two.
            follows = block[length - 1] < 0;
        }
        detector.dataEnd();
        return detector.getDetectedCharset();
    }

    private static Charset charset(String detected, byte[] head) {
        if (detected.startsWith("UTF-") || detected.equals("US-ASCII")) {
            return detected.startsWith("UTF-") ? Charset.forName(detected) : UTF_8;
        }
        // The detector does not know UTF-16 without a mark, in which every other byte of a header is zero.
        boolean wide = head.length >= 4 && ((head[0] | head[2]) == 0) != ((head[1] | head[3]) == 0);
        return !wide ? WESTERN : head[0] == 0 ? UTF_16BE : UTF_16LE;
    }

    Charset charset() {
        return charset;
    }

    /** The text, without its byte-order mark. */
    Reader open(Progress progress) throws IOException {
        PushbackReader text = new PushbackReader(new InputStreamReader(
                FileBytes.open(file, gzip, progress),
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(UNDECODABLE)));
        int first = text.read();
        if (first >= 0 && first != 0xfeff) {
            text.unread(first);
        }
        return text;
    }

    /** Refuses a value that shows the encoding to be wrong. */
    void inspect(long line, String value) {
        if (value.contains(UNDECODABLE) || (assumed && MISREAD.matcher(value).find())) {
            boolean hasGuess = assumed && detected != null && !detected.equalsIgnoreCase(WESTERN.name());
            throw new RefusedFileException(
                    file,
                    line,
                    "unclear-encoding",
                    assumed
                            ? "The file is not all UTF-8, and as Windows-1252 this line has " + Text.quoted(value) + "."
                            : "This line is not " + charset.name() + " text.",
                    "save the file as UTF-8, or name its encoding, such as --encoding "
                            + (hasGuess ? detected : "windows-1251") + ".");
        }
        if (!affected.any() && value.chars().anyMatch(character -> character > 0x7f)) {
            affected.add(line, value);
        }
    }

    /** ASCII with a control character gets no answer from the detector, and is UTF-8 all the same. */
    Charset effectiveCharset() {
        return assumed && !affected.any() ? UTF_8 : charset;
    }

    Optional<String> note() {
        return effectiveCharset().equals(UTF_8)
                ? Optional.empty()
                : Optional.of("read as " + charset.name() + " text"
                        + (affected.any() ? ", which gives " + affected.first() : "")
                        + (assumed ? "; if that looks wrong, retract the file and pass --encoding" : ""));
    }
}
