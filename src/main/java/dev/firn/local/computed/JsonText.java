package dev.firn.local.computed;

import dev.firn.local.api.EngineException;
import dev.firn.sql.DataType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads JSON as Snowflake does, which no library matches: it takes single quotes, bare keys, {@code undefined} and gaps in
 * arrays, and a number is exact unless it has an exponent. See https://docs.snowflake.com/en/sql-reference/functions/parse_json
 */
public final class JsonText {
    private static final int MAX_DEPTH = 500;
    static final Pattern NUMBER = Pattern.compile("[+-]?(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]+)?");

    private final String text;
    private final boolean stored;
    private boolean duplicates;
    private int at;

    JsonText(String text, boolean stored) {
        this.text = text;
        this.stored = stored;
    }

    public JsonText(String text) {
        this(text, false);
    }

    /** Lets the last of several equal keys win. */
    public JsonText allowingDuplicates(boolean allowed) {
        duplicates = allowed;
        return this;
    }

    /** The one document of the text. */
    public Object only() {
        Object value = next();
        if (hasNext()) {
            throw fault("more than one document in the input");
        }
        return value;
    }

    public boolean hasNext() {
        while (at < text.length() && (text.charAt(at) <= ' ' || text.charAt(at) == '\uFEFF')) {
            at++;
        }
        return at < text.length();
    }

    /** The next of the documents that follow each other in a file, with or without commas. */
    public Object next() {
        return value(0);
    }

    /** Passes a comma between documents. */
    public void skipComma() {
        accept(',');
    }

    /** After a fault, goes on at the line that follows the given offset. */
    public void resumeAfterLineOf(int offset) {
        at = text.indexOf('\n', offset) < 0 ? text.length() : text.indexOf('\n', offset) + 1;
    }

    public int offset() {
        return at;
    }

    private Object value(int depth) {
        if (!hasNext()) {
            throw fault("incomplete value");
        }
        if (depth > MAX_DEPTH) {
            throw EngineException.limit("The JSON nests over " + MAX_DEPTH + " deep.");
        }
        if (accept('{')) {
            return object(depth);
        } else if (accept('[')) {
            return array(depth);
        } else if (atQuote()) {
            return string();
        }
        String word = word();
        if (stored && atQuote()) {
            return new Variants.Tagged(word, string());
        }
        Matcher number = NUMBER.matcher(word);
        if (number.matches()) {
            BigDecimal exact =
                    number.group(1) == null && word.length() < 1000 ? new BigDecimal(word).stripTrailingZeros() : null;
            return exact != null
                            && Math.max(exact.precision(), exact.scale()) - Math.min(0, exact.scale())
                                    <= DataType.MAX_PRECISION
                    ? exact
                    : (Object) Double.valueOf(word);
        }
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            case "null" -> Variants.Nothing.NULL;
            case "undefined" -> Variants.Nothing.UNDEFINED;
            case "nan" -> Double.NaN;
            case "inf", "infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default ->
                throw fault(word.isEmpty() ? "misplaced " + text.charAt(at) : "unknown keyword \"" + word + "\"");
        };
    }

    private Object object(int depth) {
        SortedMap<String, Object> members = new TreeMap<>();
        while (!accept('}')) {
            String key = hasNext() && atQuote() ? string() : bareKey();
            if (!accept(':')) {
                throw fault(hasNext() ? "missing colon" : "incomplete object value");
            }
            Object value = value(depth + 1);
            if (members.put(key, value == Variants.Nothing.UNDEFINED ? Variants.Nothing.NULL : value) != null
                    && !duplicates) {
                throw fault("duplicate object attribute \"" + key + "\"");
            }
            requireComma('}');
        }
        return members;
    }

    private String bareKey() {
        String key = word();
        if (!key.matches("[A-Za-z_]\\w*")) {
            throw fault(hasNext() ? "invalid object attribute name" : "incomplete object value");
        }
        return key;
    }

    private Object array(int depth) {
        List<Object> items = new ArrayList<>();
        if (accept(']')) {
            return items;
        }
        do {
            items.add(hasNext() && ",]".indexOf(text.charAt(at)) >= 0 ? Variants.Nothing.UNDEFINED : value(depth + 1));
        } while (accept(','));
        if (!accept(']')) {
            throw fault(hasNext() ? "missing comma" : "incomplete array value");
        }
        return items;
    }

    private void requireComma(char closing) {
        if (!accept(',') && !(hasNext() && text.charAt(at) == closing)) {
            throw fault(hasNext() ? "missing comma" : "incomplete object value");
        }
    }

    private boolean atQuote() {
        return at < text.length() && (text.charAt(at) == '"' || text.charAt(at) == '\'');
    }

    private String string() {
        char quote = text.charAt(at++);
        StringBuilder value = new StringBuilder();
        while (at < text.length() && text.charAt(at) != '\n') {
            char next = text.charAt(at++);
            if (next == quote) {
                return value.toString();
            }
            value.append(next == '\\' && at < text.length() ? escaped(text.charAt(at++)) : next);
        }
        throw fault("unterminated string");
    }

    private char escaped(char letter) {
        if (letter != 'u') {
            return "bfnrt".indexOf(letter) < 0 ? letter : "\b\f\n\r\t".charAt("bfnrt".indexOf(letter));
        }
        at += 4;
        if (at > text.length() || !text.substring(at - 4, at).chars().allMatch(HexFormat::isHexDigit)) {
            throw fault("hex digit is expected in \\U???? escape sequence");
        }
        return (char) HexFormat.fromHexDigits(text, at - 4, at);
    }

    private String word() {
        int from = at;
        while (at < text.length()
                && (Character.isLetterOrDigit(text.charAt(at)) || "_$+-.".indexOf(text.charAt(at)) >= 0)) {
            at++;
        }
        return text.substring(from, at);
    }

    private boolean accept(char symbol) {
        boolean found = hasNext() && text.charAt(at) == symbol;
        at += found ? 1 : 0;
        return found;
    }

    private EngineException fault(String problem) {
        return new EngineException(
                100_069, "22P02", "Error parsing JSON: " + problem + ", pos " + Math.min(at + 1, text.length()));
    }
}
