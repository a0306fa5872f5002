package dev.firn.local.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;

/** Text of another encoding as UTF-8. What is invalid there stays invalid here, so it is reported with its line. */
final class AsUtf8 extends InputStream {
    private static final String INVALID = "\uFFFF";
    private static final int NEVER_IN_UTF_8 = 0xFF;

    private final Reader reader;
    private final char[] characters = new char[Input.WINDOW];
    private InputStream pending = InputStream.nullInputStream();

    AsUtf8(InputStream source, Charset charset) {
        reader = new InputStreamReader(
                source,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(INVALID));
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? pending.read() : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        return length == 0 ? 0 : hasMore() ? pending.read(target, offset, length) : -1;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private boolean hasMore() throws IOException {
        if (pending.available() > 0) {
            return true;
        }
        int count = reader.read(characters, 0, characters.length - 1);
        if (count <= 0) {
            return false;
        }
        if (Character.isHighSurrogate(characters[count - 1])) {
            characters[count++] = (char) reader.read();
        }
        ByteArrayOutputStream encoded = new ByteArrayOutputStream();
        for (String valid : new String(characters, 0, count).split(INVALID, -1)) {
            encoded.writeBytes(valid.getBytes(UTF_8));
            encoded.write(NEVER_IN_UTF_8);
        }
        pending = new ByteArrayInputStream(encoded.toByteArray(), 0, encoded.size() - 1);
        return true;
    }
}
