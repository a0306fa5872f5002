package dev.firn.local.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;

/** A window on a stream of bytes, with a little look-ahead. */
final class Input {
    static final int WINDOW = 1 << 16;
    static final int END = -1;

    private final InputStream stream;
    private final byte[] bytes = new byte[WINDOW];
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final CharBuffer character = CharBuffer.allocate(4);
    private int position;
    private int limit;
    private long windowStart;

    Input(InputStream stream) {
        this.stream = stream;
    }

    int peek(int ahead) throws IOException {
        return position + ahead < limit || fill(ahead + 1) ? bytes[position + ahead] & 0xFF : END;
    }

    boolean at(byte[] text) throws IOException {
        if (text.length == 0 || peek(0) != (text[0] & 0xFF)) {
            return false;
        }
        return text.length == 1
                || (peek(text.length - 1) != END
                        && Arrays.equals(bytes, position, position + text.length, text, 0, text.length));
    }

    void skip(int count) {
        position += count;
    }

    long offset() {
        return windowStart + position;
    }

    /**
     * Copies bytes up to the first that is marked, or to the end of the window. Nearly every byte of a file goes
     * through this loop and no other.
     *
     * @param target has room for a whole window
     * @return the target's new length
     */
    int copyUntil(boolean[] marked, byte[] target, int length) {
        int from = position;
        int to = length;
        while (from < limit && !marked[bytes[from] & 0xFF]) {
            target[to++] = bytes[from++];
        }
        position = from;
        return to;
    }

    /** The length of the well-formed UTF-8 sequence that comes next, or zero. */
    int characterLength() throws IOException {
        if (peek(0) < 0x80) {
            return 1;
        }
        int lead = peek(0);
        int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        if (peek(length - 1) == END) {
            return 0;
        }
        ByteBuffer sequence = ByteBuffer.wrap(bytes, position, length);
        return decoder.reset().decode(sequence, character.clear(), true).isError() ? 0 : length;
    }

    private boolean fill(int wanted) throws IOException {
        System.arraycopy(bytes, position, bytes, 0, limit - position);
        windowStart += position;
        limit -= position;
        position = 0;
        limit += stream.readNBytes(bytes, limit, bytes.length - limit);
        return limit >= wanted;
    }
}
