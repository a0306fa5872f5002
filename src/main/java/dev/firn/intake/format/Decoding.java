package dev.firn.intake.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.intake.Occurrences;
import dev.firn.intake.Progress;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mozilla.universalchardet.UnicodeBOMInputStream;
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
    private final String detected;
    private final Charset charset;
    private final boolean assumed;
    private final Occurrences affected = new Occurrences();

    Decoding(Path file, boolean gzip, byte[] head, @Nullable Charset declared) throws IOException {
        this.file = file;
        this.gzip = gzip;
        // A byte-order mark wins over the option.
        boolean obeys = declared != null && UniversalDetector.detectCharsetFromBOM(head) == null;
        try (InputStream bytes = FileBytes.open(file, gzip, Progress.NONE)) {
            detected = obeys
                    ? String.valueOf(declared)
                    : Objects.requireNonNullElse(UniversalDetector.detectCharset(bytes), WESTERN.name());
        }
        assumed = !obeys && !detected.matches("UTF-.*|US-ASCII");
        charset = assumed ? WESTERN : Charset.forName(detected.replace("US-ASCII", "UTF-8"));
    }

    Charset charset() {
        return charset;
    }

    /** The text, without its byte-order mark. */
    Reader open(Progress progress) throws IOException {
        return new InputStreamReader(
                new UnicodeBOMInputStream(FileBytes.open(file, gzip, progress)),
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(UNDECODABLE));
    }

    /** Refuses a value that shows the encoding to be wrong. */
    void inspect(long line, String value) {
        if (value.contains(UNDECODABLE) || (assumed && MISREAD.matcher(value).find())) {
            boolean hasGuess = assumed && !detected.equalsIgnoreCase(WESTERN.name());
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
