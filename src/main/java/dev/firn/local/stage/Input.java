package dev.firn.local.stage;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** A window on a stream of bytes, with a little look-ahead. */
final class Input {
    static final int WINDOW = 1 << 16;
    static final int END = -1;

    private final InputStream stream;
    private final byte[] bytes = new byte[WINDOW];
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
        peek(3);
        return position < limit ? characterLength(bytes, position, limit) : 1;
    }

    static int characterLength(byte[] bytes, int at, int limit) {
        int lead = bytes[at] & 0xFF;
        if (lead < 0x80) {
            return 1;
        }
        int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        if (lead < 0xC2 || lead > 0xF4 || at + length > limit) {
            return 0;
        }
        // The second byte's range rules out overlong forms, surrogates and values past U+10FFFF.
        int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
        int most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
        boolean valid = (bytes[at + 1] & 0xFF) >= least && (bytes[at + 1] & 0xFF) <= most;
        for (int ahead = 2; ahead < length; ahead++) {
            valid &= (bytes[at + ahead] & 0xC0) == 0x80;
        }
        return valid ? length : 0;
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
