package dev.firn.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;

/**
 * Text in another encoding, as UTF-8. Bytes that the encoding forbids come out as a byte that UTF-8 forbids, so that
 * whoever counts the lines can say where they are.
 */
final class Transcoder extends InputStream {
    private static final int CHARACTERS = 1 << 14;
    private static final String LONE_SURROGATE = String.valueOf(Character.MIN_LOW_SURROGATE);

    private final Reader reader;
    private final CharsetEncoder encoder = UTF_8.newEncoder();
    private final CharBuffer characters = CharBuffer.allocate(CHARACTERS);
    private final ByteBuffer bytes = ByteBuffer.allocate(3 * CHARACTERS).limit(0);

    Transcoder(InputStream source, Charset encoding) {
        reader = new InputStreamReader(
                source,
                encoding.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(LONE_SURROGATE));
    }

    @Override
    public int read() throws IOException {
        return fill() ? bytes.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (!fill()) {
            return -1;
        }
        int read = Math.min(length, bytes.remaining());
        bytes.get(buffer, offset, read);
        return read;
    }

    private boolean fill() throws IOException {
        while (!bytes.hasRemaining()) {
            if (reader.read(characters) < 0) {
                return false;
            }
            characters.flip();
            bytes.clear();
            while (encoder.encode(characters, bytes, false).isError()) {
                characters.get();
                bytes.put((byte) 0xff);
            }
            characters.compact();
            bytes.flip();
        }
        return true;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
